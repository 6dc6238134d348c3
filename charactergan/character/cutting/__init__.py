"""Cutting drawings out of their backdrop. `cutout.py` is the way in."""
