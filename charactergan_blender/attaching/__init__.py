"""Patches, props and drawn frames: adding them to a character, and the panel of its switches."""
