"""Lip sync and blinks, as stepped keyframes on states."""
