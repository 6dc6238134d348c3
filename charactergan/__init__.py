"""Animate a 2D character from a few drawings by keyframing its keypoints.

No package in here imports a library on its own, so Blender can use the modules that need only numpy.
"""

import os

__version__ = "0.3.0"

# Torch's idle threads spin for long by default, which makes it several times slower while Blender or a second
# torch wants a core too. It reads these as it loads.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
os.environ.setdefault("KMP_BLOCKTIME", "1")
# Linux then hands torch its large pictures in large pages, which saves a third of a frame of 2048 px.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
# Not every release has the gradient of grid_sample on Apple's GPUs.
os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")
