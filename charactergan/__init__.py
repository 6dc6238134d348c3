"""Animate a 2D character from a few drawings by keyframing its keypoints.

No package in here imports anything on its own, so Blender can use the modules that need only numpy.
"""

__version__ = "0.1.0"
