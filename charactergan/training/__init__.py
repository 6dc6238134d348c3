"""From a character to a model, and how good that model is."""
