"""A trained character's parts as pictures: written to a layered file, repainted, and worn as skins."""
