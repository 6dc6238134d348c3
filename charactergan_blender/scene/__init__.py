"""What a .blend stores about a character: its properties, plane, material and camera."""
