"""Parts, skeleton and clips as a live rig for a game engine."""
