"""Hitboxes: their panel, their operators, and their outlines in the viewport."""

from . import operators, outlines, panel

MODULES = (operators, outlines, panel)
