"""Keyframes from motion capture, an armature, an animated mesh, or points tracked in a video."""
