"""The patches, props and drawn frames that a character folder lists."""
