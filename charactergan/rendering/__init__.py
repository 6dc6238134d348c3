"""From a pose to a frame."""
