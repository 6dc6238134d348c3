"""Proposing a drawing's keypoints: by a detector for the first, and from the labelled ones after that.

Optical flow from the likest drawing gives a first guess. That follows small moves only, so the labelled
drawings are cut into a puppet, whose limbs are searched through every angle. Flow takes up what is left.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from charactergan.character.character import Drawing
from charactergan.character.cutting.cutout import cut_out
from charactergan.character.folder import read_drawings
from charactergan.character.labels import read_labels
from charactergan.character.layout import drawings_folder, picture_called
from charactergan.character.problems import Problems
from charactergan.character.proposing.proposal import Proposal
from charactergan.character.proposing.puppet import Example, Puppet
from charactergan.character.proposing.search import Fit, Search
from charactergan.character.proposing.sides import with_sides_by_shade
from charactergan.character.proposing.sketch import Sketch, Spots, flow, pixel_at, scale_for
from charactergan.character.proposing.tips import with_tips_found
from charactergan.character.templates import TEMPLATES
from charactergan.core.alpha import faded, opacity_of
from charactergan.core.canvas import Pixels
from charactergan.core.pose import Points, Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError

MOST_READ, MOST_CUT_UP = 20, 6


def propose_pose(folder: Path, drawing: str) -> Proposal:
    folder, labels = drawings_folder(folder), read_labels(folder)
    name = picture_called(drawing, labels.poses)
    if name is None:
        raise CharacterGANError(f'{folder}: there is no drawing "{drawing}".')
    order = {other: index for index, other in enumerate(labels.poses)}
    others = [other for other in labels.labelled if other != name]
    others = [other for other in others if not labels.unplaced[other]] or others
    names = [name, *sorted(others, key=lambda other: abs(order[other] - order[name]))[:MOST_READ]]
    problems = Problems()
    pictures = read_drawings(folder, names, problems)
    problems.raise_errors()
    solid = (faded(cut, 1 / opacity_of(cut)) for cut in cut_out(list(pictures.values())))
    cuts = zip(names, solid, strict=True)
    target, *known = (_unmirrored(Drawing(other, cut, labels.poses[other])) for other, cut in cuts)
    if not Sketch.of(target.pixels, scale_for(target.pixels)).figure.any():
        raise CharacterGANError(f"{folder / name}: the drawing is blank.")
    skeleton = labels.skeleton
    proposal = (
        Proposal(skeleton, target.pose.with_points(propose_points(skeleton, known, target.pixels)))
        if known
        else _first_proposal(folder, skeleton, target)
    )
    if labels.poses[name].mirrored:
        return replace(proposal, pose=proposal.pose.flipped(target.pixels.shape[1] / 2))
    return proposal


def _first_proposal(folder: Path, skeleton: Skeleton, target: Drawing) -> Proposal:
    from charactergan.character.proposing.first_drawing import propose_first  # imports torch

    found = propose_first(target.pixels, skeleton if skeleton.keypoints else None)
    if np.isnan(found.points).any():
        raise CharacterGANError(
            f"{folder}: too few keypoints are named after parts of the body, like Head or Left-Knee. "
            "Label one drawing by hand, and the others are proposed from it."
        )
    if skeleton.keypoints:
        return Proposal(skeleton, target.pose.with_points(found.points))
    facing = "" if found.template == "biped_front" else f", facing {'left' if found.faces_left else 'right'}"
    title = TEMPLATES[found.template].title + facing
    return Proposal(found.skeleton, Pose.of(found.skeleton, found.points), title)


def propose_points(skeleton: Skeleton, known: Sequence[Drawing], pixels: Pixels) -> Points:
    """Keypoints for a cut-out drawing. Those that are hidden in every known drawing stay hidden."""
    target = Sketch.of(pixels, scale_for(pixels))
    examples, guesses = _by_likeness(_examples(skeleton, known, target.scale), target)
    joints = guesses[0].copy()
    roots = [keypoint for keypoint, parent in skeleton.parents().items() if parent is None]
    joints[roots] = np.median(guesses[:3, roots].real, axis=0) + 1j * np.median(
        guesses[:3, roots].imag, axis=0
    )
    if skeleton.bones:
        puppet = Puppet(skeleton, examples[:MOST_CUT_UP])
        search = Search(puppet, target, np.array([example.joints for example in examples]))
        fit = search.improved(Fit(joints, np.zeros(len(joints), int)))
        joints = with_sides_by_shade(_polished(fit.joints, puppet, target), puppet, target)
        joints = with_tips_found(joints, puppet, examples, target)
    spots = (joints - target.shift) / target.scale
    points = np.c_[spots.real, spots.imag].clip(0, pixels.shape[1::-1]).round(1)
    points[np.all([example.hidden for example in examples], axis=0)] = np.nan
    return points


def _unmirrored(drawing: Drawing) -> Drawing:
    if not drawing.pose.mirrored:
        return drawing
    axis = drawing.pixels.shape[1] / 2
    return replace(drawing, pixels=drawing.pixels[:, ::-1].copy(), pose=drawing.pose.flipped(axis))


def _examples(skeleton: Skeleton, known: Sequence[Drawing], scale: float) -> list[Example]:
    sketches = [Sketch.of(drawing.pixels, scale) for drawing in known]
    joints = np.array(
        [d.pose.points @ (1, 1j) * scale + s.shift for d, s in zip(known, sketches, strict=True)]
    )
    hidden = np.isnan(joints)
    for keypoint, parent in skeleton.parents().items():
        # A hidden keypoint stands where it does in the first drawing that shows it.
        anchors = np.nanmean(joints, axis=1) if parent is None else joints[:, parent]
        offsets = (joints[:, keypoint] - anchors)[~hidden[:, keypoint]]
        joints[:, keypoint] = np.where(
            hidden[:, keypoint], anchors + next(iter(offsets), 0), joints[:, keypoint]
        )
    return list(map(Example, sketches, joints, hidden))


def _by_likeness(examples: Sequence[Example], target: Sketch) -> tuple[list[Example], Spots]:
    """The examples, likest first, and where the flow from each takes its joints."""
    unlikeness, guesses = [], []
    for example in examples:
        moves, residue = flow(example.sketch.picture, target.picture)
        unlikeness.append(residue.mean() + 0.5 * np.abs(example.sketch.picture - target.picture).mean())
        guesses.append(example.joints + moves[pixel_at(example.joints)])
    order = np.argsort(unlikeness)
    return [examples[index] for index in order], np.array(guesses)[order]


def _polished(joints: Spots, puppet: Puppet, target: Sketch) -> Spots:
    """Dress the puppet from each example in turn, and follow the flow from those that fit a joint best."""
    inside = cv2.erode(target.figure.view(np.uint8), np.ones((3, 3), np.uint8))
    shifts, misfits = [], []
    for outfit in zip(*(puppet.parts[bone] for bone in puppet.back_to_front), strict=True):
        picture = target.picture * inside[..., None]  # so that cracks between the parts cause no flow
        for bone, part in zip(puppet.back_to_front, outfit, strict=True):
            picture[part.placed(joints[puppet.parents[bone]], joints[bone])] = part.colours
        moves, residue = flow(picture, target.picture)
        shifts.append(moves[pixel_at(joints)])
        misfits.append(cv2.GaussianBlur(residue, (0, 0), 4)[pixel_at(joints)] + 1)
    return joints + np.average(shifts, axis=0, weights=np.power(misfits, -4.0))
