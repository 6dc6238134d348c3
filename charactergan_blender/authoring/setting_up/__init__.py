"""Building the worker's environment."""
