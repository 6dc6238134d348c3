"""Sources of poses."""
