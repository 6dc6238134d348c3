"""Putting a character folder's patches, props and drawn frames into its model, with no training."""
