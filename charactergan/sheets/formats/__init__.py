"""One small writer per format, each from a laid-out sheet to the text of its files."""
