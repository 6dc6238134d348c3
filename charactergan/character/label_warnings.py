"""Slips that are easy to make while labelling. Needs only numpy."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from charactergan.character.labels import Labels
from charactergan.core.names import folded
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.core.tree import branch

Shapes = NDArray[np.complex128]  # [drawing, keypoint] as x + iy, all facing one way; NaN where hidden

LEFT = re.compile(r"left|(?<![^\W\d_])l(?![^\W\d_])")  # Left-Hand, leftHand, hand.L, L_hand
FAR = re.compile(r"(?<![^\W\d_])far")  # counts as left, as for the moves
ODD_RATIO = 1.6
SLACK = 0.05  # of the character's size: how far apart two careful clicks on one joint can be
NO_LENGTH = 0.15  # of that
SWINGING = re.compile(r"elbow|knee|hock|wrist|ankle|hand|foot")  # these cross over in any walk


@dataclass(frozen=True)
class LabelWarning:
    drawing: str
    keypoints: tuple[int, ...]
    text: str
    is_missing: bool = False  # the keypoints are not placed, so there is nothing to dismiss


def label_warnings(labels: Labels) -> list[LabelWarning]:
    """The warnings of every drawing that has been begun."""
    skeleton, poses = labels.skeleton, labels.labelled
    shapes = np.array(
        [(pose.flipped(0) if pose.mirrored else pose).points @ (1, 1j) for pose in poses.values()]
    )
    slack = SLACK * float(np.median([extent(pose) for pose in poses.values()] or 0))
    warnings = []
    for index, name in enumerate(poses):
        if missing := tuple(sorted(labels.unplaced[name])):
            warnings.append(LabelWarning(name, missing, f"Not placed: {_names(skeleton, missing)}.", True))
        shape, others = shapes[index], np.delete(shapes, index, axis=0)
        if swapped := _swapped(skeleton, shape, others, slack):
            text = f"Left and right may be swapped: {_names(skeleton, swapped)}."
            warnings.append(LabelWarning(name, swapped, text))
        lengths = zip(skeleton.bones, _bone_lengths(skeleton, shape), strict=True)
        collapsed = [bone for bone, length in lengths if length <= NO_LENGTH * slack]
        for bone in collapsed:
            start, end = (skeleton.keypoints[k] for k in bone)
            warnings.append(
                LabelWarning(name, bone, f"{start} and {end} are on one spot, so their bone has no length.")
            )
        for bone, length, usual in _odd_bones(skeleton, shape, others, slack):
            if not set(bone) & set(swapped) and bone not in collapsed:
                start, end = (skeleton.keypoints[k] for k in bone)
                text = f"{start} to {end} is {length:.0f} px long, but usually {usual:.0f} px."
                warnings.append(LabelWarning(name, bone, text))
    return warnings


def skeleton_errors(skeleton: Skeleton) -> list[str]:
    """Why a character with this skeleton cannot be trained."""
    if not skeleton.bones:
        return ["The skeleton has no bones." if skeleton.keypoints else "The skeleton has no keypoints."]
    joined = skeleton.hops_from(next(iter(skeleton.parents())))
    if loose := [k for k in range(len(skeleton.keypoints)) if k not in joined]:
        return [f"The skeleton is in pieces: no bone joins {_names(skeleton, loose)} to the rest."]
    return []


def extent(pose: Pose) -> float:
    """The diagonal of the box around the keypoints that are not hidden."""
    return 0 if pose.hidden.all() else float(np.hypot(*np.ptp(pose.points[~pose.hidden], axis=0)))


def left_right_pairs(skeleton: Skeleton) -> list[tuple[int, int]]:
    indices = {folded(name): k for k, name in enumerate(skeleton.keypoints)}
    pairs = []
    for name, k in indices.items():
        right = LEFT.sub(lambda m: "right" if m[0] == "left" else "r", name)
        twin = indices.get(FAR.sub("near", name) if right == name else right, k)
        pairs += [(k, twin)] * (twin != k)
    return pairs


def _names(skeleton: Skeleton, keypoints: Sequence[int]) -> str:
    return ", ".join(skeleton.keypoints[k] for k in keypoints)


def _bone_lengths(skeleton: Skeleton, shapes: Shapes) -> NDArray[np.float64]:
    starts, ends = np.array(skeleton.bones, int).reshape(-1, 2).T
    return np.abs(shapes[..., starts] - shapes[..., ends])


def _usual_lengths(skeleton: Skeleton, others: Shapes) -> NDArray[np.float64]:
    """Per bone; NaN where fewer than two other drawings have it."""
    known = [lengths[~np.isnan(lengths)] for lengths in _bone_lengths(skeleton, others).T]
    return np.array([np.median(lengths) if len(lengths) > 1 else np.nan for lengths in known])


def _odd_bones(
    skeleton: Skeleton, shape: Shapes, others: Shapes, slack: float
) -> Iterator[tuple[tuple[int, int], float, float]]:
    lengths = zip(
        skeleton.bones, _bone_lengths(skeleton, shape), _usual_lengths(skeleton, others), strict=True
    )
    for bone, length, usual in lengths:
        if abs(length - usual) > slack and max(length, usual) > ODD_RATIO * min(length, usual):
            yield bone, length, usual


def _swapped(skeleton: Skeleton, shape: Shapes, others: Shapes, slack: float) -> tuple[int, ...]:
    """The pairs whose exchange gives the bones their usual lengths, or puts limbs on their usual sides."""
    pairs, parents = left_right_pairs(skeleton), skeleton.parents()
    paired = {k for pair in pairs for k in pair}

    def order(exchanged: Sequence[tuple[int, int]]) -> NDArray[np.int64]:
        keypoints = np.arange(len(shape))
        for left, right in exchanged:
            keypoints[[left, right]] = right, left
        return keypoints

    # Either limb may be the foreshortened one, so any length that either has elsewhere is usual.
    seen = _bone_lengths(skeleton, np.vstack([others, others[:, order(pairs)]]))
    shortest, longest = (each.reduce(seen, initial=np.nan) for each in (np.fmin, np.fmax))

    def misfit(exchanged: Sequence[tuple[int, int]]) -> float:
        lengths = _bone_lengths(skeleton, shape[order(exchanged)])
        return float(np.nansum(np.abs(lengths - lengths.clip(shortest, longest)))) * (len(others) > 1)

    limbs = {pair: [other for other in pairs if other[0] in branch(parents, pair[0])] for pair in pairs}
    best = min([[], *limbs.values(), *([pair] for pair in pairs)], key=lambda each: round(misfit(each), 3))
    found = list(best) if misfit(best) < misfit([]) - slack else []
    for pair, limb in limbs.items():
        if SWINGING.search(folded(skeleton.keypoints[pair[0]])):
            continue
        if (trunk := parents[pair[0]]) is not None and trunk not in paired and pair not in found:
            found += limb if _crosses_over(pair, trunk, shape, others, slack) else []
    return tuple(k for pair in dict.fromkeys(found) for k in pair)


def _crosses_over(pair: tuple[int, int], trunk: int, shape: Shapes, others: Shapes, slack: float) -> bool:
    """Whether two shoulders or hips go round the trunk the other way than in the other drawings."""
    shapes = np.vstack([shape, others])
    left, right = (shapes[:, k] - shapes[:, trunk] for k in pair)
    spans = ((left - right) * np.exp(-1j * np.angle(left + right))).imag
    usual = spans[1:][~np.isnan(spans[1:])]
    return len(usual) > 2 and bool(
        np.mean(usual * -np.sign(spans[0]) > slack / 2) > 0.8 and abs(spans[0]) > slack / 2
    )
