"""Layered art: files with groups and layers, the poses in them, and the layers of each pose."""
