"""The operators that pose a character and change its rig."""
