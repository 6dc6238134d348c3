"""Drawings with their true parts, and varied crops of them for training."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from charactergan.core.canvas import Canvas, reframed
from charactergan.core.masks import distance_to
from charactergan.core.plane import Complex, as_complex
from charactergan.core.skeleton import Skeleton
from charactergan.puppet.fit.capsules import read_at
from charactergan.puppet.fit.parts import Part, find_parts, part_of
from charactergan.puppet.fit.roles import SAMPLES, Role, network_input, roles_of
from pretraining.truth import BEHIND, TRUNK, TrueDrawing

CROP = 128, 96  # height and width
CLICK_ERROR = 0.025 * SAMPLES  # at most
# People leave keypoints out, which looks as if one lay on another: how often, which, and on what.
LEFT_OUT = (
    (0.4, {"Right-Toe": "Right-Foot", "Left-Toe": "Left-Foot"}),
    (0.15, {"Neck": "Torso"}),
)


@dataclass(frozen=True, eq=False)
class Example:
    pixels: np.ndarray  # premultiplied, in 8 bits
    owners: np.ndarray  # the number of the true part that shows, from 1
    whole: np.ndarray  # one bit for each true part that is there, shown or not
    truths: list[int]  # which of `parts` each true part is, or -1 for what hangs behind
    skeleton: Skeleton
    parts: list[Part]
    points: Complex


def example_of(drawing: TrueDrawing, skeleton: Skeleton) -> Example:
    points, solid = as_complex(drawing.pose(skeleton).points), drawing.picture[..., 3] > 0.5
    parts = find_parts(skeleton, points / SAMPLES, read_at(distance_to(~solid), points) / SAMPLES)
    whole = np.packbits([part[..., 3] > 0.5 for part in drawing.parts.values()], 0, "little")
    unkeyed = {TRUNK: 0, BEHIND: -1}
    return Example(
        cv2.convertScaleAbs(drawing.picture, alpha=255),
        ((drawing.owners + 1) * solid).astype(np.uint8),
        np.moveaxis(whole, 0, 2),
        [
            unkeyed[name] if name in unkeyed else part_of(parts, skeleton.index_of(name))
            for name in drawing.parts
        ],
        skeleton,
        parts,
        points,
    )


def varied_crop(example: Example, random: Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The network's input, the role that shows or -1, and [role, height, width] where each is at all."""
    points, (height, width) = _clicked(example, random), CROP
    middle = (points[random.integers(len(points))] + points.mean()) / 2 + complex(*random.normal(0, 10, 2))
    box = Canvas(round(middle.real) - width // 2, round(middle.imag) - height // 2, width, height)
    canvas = Canvas.of(example.pixels)
    pixels, owners, bits = (
        reframed(each, canvas, box) for each in (example.pixels, example.owners, example.whole)
    )
    depths = np.array([example.skeleton.layers[part.keypoints[-1]] for part in example.parts])
    roles = roles_of(example.parts, points, depths + random.random(len(depths)) / 2)
    inputs = network_input(
        _recoloured(pixels, random), example.parts, roles, points - complex(box.left, box.top)
    )
    whole = np.zeros((len(Role), *CROP), bool)
    true_roles = np.append(roles, Role.BEHIND)[example.truths]
    for number, role in enumerate(true_roles):
        whole[role] |= bits[..., number // 8] & (1 << number % 8) > 0
    shown = np.append(-1, true_roles)[owners]
    facing = slice(None, None, -1 if random.random() < 0.3 else 1)
    return inputs[..., facing], shown[..., facing], whole[..., facing]


def _clicked(example: Example, random: Generator) -> Complex:
    names, points = example.skeleton.keypoints, example.points.copy()
    for chance, moves in LEFT_OUT:
        if random.random() < chance and {*moves, *moves.values()} <= set(names):
            points[[names.index(name) for name in moves]] = points[
                [names.index(name) for name in moves.values()]
            ]
    hips = [names.index(name) for name in names if name.endswith("Hip")]
    if random.random() < 0.1:
        points[hips] = points[hips].mean()
    for part in example.parts[1:]:
        # A hand is clicked at its wrist or its middle, a head at its middle or its crown.
        start, end = part.keypoints[-2:]
        points[end] += (points[end] - points[start]) * random.normal(0, 0.25 if part.kind == "head" else 0.1)
    return points + as_complex(random.normal(0, CLICK_ERROR * random.random() ** 2, (len(points), 2)))


def _recoloured(pixels: np.ndarray, random: Generator) -> np.ndarray:
    mixing = np.eye(4)
    mixing[:3, :3] = np.eye(3)[random.permutation(3)] + random.normal(0, 0.1, (3, 3))
    mixing[:3, :3] *= random.uniform(0.75, 1.25)
    mixing[:3, 3] = random.normal(0.03, 0.06)
    return cv2.transform(pixels, mixing) * np.float32(1 / 255)
