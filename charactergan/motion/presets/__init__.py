"""Ready-made moves, fitted to any character. All of it needs only numpy, so Blender can call it."""
