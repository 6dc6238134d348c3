"""A move on one character, at one frame rate, in one style."""

from dataclasses import dataclass, fields, replace

import numpy as np

from charactergan.core.limits import MAX_FPS, MAX_FRAMES
from charactergan.core.plane import Floats, as_pairs, smoothstep
from charactergan.core.pose import Pose
from charactergan.errors import require_range
from charactergan.motion.follow_through import follow_through
from charactergan.motion.presets.figure import Figure
from charactergan.motion.presets.move import RATE, Channels, Move
from charactergan.motion.presets.solving import solve
from charactergan.motion.spring import Spring

RANGES = {
    "speed": (0.25, 4.0),
    "stride": (0.25, 1.5),
    "bounce": (0.0, 2.0),
    "energy": (0.0, 2.0),
    "lean": (-30.0, 30.0),
}
TRAIL = Spring(lag=0.11, bounce=0.45, limit=30)
SETTLING = (
    0.2  # seconds at the end of a move in which its tails come to rest, for the next clip to start from
)


@dataclass(frozen=True)
class Style:
    speed: float = 1
    stride: float = 1  # how far the feet go
    bounce: float = 1  # how far the body rises, sinks and squashes
    energy: float = 1  # how far arms, spine and head swing
    lean: float = 0  # degrees further forward

    def __post_init__(self) -> None:
        for slider in fields(self):
            require_range(slider.name, getattr(self, slider.name), *RANGES[slider.name])


@dataclass(frozen=True, eq=False)
class Performance:
    poses: list[Pose]  # one a frame; a loop stops just short of its first
    loop: bool
    beats: tuple[int, ...]  # the frames of the key poses, from 0
    events: tuple[tuple[int, str], ...]
    ground_speed: float  # in pixels a second: how fast a game moves it for its feet to stay planted


def perform(move: Move, figure: Figure, fps: float, style: Style, root_motion: bool = False) -> Performance:
    require_range("frame rate", fps, 1, MAX_FPS)
    times = _times(move, fps / RATE / style.speed)
    poses = poses_of(figure, _styled(move, times, style), fps, move.loop)
    step = move.pace * style.stride * figure.step * move.length / len(times)
    if root_motion:
        way = (figure.direction * step, 0)
        poses = [
            pose.with_points((pose.points + np.multiply(way, at)).round(2)) for at, pose in enumerate(poses)
        ]

    def frame_of(time: float) -> int:
        return int(np.abs(np.append(times, [move.length] * move.loop) - time).argmin()) % len(times)

    events = sorted({(frame_of(time), name) for time, name in move.events})
    return Performance(
        poses, move.loop, tuple(sorted(set(map(frame_of, move.beats)))), tuple(events), step * fps
    )


def _times(move: Move, scale: float) -> Floats:
    """The move's time at each frame. Key poses fall on frames, except where the ground passes steadily."""
    count = max(round(move.length * scale), 2)
    if move.pace:
        count += count % 2  # or one step would differ from the other
    require_range("number of frames", count, 1, MAX_FRAMES)
    pins = {0: 0.0, count: move.length}
    for time in () if move.pace else (*(time for time, _ in move.events), *move.beats):
        pins.setdefault(round(time / move.length * count), time)
    frames = sorted(pins)
    return np.interp(np.arange(count + (not move.loop)), frames, [pins[frame] for frame in frames])


def _styled(move: Move, times: Floats, style: Style) -> Channels:
    """A loop is exaggerated about its mean, and any other move about standing."""
    channels = move.at(times)
    lowest = channels["hips"][:, 1].clip(max=-0.65)  # no bounce puts the hips below the knees

    def exaggerate(name: str, numbers: int | slice, factor: float) -> None:
        values = channels[name][:, numbers]
        mean = values.mean(axis=0) if move.loop else 0
        channels[name][:, numbers] = mean + (values - mean) * factor

    for name in ("near_foot", "far_foot", "near_forefoot", "far_forefoot", "hips", "root"):
        channels[name][:, 0] *= style.stride
    channels["root"][:, 1] *= style.bounce
    for name, number in (("hips", 1), ("chest", 0), ("squash", 0)):
        exaggerate(name, number, style.bounce)
    upright = 1 - channels["fallen"].clip(0, 1)
    for name in ("near_arm", "far_arm", "bend", "head", "nod"):
        if move.loop:
            exaggerate(name, slice(None), style.energy)
        else:  # by the sine, so that an arm which swings right round still ends at the side
            channels[name] += (
                (style.energy - 1) * upright * np.degrees(np.sin(np.radians(channels[name]))) / 2
            )
    channels["hips"][:, 1] = channels["hips"][:, 1].clip(lowest)
    channels["squash"] = channels["squash"].clip(-0.85, 1)
    channels["lean"] += style.lean * upright
    channels["head"] += style.lean * upright / 2
    return channels


def poses_of(figure: Figure, channels: Channels, fps: float, loop: bool) -> list[Pose]:
    solved, poses = solve(figure, channels), []
    for frame, points in enumerate(as_pairs(figure.reflected(solved.points))):
        width, height = solved.squash[frame].round(3).tolist()
        pose = replace(figure.drawn, points=points, squash=(width, height))
        for keypoint, turns in solved.turns.items():
            pose = pose.with_end(keypoint, round(figure.clockwise * float(np.degrees(turns[frame])), 1) + 0.0)
        poses.append(pose)
    return [pose.with_points(pose.points.round(2)) for pose in _trailed(figure, poses, fps, loop)]


def _trailed(figure: Figure, poses: list[Pose], fps: float, loop: bool) -> list[Pose]:
    names = [figure.skeleton.keypoints[k] for k in figure.trailing if figure.parents[k] is not None]
    if not names:
        return poses
    swung = follow_through(figure.skeleton, poses, dict.fromkeys(names, TRAIL), fps, loop)
    shares = np.ones(len(poses)) if loop else smoothstep(np.arange(len(poses))[::-1] / (SETTLING * fps))
    trailed = []
    for pose, moved, share in zip(poses, swung, shares, strict=True):
        points = pose.points + (moved.points - pose.points) * share
        points[:, 1] = np.minimum(points[:, 1], np.maximum(pose.points[:, 1], -figure.ground))
        trailed.append(pose.with_points(points))
    return trailed
