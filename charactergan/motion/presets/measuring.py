"""From a figure's poses back to a move's channels, so that other characters can perform a clip."""

from collections.abc import Sequence

import numpy as np

from charactergan.core.limits import MAX_FPS
from charactergan.core.plane import Complex, Floats, as_complex, as_pairs, unit, wrapped
from charactergan.core.pose import Pose
from charactergan.errors import require_range
from charactergan.motion.follow_through import CUT
from charactergan.motion.presets.figure import Figure
from charactergan.motion.presets.move import RATE, Channels, Curve, Move, still
from charactergan.motion.presets.solving import arm_angles, rolled, scaled_about, solve

LYING = 0.25  # of a leg: hips that are this near the ground under a tilted trunk count as partly fallen
REPEAT = 0.05  # of the first step: a loop whose last pose is this near its first shows that twice
PLANTED = 0.01  # of a leg


def move_of(
    figure: Figure, poses: Sequence[Pose], fps: float, loop: bool, events: Sequence[tuple[int, str]] = ()
) -> Move:
    """`poses` has one for each frame. A loop that travels is brought to the spot."""
    require_range("frame rate", fps, 1, MAX_FPS)
    if loop and len(poses) > 2:
        back, on = (np.nansum(np.abs(poses[at].points - poses[0].points)) for at in (-1, 1))
        poses = poses[:-1] if back <= REPEAT * on else poses
    channels, frame = channels_of(figure, poses), RATE / fps
    pace = _bring_to_the_spot(figure, channels) / frame if loop and len(poses) > 2 else 0
    times = np.arange(len(poses)) * frame
    curves = {
        name: Curve(times, values.round(4)) for name, values in channels.items() if values.round(4).any()
    }
    length = max(len(poses) - (not loop), 1) * frame
    return Move(length, loop, curves, (0,), [(at % len(poses) * frame, name) for at, name in events], pace)


def _bring_to_the_spot(figure: Figure, channels: Channels) -> float:
    """Returns the steps a frame at which the ground then passes."""
    feet = [channels[name] for name in {leg.channel for leg in figure.legs}]
    body = channels["hips" if figure.legs else "root"]
    way = body[-1, 0] - body[0, 0]
    if abs(way) > CUT * np.abs(np.diff(body[:, 0])).max():  # it does not come back by itself
        travel = np.linspace(0, way, len(body))
        for values in (body, *feet):
            values[:, 0] -= travel
    down = [np.maximum(foot[1:, 1], foot[:-1, 1]) + channels["root"][1:, 1] < PLANTED for foot in feet]
    slips = [slip for foot, held in zip(feet, down, strict=True) for slip in np.diff(foot[:, 0])[held]]
    return max(round(-float(np.median(slips or [0])), 4), 0)


def channels_of(figure: Figure, poses: Sequence[Pose]) -> Channels:
    channels, seen = still(len(poses)), _points(figure, poses)
    if figure.kind == "soft_body":
        _measure_soft_body(figure, seen, channels)
        return channels
    squash = np.array([pose.squash for pose in poses])
    channels["squash"][:, 0] = squash[:, 1] - 1
    centre = complex(figure.standing.real, figure.ground)
    points = scaled_about(seen, centre, 1 / squash)

    channels["gather"] += (gather := _is_gathered(figure, points))

    def beyond(keypoint: int) -> Floats:
        """The turn of what lies beyond the keypoint, from following the bone that ends in it."""
        own = [child for child in figure.children(keypoint) if child not in figure.trailing]
        if own:
            return wrapped(figure.turned(points, own[0]) - figure.turned(points, keypoint))
        return figure.clockwise * np.radians([pose.end_at(keypoint).turn for pose in poses])

    for leg in figure.legs:
        ankle = leg.chain[-1]
        if leg.toe is None:
            heel = -leg.sign * wrapped(figure.turned(points, ankle) + beyond(ankle))
        else:
            heel = -leg.sign * np.angle((points[:, leg.toe] - points[:, ankle]) / unit(leg.sole))
        tip = scaled_about((points[:, ankle] - rolled(leg, heel) + leg.to_tip)[:, None], centre, squash)[:, 0]
        step = as_pairs(tip - leg.to_tip - (leg.gathered if gather else leg.home)) / (
            figure.step,
            figure.leg_length,
        )
        channels[leg.channel] = np.column_stack([step * (leg.sign, 1), np.degrees(np.unwrap(heel))])
    for index, arm in enumerate(figure.arms[:2]):
        bones = np.diff(points[:, list(arm.chain)])
        angles, turns = arm.sign * np.angle(bones * 1j), np.linspace(-2 * np.pi, 2 * np.pi, 721)
        raised = np.interp(angles[:, 0], arm_angles(figure, arm, turns, np.full(1, gather))[0], turns)
        _, crook = arm_angles(figure, arm, raised, np.full(1, gather))
        elbow = wrapped(angles[:, :2][:, -1] - angles[:, 0]) - crook
        joints = np.unwrap([raised, elbow, arm.sign * beyond(arm.chain[-1])])
        channels[arm.channel] = np.degrees(joints.T)
        drawn = np.abs(np.diff(figure.points[list(arm.chain)])).sum()
        channels["shorten"][:, index] = 1 - np.abs(bones).sum(axis=1) / max(drawn, 1)
    if figure.neck:
        head, nod = figure.turned(points, figure.neck[-1]), beyond(figure.neck[-1])
        head, nod = (head, nod) if figure.neck_bones else (head + nod, 0 * nod)
        channels["head"][:, 0], channels["nod"][:, 0] = -np.degrees(np.unwrap([head, nod]))
    _measure_trunk(figure, points, channels)
    return channels


