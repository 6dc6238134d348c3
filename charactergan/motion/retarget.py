"""From a recorded motion to a character's poses. All of it needs only numpy, so Blender can call it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from charactergan.core.limits import MAX_COORDINATE, MAX_FRAMES
from charactergan.core.plane import Complex, as_pairs, smoothed
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError, require_range
from charactergan.motion.anatomy.body import Body, body_of
from charactergan.motion.bones import Camera, Casting, posed
from charactergan.motion.capture import Motion, MotionSettings
from charactergan.motion.cycle import repeated_cycle
from charactergan.motion.four_legs import STAND_IN, needs_four_legs, on_four_legs
from charactergan.motion.ground import grounded
from charactergan.motion.matching import landmarks_of, match_joints
from charactergan.motion.presets.rigging import figure_of
from charactergan.motion.steps import steps_of
from charactergan.motion.terrain import levelled
from charactergan.motion.view import view_of

CYCLES = 3  # a loop is worked out between two copies of itself, so that its ends are like its middle
TRAVEL_SECONDS = 0.35  # what is slower than this is travel; what is quicker is part of the step


def retarget(
    motion: Motion,
    table: Mapping[str, str],
    skeleton: Skeleton,
    rest: Pose,
    drawn: Iterable[Pose],
    settings: MotionSettings,
) -> list[Pose]:
    """A pose for each frame. `table` names each keypoint's joint; `rest` and `drawn` are the model's."""
    drawn = list(drawn)
    figure = figure_of(skeleton, rest, drawn, None if settings.facing == "front" else settings.facing)
    if needs_four_legs(figure, motion, table):
        settings, stand_in = replace(settings, facing="right"), STAND_IN.drawn
        table = match_joints(STAND_IN.skeleton, motion)
        return on_four_legs(
            figure, retarget(motion, table, STAND_IN.skeleton, stand_in, [], settings), settings
        )
    body = body_of(skeleton, rest, drawn, settings.facing)
    casting = _casting(motion, table, skeleton, body)
    limbs = {limb: [joint for joint in joints if joint is not None] for limb, joints in casting.limbs.items()}
    sockets = [(joints[0], limb.sign) for limb, joints in limbs.items()]
    tips = [
        joints[-1]
        for limb, joints in limbs.items()
        if limb.is_leg or not any(other.is_leg for other in limbs)
    ]
    view = view_of(motion, sockets, tips, settings.up)
    view = levelled(view, [*(joint for joints in limbs.values() for joint in joints), *casting.toes.values()])

    count = int((len(view.positions) - 1) / motion.fps * settings.fps + 0.01) + 1
    require_range("number of frames", count, 1, MAX_FRAMES)
    if settings.loop:
        view = repeated_cycle(
            view, [joint for joints in limbs.values() for joint in joints], settings.fps, CYCLES
        )
    else:
        view = view.at(np.arange(count) * motion.fps / settings.fps, settings.fps)

    camera = Camera(
        body.facing, {"right": 1, "left": -1}.get(body.facing) or (-1 if body.leftward() < 0 else 1)
    )
    points = posed(body, casting, view, camera)
    if steps := steps_of(body, casting, view, camera):
        points = grounded(points, body, steps, settings.fps)
        if settings.root_motion:
            first = len(points) // CYCLES if settings.loop else 0
            points -= 1j * (steps.rise - steps.rise[first])[:, None]
    points = _placed(points, body, settings)
    if np.abs(points).max() > MAX_COORDINATE:
        raise CharacterGANError(f"The character would travel past {MAX_COORDINATE} pixels. Keep it in place.")
    return [rest.with_points(frame) for frame in as_pairs(points).round(2)]


def _casting(motion: Motion, table: Mapping[str, str], skeleton: Skeleton, body: Body) -> Casting:
    for unknown in set(table.values()) - {"", *motion.joints}:
        raise CharacterGANError(f'The motion has no joint "{unknown}".')
    joints = {
        k: motion.joints.index(table[name]) for k, name in enumerate(skeleton.keypoints) if table.get(name)
    }
    known = landmarks_of(motion)
    limbs = {}
    for limb in body.limbs:
        socket = known.get((limb.side, limb.socket)) if limb.socket else joints.get(limb.chain[0])
        chain = (socket, *(joints.get(keypoint) for keypoint in limb.chain[1:]))
        if None not in chain[:2]:
            limbs[limb] = chain
    if not limbs:
        raise CharacterGANError(
            "No limb of the character has joints in the motion. Put Left or Right in the names of a "
            "limb's keypoints, or give the first two a joint in the joint table."
        )
    toes = {ankle: known.get((side, "toe"), ankle) for (side, role), ankle in known.items() if role == "foot"}
    return Casting(joints, limbs, toes)


def _placed(points: Complex, body: Body, settings: MotionSettings) -> Complex:
    """Over the spot where the character stands in its drawings, throughout or at the start."""
    feet = [leg.chain[-1] for leg in body.legs] or list(body.parents)
    way = points[:, feet].real.mean(axis=1)
    if settings.loop:
        count = len(points) // CYCLES
        steady = (way[2 * count] - way[count]) * np.arange(count) / count
        points, way = points[count : 2 * count], way[count : 2 * count]
        travel = steady + (way - steady).mean()
    else:
        travel = smoothed(way, TRAVEL_SECONDS * settings.fps)
    sway = points.real.mean(axis=1) - travel
    spot = np.nanmean(body.drawn.real) - (sway.min() + sway.max()) / 2  # as much room ahead as behind
    return points + spot - (travel[:1] if settings.root_motion else travel)[:, None]
