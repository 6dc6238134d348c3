"""Cutting drawings out of a flat backdrop. `cutout.py` is the way in."""
