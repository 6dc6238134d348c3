"""What trains the shipped weights. It is in neither the wheel nor the zip."""
