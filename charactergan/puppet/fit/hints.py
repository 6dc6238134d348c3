"""The artist's hints, as the parts that they stand for."""

import numpy as np

from charactergan.core.names import folded
from charactergan.puppet.fit.capsules import disc_places
from charactergan.puppet.fit.examples import Examples
from charactergan.puppet.fit.ownership import Hints
from charactergan.puppet.fit.parts import TRUNK, Part, part_of


def with_riders(examples: Examples, parts: list[Part]) -> tuple[list[Part], list[Hints]]:
    """The parts with one more for each name that is new, and each drawing's hints."""
    skeleton, parts = examples.skeleton, list(parts)
    meant = {folded(part.name): index for index, part in enumerate(parts)} | {"trunk": TRUNK}
    meant |= {folded(name): part_of(parts, k) for k, name in enumerate(skeleton.keypoints)}
    bones = [disc_places(part, len(skeleton.keypoints)) for part in parts if part.kind != "rider"]
    spots = [
        (hint, points) for row, points in zip(examples.hints, examples.points, strict=True) for hint in row
    ]
    for hint, _ in spots:
        if (name := folded(hint.label)) not in meant:
            own = [(other.spot, points) for other, points in spots if folded(other.label) == name]
            away = [
                np.mean([np.abs(places @ points - spot).min() for spot, points in own]) for places in bones
            ]
            # A cape hangs beside an arm, but on the trunk.
            away = [each * (1 if part.kind != "limb" else 2) for each, part in zip(away, parts, strict=False)]
            meant[name] = len(parts)
            parts.append(Part(hint.label, "rider", (), int(np.argmin(away))))
    return parts, [
        Hints(np.array([h.spot for h in row], complex), np.array([meant[folded(h.label)] for h in row], int))
        for row in examples.hints
    ]
