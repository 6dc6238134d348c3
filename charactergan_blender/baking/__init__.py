"""From the timeline to image sequences and sheets."""
