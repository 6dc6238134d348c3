"""What the character looks like in the viewport and in a render."""
