"""Keyframes from motion capture, from another armature, or from points tracked in a video."""
