"""Training the pose transfer on rigged characters, and measuring it."""
