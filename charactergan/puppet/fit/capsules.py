"""Rough shapes around the bones: where each part is expected, seen or not."""

from dataclasses import dataclass

import cv2
import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.plane import Complex, Flags, Floats, as_pairs
from charactergan.puppet.fit.parts import TRUNK, Part

DISCS_PER_BONE = 10
THINNEST = 0.015  # in character sizes
# Where a limb lies over the body, the outline says nothing of its width. So it is at most this many times as
# wide as at its slim places, but for its end.
BULGE, END_BULGE = 1.2, 3.0
# Of the way from the trunk's keypoints to the outline, which may be a limb's: on its spine, and at a root.
TRUNK_SHARE, ROOT_SHARE = 0.8, 0.5
WIDEST_NECK = 0.08  # in character sizes


@dataclass(frozen=True, eq=False)
class Capsule:
    """A row of discs."""

    places: Floats  # [disc, keypoint]: each centre as a sum of keypoints
    radii: Floats  # [disc]
    convex: bool = False  # the space between them belongs to it too

    def centres(self, points: Complex) -> Complex:
        return self.places @ points

    def mask(self, points: Complex, box: Canvas, step: float = 1) -> Flags:
        """`box` counts samples that are `step` pixels apart."""
        mask = np.zeros((box.height, box.width), np.uint8)
        if not len(self.radii):
            return mask > 0
        centres = self.centres(points) / step - complex(box.left, box.top) - (0.5 + 0.5j)
        rims = centres[:, None] + self.radii[:, None] / step * np.exp(2j * np.pi * np.arange(32) / 32)
        for outline in [rims] if self.convex else np.hstack([rims[:-1], rims[1:]]):
            cv2.fillConvexPoly(
                mask, cv2.convexHull(as_pairs(outline.ravel() * 16).astype(np.int32)), 1, shift=4
            )
        return mask > 0


def read_at(picture: np.ndarray, points: Complex) -> np.ndarray:
    """The pixels that hold the points, or the nearest at the picture's edge."""
    height, width = picture.shape[:2]
    return picture[points.imag.astype(int).clip(0, height - 1), points.real.astype(int).clip(0, width - 1)]


def marked(points: Complex, shape: tuple[int, ...]) -> Flags:
    """A mask of the pixels that `read_at` reads."""
    mask = np.zeros(shape, bool)
    mask.flat[read_at(np.arange(mask.size).reshape(shape), points)] = True
    return mask


def disc_places(part: Part, count: int) -> Floats:
    """[disc, keypoint]: along a limb's bones from its root on, or at the trunk's keypoints."""
    each = np.eye(count)[list(part.keypoints)]
    if part.kind in ("trunk", "rider"):
        return each
    along = np.arange(DISCS_PER_BONE)[:, None] / DISCS_PER_BONE
    return np.vstack([(each[:-1, None] * (1 - along) + each[1:, None] * along).reshape(-1, count), each[-1]])


def find_capsules(parts: list[Part], points: Complex, widths: list[Floats], size: float) -> list[Capsule]:
    """`points` are [drawing, keypoint], and `widths` each drawing's distances to its outline."""
    places = [disc_places(part, points.shape[1]) for part in parts]
    measured = [
        np.quantile([read_at(width, own @ row) for width, row in zip(widths, points, strict=True)], 0.25, 0)
        for own in places
    ]
    capsules = []
    for index, (part, own, radii) in enumerate(zip(parts, places, measured, strict=True)):
        if index == TRUNK:
            roots = [other.keypoints[0] for other in parts[1:] if other.kind == "limb"]
            necks = [other.keypoints[0] for other in parts[1:] if other.kind == "head"]
            is_root = np.isin(part.keypoints[1:], roots)
            radii = radii * np.append(TRUNK_SHARE, np.where(is_root, ROOT_SHARE, TRUNK_SHARE))
            is_neck = np.append(False, np.isin(part.keypoints[1:], necks))
            radii = np.where(is_neck, radii.clip(max=WIDEST_NECK * size), radii)
        elif part.kind == "limb":
            pair = np.stack([radii, radii if part.twin is None else measured[part.twin]])
            # A keypoint on the outline, as a toe's or a far limb's may be, does not make the limb thin.
            radii = np.maximum(pair.min(0), np.minimum(pair.max(0), np.median(pair.min(0))))
            slim = max(np.quantile(radii[len(radii) // 3 :], 0.3), THINNEST * size)
            is_end = np.arange(len(radii)) >= len(radii) - DISCS_PER_BONE // 2
            radii = np.minimum(radii, slim * np.where(is_end, END_BULGE, BULGE))
        elif part.kind == "head":
            # From the neck to its first keypoint, the discs would take in the shoulders.
            radii = radii.copy()
            radii[:DISCS_PER_BONE] *= np.linspace(0, 1, DISCS_PER_BONE) ** 2
        capsules.append(Capsule(own, radii.clip(min=THINNEST * size), index == TRUNK))
    return capsules


def keypoint_radii(parts: list[Part], capsules: list[Capsule], count: int) -> Floats:
    """[keypoint]. A limb's root has the limb's."""
    radii = np.ones(count)
    for part, capsule in zip(parts, capsules, strict=True):
        radii[list(part.keypoints)] = capsule.radii[:: 1 if part.kind == "trunk" else DISCS_PER_BONE]
    return radii
