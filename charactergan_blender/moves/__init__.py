"""Ready-made moves, and the tools for clips and cycles."""

from . import gallery, operators, panels, playing, presets

MODULES = (presets, playing, operators, gallery, panels)
