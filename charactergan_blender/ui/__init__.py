"""What the operators and panels of every step are built from."""
