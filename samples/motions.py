"""Pip's clips, one pose per frame at 24 frames a second."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from charactergan.core.pose import Pose
from samples.paper import SIDE
from samples.rig import Stance, Triple


def _swing(phase: float, lag: float = 0) -> float:
    return math.cos(2 * math.pi * (phase - lag))


def _step(phase: float, centre: float) -> Triple:
    """A foot that lands at phase 0, slides back with the ground at an even speed, and swings forwards."""
    stride, planted = 106, 0.56
    phase %= 1
    speed = stride / planted
    tilt = float(np.interp(phase, (0, 0.12, 0.34, 0.56, 0.66, 0.9, 1), (-20, 0, 0, 36, 44, -10, -20)))
    if phase <= planted:
        return centre + stride / 2 - speed * phase, 0, tilt
    flight = (phase - planted) / (1 - planted)
    eased = flight * flight * (3 - 2 * flight)
    # The foot leaves and meets the ground at the ground's speed.
    drift = speed * (1 - planted) * (eased - flight)
    return centre - stride / 2 + stride * eased + drift, 20 * math.sin(math.pi * flight), tilt


def _walk(phase: float) -> Stance:
    bounce = 2 * phase  # once a step; whatever hangs farther from the hips follows later
    return Stance(
        hips=(0, -5.5 - 5.5 * _swing(bounce, 0.12)),
        lean=5 + 1.5 * _swing(bounce, 0.25),
        nod=1 + 3 * _swing(bounce, 0.36),
        near_arm=(-4 - 42 * _swing(phase, 0.03), 40 - 22 * _swing(phase, 0.12)),
        far_arm=(42 * _swing(phase, 0.03), 32 + 16 * _swing(phase, 0.12)),
        near_foot=_step(phase, -9),
        far_foot=_step(phase + 0.5, 1),
        tail=(-5 + 6 * _swing(bounce, 0.3), 30 + 12 * _swing(bounce, 0.52)),
        scarf=-14 + 8 * _swing(bounce, 0.45),
    )


def _wave(phase: float) -> Stance:
    flap = 2 * phase
    return Stance(
        hips=(-1 + 4 * _swing(phase), -2 + 1.5 * _swing(flap, 0.1)),
        lean=-5 + 2 * _swing(phase, 0.1),
        nod=-13 + 3 * _swing(phase, 0.2),
        near_arm=(-34 + 5 * _swing(phase, 0.25), 38 + 7 * _swing(phase, 0.35)),
        far_arm=(96 + 6 * _swing(flap), 30 + 21 * _swing(flap, 0.14)),
        tail=(-7 + 8 * _swing(phase, 0.2), 36 + 14 * _swing(phase, 0.38)),
        scarf=-17 + 5 * _swing(phase, 0.4),
        smile=True,
    )


_TAKE_OFF, _TOUCH_DOWN, _HEIGHT = 11, 23, 70
# Frame: stance. In the air, heights are measured from the arc of the flight.
_JUMP_KEYS = {
    0: Stance(),
    2: Stance((0, 1), -2, -3, (-10, 26), (32, 24)),
    6: Stance((-11, -36), 18, 11, (-56, 16), (-16, 30), tail=(8, 34), scarf=-2),
    8: Stance((-11, -41), 20, 9, (-66, 14), (-24, 30), tail=(6, 42), scarf=-4),
    11: Stance((2, 12), 5, -4, (22, 36), (76, 22), (-26, 0, 36), (30, 0, 34), (-22, 10), -32),
    13: Stance((2, 10), 0, -8, (6, 34), (100, 18), (-28, 2, 52), (18, 8, 40), (-30, -2), -38, True),
    17: Stance((0, 0), -4, -8, (-66, 0), (108, 26), (-38, 28, 40), (46, 36, 4), (-14, 6), -20, True),
    20: Stance((0, 2), 0, -2, (-78, -10), (94, 14), (-30, 12, 26), (38, 16, 8), (8, 26), 2, True),
    23: Stance((0, 4), 4, 2, (-66, 8), (84, 8), (-26, 0, 16), (30, 0, 14), (14, 36), 12, True),
    26: Stance((-7, -35), 15, 13, (-34, 34), (44, 22), tail=(2, 44), scarf=0, smile=True),
    30: Stance((-1, -5), 2, 4, (-12, 28), (16, 22), tail=(-16, 22), scarf=-28, smile=True),
    32: Stance((0, 1), -2, -2, (-20, 20), (22, 18), tail=(-10, 30), scarf=-23),
    35: Stance(),
}


def _jump(phase: float) -> Stance:
    frames, frame = np.array(list(_JUMP_KEYS)), round(phase * (max(_JUMP_KEYS) + 1))
    stance = Stance.mixed(list(_JUMP_KEYS.values()), _hermite_weights(frames, frame))
    flight = min(max((frame - _TAKE_OFF) / (_TOUCH_DOWN - _TAKE_OFF), 0), 1)
    rise = 4 * _HEIGHT * flight * (1 - flight)

    def foot(forwards: float, clear: float, toe_down: float, planted_at: float) -> Triple:
        return (forwards, max(clear + rise, 0), toe_down) if rise else (planted_at, 0, max(toe_down, 0))

    return replace(
        stance,
        hips=(stance.hips[0], stance.hips[1] + rise),
        near_foot=foot(*stance.near_foot, Stance.near_foot[0]),
        far_foot=foot(*stance.far_foot, Stance.far_foot[0]),
    )


def _hermite_weights(keys: NDArray[np.int_], frame: int) -> NDArray[np.float64]:
    """Each key's share of `frame` on a smooth curve that starts and ends at rest."""
    values = np.eye(len(keys))
    slopes = np.asarray(np.gradient(values, keys, axis=0))
    slopes[[0, -1]] = 0
    before = min(int(np.searchsorted(keys, frame, "right")), len(keys) - 1) - 1
    gap = keys[before + 1] - keys[before]
    t = (frame - keys[before]) / gap
    eased = t * t * (3 - 2 * t)
    overshoot = gap * t * (1 - t) * ((1 - t) * slopes[before] - t * slopes[before + 1])
    return (1 - eased) * values[before] + eased * values[before + 1] + overshoot


CLIPS = {"walk": (_walk, 24), "jump": (_jump, max(_JUMP_KEYS) + 1), "wave": (_wave, 24)}


def clip_poses(name: str, size: int = SIDE) -> dict[str, Pose]:
    motion, frames = CLIPS[name]
    return {f"{name}_{frame + 1:03}": motion(frame / frames).pose(size) for frame in range(frames)}
