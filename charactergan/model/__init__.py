"""The guide, the networks and the model file."""
