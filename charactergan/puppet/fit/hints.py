"""Parts with no keypoint of their own, and the artist's hints as the parts that they stand for."""

from dataclasses import replace

import numpy as np

from charactergan.character.part_settings import BEHIND_PART
from charactergan.core.canvas import Canvas
from charactergan.core.names import folded
from charactergan.core.plane import Flags
from charactergan.puppet.fit.capsules import disc_places, read_at
from charactergan.puppet.fit.estimate import Estimator
from charactergan.puppet.fit.examples import Examples
from charactergan.puppet.fit.ownership import Hints
from charactergan.puppet.fit.parts import TRUNK, Part, part_of

LEAST_BEHIND = 0.015  # of the character's area
STRAY_HINTS = 2  # a brush may slip by so many spots


def with_riders(examples: Examples, parts: list[Part]) -> list[Part]:
    """With one more for each name in the hints that is new."""
    skeleton, parts = examples.skeleton, list(parts)
    bones = [disc_places(part, len(skeleton.keypoints)) for part in parts if part.kind != "rider"]
    spots = [
        (hint, points) for row, points in zip(examples.hints, examples.points, strict=True) for hint in row
    ]
    known = set(_meanings(examples, parts))
    for hint, _ in spots:
        if (name := folded(hint.label)) not in known:
            own = [(other.spot, points) for other, points in spots if folded(other.label) == name]
            away = [
                np.mean([np.abs(places @ points - spot).min() for spot, points in own]) for places in bones
            ]
            # A cape hangs beside an arm, but on the trunk.
            away = [each * (1 if part.kind != "limb" else 2) for each, part in zip(away, parts, strict=False)]
            is_behind = name == folded(BEHIND_PART)
            known.add(name)
            parts.append(
                Part(
                    hint.label, "rider", (), TRUNK if is_behind else int(np.argmin(away)), is_behind=is_behind
                )
            )
    return parts


def with_what_hangs_behind(estimator: Estimator, parts: list[Part], drawing: int) -> list[Part]:
    """A cape or a backpack is a part of its own, so that the legs pass in front of it.

    The artist may have named it, or given it to the trunk.
    """
    if any(part.is_behind for part in parts) or not any(part.twin for part in parts):
        return parts
    behind, hints = _behind(estimator, parts, drawing), hints_of(estimator, parts, drawing)
    for index, part in enumerate(parts):
        told = read_at(behind, hints.spots[hints.parts == index])
        if part.kind == "rider" and 2 * told.sum() > len(told):
            return [*parts[:index], replace(part, parent=TRUNK, is_behind=True), *parts[index + 1 :]]
    examples = estimator.examples
    trunk = np.array([h.spot for h in examples.hints[drawing] if folded(h.label) == "trunk"], complex)
    if read_at(behind, trunk).sum() > STRAY_HINTS:
        return parts
    if behind.sum() < LEAST_BEHIND * examples.size**2 or folded(BEHIND_PART) in _meanings(examples, parts):
        return parts
    return [*parts, Part(BEHIND_PART, "rider", (), is_behind=True)]


def hints_of(estimator: Estimator, parts: list[Part], drawing: int) -> Hints:
    """A keypoint of the trunk also stands for what hangs behind it. The name "Trunk" does not."""
    row, meant = estimator.examples.hints[drawing], _meanings(estimator.examples, parts)
    spots, told = (
        np.array([h.spot for h in row], complex),
        np.array([meant[folded(h.label)] for h in row], int),
    )
    either = (told == TRUNK) & np.array([folded(hint.label) != "trunk" for hint in row], bool)
    for index, part in enumerate(parts):
        if part.is_behind and either.any():
            told[either & read_at(_behind(estimator, parts, drawing), spots)] = index
    return Hints(spots, told)


def _meanings(examples: Examples, parts: list[Part]) -> dict[str, int]:
    meant = {folded(part.name): index for index, part in enumerate(parts)} | {"trunk": TRUNK}
    return meant | {folded(name): part_of(parts, k) for k, name in enumerate(examples.skeleton.keypoints)}


def _behind(estimator: Estimator, parts: list[Part], drawing: int) -> Flags:
    pixels = estimator.examples.pictures[drawing]
    return estimator.estimate(parts, drawing).behind(Canvas.of(pixels)) & (pixels[..., 3] > 127)
