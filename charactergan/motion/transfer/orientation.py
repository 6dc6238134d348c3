"""The 24 ways in which a file's axes can lie."""

import itertools

import numpy as np

_TURNS = [
    np.eye(3)[list(order)] * np.array(signs)[:, None]
    for order in itertools.permutations(range(3))
    for signs in itertools.product((1, -1), repeat=3)
]
# [way, 3, 3]: from the file's axes to ours. The first changes nothing; the second swaps back and front.
ORIENTATIONS = np.array(
    sorted(
        (turn for turn in _TURNS if np.linalg.det(turn) > 0), key=lambda turn: (-turn[1, 1], -abs(turn[0, 0]))
    )
)
Z_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])  # from Blender's axes to ours