def _points(figure: Figure, poses: Sequence[Pose]) -> Complex:
    """[frame, keypoint], all facing one way. A hidden keypoint rides on the one that it hangs from."""
    points = figure.reflected(as_complex(np.array([pose.points for pose in poses])))
    for frame, pose in zip(points, poses, strict=True):
        anchor = pose.anchor(figure.skeleton)
        if pose.mirrored != figure.drawn.mirrored:
            frame[:] = 2 * frame[anchor].real - frame.conj()
        for keypoint, parent in figure.parents.items():
            if np.isnan(frame[keypoint]):
                other = anchor if parent is None else parent
                frame[keypoint] = frame[other] + figure.points[keypoint] - figure.points[other]
    return points


def _is_gathered(figure: Figure, points: Complex) -> bool:
    """Whether the hips are as close together as our own walks bring them."""
    if len(figure.legs) != 2 or (tuck := figure.legs[1].tuck - figure.legs[0].tuck) == 0:
        return False
    drawn, spread = np.diff(figure.points[figure.hind])[0], np.median(np.abs(np.diff(points[:, figure.hind])))
    return bool(spread < abs(drawn + tuck / 2))


def _measure_trunk(figure: Figure, points: Complex, channels: Channels) -> None:
    """The lean and the bend are the line that best fits the turns of the trunk's bones."""
    shoulders = {arm.chain[0] for arm in figure.arms if len(figure.skeleton.neighbours(arm.chain[0])) == 2}
    moved = shoulders | set(figure.hind if channels["gather"].any() else ())
    if bones := [keypoint for keypoint in figure.spine if keypoint not in moved]:
        weights = np.abs(figure.points[bones] - figure.points[[figure.parents[k] or 0 for k in bones]]) + 1e-9
        turns = np.array([figure.turned(points, keypoint) for keypoint in bones])
        mean = np.angle(weights @ np.exp(1j * turns))
        design = np.array([(1, figure.spine[keypoint]) for keypoint in bones]) * weights[:, None]
        ridge = np.diag([0, 1e-3 * weights @ weights])  # one bone alone leans, and does not bend
        lean, bend = np.linalg.solve(
            design.T @ design + ridge, design.T @ (wrapped(turns - mean) * weights[:, None])
        )
        channels["bend"][:, 0] = -np.degrees(bend)
        channels["lean"][:, 0] = 0 if figure.fore else -np.degrees(np.unwrap(mean) + lean)

    # What hips and feet rise by together is a jump, whose height goes by the whole body and not by its legs.
    hips, length = points[:, figure.hind].mean(axis=1), figure.leg_length
    feet = {leg.channel for leg in figure.legs}
    rises = [(hips - figure.standing).imag / length, *(channels[foot][:, 1] for foot in feet)]
    jump = np.min(rises, axis=0).clip(0)
    channels["root"][:, 1] = jump * length / figure.height
    for foot in feet:
        channels[foot][:, 1] = (channels[foot][:, 1] - jump) * length / figure.lift(channels["gather"][:, 0])
    lifted = 1j * jump * length / (1 + channels["squash"][:, 0])
    hips = hips - lifted
    if figure.fore:
        channels["chest"][:, 0] = (
            points[:, figure.fore].mean(axis=1) - lifted - figure.shoulders
        ).imag / length
    else:
        above = (hips.imag - figure.lying).clip(0)
        tilted = ((np.abs(np.degrees(wrapped(np.radians(channels["lean"][:, 0])))) - 45) / 25).clip(0, 1)
        fallen = (tilted * (1 - above / (LYING * length))).clip(0, 0.99)
        channels["fallen"][:, 0] = fallen
        hips = np.where(fallen > 0, hips.real + 1j * (figure.lying + above / (1 - fallen)), hips)
    hips = hips + 1j * channels["gather"][:, 0] * figure.unevenness
    channels["hips"] = as_pairs(hips - figure.standing) / (figure.step, length)

    if figure.arms and (near := figure.arms[0].chain[0]) in shoulders:
        across = (figure.shoulders - figure.points[near]).real
        if across > 0.02 * figure.height:
            centre, solved = complex(figure.standing.real, figure.ground), solve(figure, channels)
            untwisted = scaled_about(solved.points, centre, 1 / solved.squash)[:, near]
            channels["twist"][:, 0] = ((points[:, near] - untwisted).real / across).clip(-2, 2)


def _measure_soft_body(figure: Figure, points: Complex, channels: Channels) -> None:
    """The straight lines that best give each keypoint's height, and its shift, from its height at rest."""
    firm = [keypoint for keypoint in figure.parents if keypoint not in figure.trailing] or list(
        figure.parents
    )
    drawn, points = figure.points[firm] - figure.standing, points[:, firm] - figure.standing
    design = np.column_stack([np.ones(len(firm)), drawn.imag, drawn.real])
    offset, upwards, across = np.linalg.pinv(design) @ points.T
    channels["root"] = as_pairs(offset) / figure.height
    channels["squash"][:, 0] = upwards.imag - 1
    channels["lean"][:, 0] = np.degrees(
        np.arctan2(upwards.real, np.where(across.real > 0.01, across.real, 1))
    )
