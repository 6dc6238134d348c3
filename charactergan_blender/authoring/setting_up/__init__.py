"""Step 1: building the worker's environment."""
