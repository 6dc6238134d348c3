"""A puppet from one drawing alone, made in a moment, and swung wide so that a wrong cut shows."""

import math
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from charactergan.character.character import Character
from charactergan.character.layered.plain_layers import flattened
from charactergan.core.alpha import reduced
from charactergan.core.blas import one_blas_thread
from charactergan.core.canvas import Canvas, Pixels, union
from charactergan.core.hidden import with_hidden_placed
from charactergan.core.names import folded
from charactergan.core.pace import Pace
from charactergan.core.packing import shelved
from charactergan.core.plane import Complex, as_complex, as_pairs
from charactergan.parts.pictures import Parts
from charactergan.parts.preview import NO_PART, CutPreview, part_colour
from charactergan.puppet.fit.anatomy import Anatomy
from charactergan.puppet.fit.examples import examples_of
from charactergan.puppet.fit.parts import part_of
from charactergan.puppet.fit.schedule import fit_puppet
from charactergan.training.settings import TrainingSettings
from charactergan.training.starting import analysed, untrained

FRAMES = 9
SWINGS = {"head": (20,), "limb": (70, 35)}  # degrees to either side, at the first joints
LARGEST, LARGEST_FRAME = 1024, 640  # pixels a side
TINT = 0.45


@one_blas_thread()
def preview_cut(character: Character, name: str) -> CutPreview:
    skeleton, drawing = character.skeleton, next(each for each in character.drawings if each.name == name)
    drawn = np.array([as_complex(each.pose.points) for each in character.drawings])
    points = with_hidden_placed(skeleton, as_complex(drawing.pose.points), drawn)
    alone = replace(character, drawings=(replace(drawing, pose=drawing.pose.with_points(as_pairs(points))),))
    analysis, wanted = analysed(alone, examples := examples_of(alone))
    puppet = wanted.stiffened(fit_puppet(analysis, Pace(None, lambda progress: None), lambda rough: None))
    parts = Parts(replace(untrained(alone, examples, analysis, TrainingSettings()), puppet=puppet))
    anatomy, facing = analysis.anatomy, slice(None, None, -1 if parts.is_flipped(0) else 1)

    (left, top), canvas = parts.crop(0), character.canvas
    owners = parts.owners(parts.posed(0), replace(canvas, left=-left, top=-top))[:, facing]
    step = -(-max(canvas.width, canvas.height) // LARGEST)
    owners, picture = owners[::step, ::step], reduced(drawing.pixels, step)
    poses = [
        puppet.deform(_swung(anatomy, share), parts.pose(0))
        for share in np.sin(np.linspace(-1, 1, FRAMES) * np.pi / 2)
    ]
    box = union(posed.box for posed in poses)
    step = -(-max(box.width, box.height) // LARGEST_FRAME)
    swing = [puppet.rasterise(posed, puppet.atlas, box.in_samples(step), step=step) for posed in poses]

    # A keypoint is a better label than a part's name, which changes with the keypoints' names.
    labels = [
        skeleton.keypoints[p.keypoints[1]]
        if p.kind in SWINGS and p.name not in skeleton.keypoints
        else p.name
        for p in anatomy.parts
    ]
    numbers = {folded(part.name): number for number, part in enumerate(anatomy.parts)}
    numbers |= {folded(label): part_of(anatomy.parts, k) for k, label in enumerate(skeleton.keypoints)}
    return CutPreview(
        puppet.part_names,
        tuple(labels),
        tuple(parts.back_to_front()),
        numbers,
        owners.astype(np.int8),
        _tinted(picture, owners, len(labels)),
        tuple(frame[:, facing] for frame in swing),
        _exploded(parts)[:, facing],
    )


def _swung(anatomy: Anatomy, share: float) -> Complex:
    """Twins swing against each other."""
    points, skeleton = anatomy.bind.copy(), anatomy.skeleton
    for number, part in enumerate(anatomy.parts):
        way = -1 if part.twin is not None and part.twin < number else 1
        for (joint, end), degrees in zip(pairwise(part.keypoints), SWINGS.get(part.kind, ()), strict=False):
            from_joint = skeleton.hops_from(joint)
            beyond = [k for k, hops in skeleton.hops_from(end).items() if hops < from_joint[k]]
            turn = np.exp(1j * np.radians(way * share * degrees))
            points[beyond] = points[joint] + (points[beyond] - points[joint]) * turn
    return points


def _tinted(picture: Pixels, owners: np.ndarray, count: int) -> Pixels:
    colours = np.array([part_colour(part) for part in range(count)]) * 255
    grey = cv2.cvtColor(picture, cv2.COLOR_RGBA2GRAY)[..., None]
    tinted = np.where(owners[..., None] == NO_PART, grey, grey + (colours[owners] - grey) * TINT)
    return np.dstack([tinted.astype(np.uint8), picture[..., 3]])


def _exploded(parts: Parts) -> Pixels:
    """Side by side in rows, each with its made-up paint marked."""
    gap, pictures = 2 + round(parts.model.size / 20), parts.pictures
    boxes = [picture.box.grown(gap) for picture in pictures]
    width = max(*(b.width for b in boxes), math.sqrt(sum(b.width * b.height for b in boxes)) * 1.1)
    packing, marks = shelved([(box.width, box.height) for box in boxes], math.ceil(width), 0), parts.made_up()
    placed = [
        each.moved(left - box.left, top - box.top)
        for box, (left, top), *layers in zip(boxes, packing.corners, pictures, marks, strict=True)
        for each in layers
    ]
    canvas = Canvas(0, 0, packing.width, packing.height)
    return reduced(flattened(placed, canvas), -(-max(canvas.width, canvas.height) // LARGEST))
