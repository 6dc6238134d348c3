"""The pipe between Blender and the process that runs the engine."""
