"""Seeded characters of our own, with their true keypoints, parts and hidden paint."""
