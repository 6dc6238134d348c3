"""Drawings, keypoints, the skeleton and their files."""
