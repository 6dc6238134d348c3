"""From frames to the files that games read."""
