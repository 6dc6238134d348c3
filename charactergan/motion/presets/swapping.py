"""A pose with its near and far limbs exchanged, as in the second half of a walk."""

from collections.abc import Sequence

import numpy as np

from charactergan.core.plane import as_pairs
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.motion.presets.figure import Figure
from charactergan.motion.presets.measuring import channels_of
from charactergan.motion.presets.move import partner
from charactergan.motion.presets.solving import solve


def swapped(figure: Figure, poses: Sequence[Pose]) -> list[Pose]:
    """Each limb keeps its own lengths and layer, and a foot that takes over a planted one is planted."""
    limbs = {leg.channel for leg in figure.legs} | {arm.channel for arm in figure.arms}
    paired = {name for name in limbs if partner(name) in limbs}
    if not paired:
        raise CharacterGANError("This character has no pair of limbs to swap.")
    channels = channels_of(figure, poses)
    other = channels | {name: channels[partner(name)] for name in paired}
    other |= {"shorten": channels["shorten"][:, ::-1], "twist": -channels["twist"]}
    # Only the difference is taken, so whatever the channels cannot say stays as it was keyed.
    before, after = solve(figure, channels), solve(figure, other)
    results = []
    for frame, (pose, moves) in enumerate(
        zip(poses, figure.reflected(after.points - before.points), strict=True)
    ):
        way = 1 if pose.mirrored == figure.drawn.mirrored else -1
        pose = pose.with_points(pose.points + as_pairs(moves) * (way, 1))
        for keypoint, turns in after.turns.items():
            end, change = pose.end_at(keypoint), np.degrees(turns[frame] - before.turns[keypoint][frame])
            pose = pose.with_end(keypoint, round(end.turn + figure.clockwise * change, 2), end.scale)
        results.append(pose)
    return results
