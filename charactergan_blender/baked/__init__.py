"""The image sequence that a character was baked to, as the preview, renders and the next bake read it."""
