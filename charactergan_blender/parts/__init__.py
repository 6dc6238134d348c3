"""A character's parts: the buttons of the Parts view, and repainting them in another program."""
