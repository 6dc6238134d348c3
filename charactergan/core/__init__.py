"""What every other package builds on: poses, skeletons, rectangles, files and limits."""
