"""The poses that were drawn, and others like them."""

from dataclasses import replace

import numpy as np

from charactergan.character.pose import Pose
from samples.paper import SIDE
from samples.rig import Stance

# Hips, lean, nod, near arm, far arm, near foot, far foot, tail, scarf, smile.
# The first five already span the range, for characters made from fewer drawings.
DRAWN = (
    Stance(),
    Stance((0, -9), 5, 2, (-48, 22), (44, 42), (30, 0, -22), (-34, 0, 32), (0, 22), -8),  # stride
    Stance((-3, -2), -5, -10, (-50, 82), (92, 44), (-24, 0, 0), (30, 0, -14), (-2, 52), -24, True),  # wave
    Stance((-10, -36), 20, 10, (-62, 18), (-22, 36), (-22, 0, 0), (26, 0, 0), (10, 30), 4),  # crouch
    Stance((0, 58), -4, -8, (-102, -26), (104, 20), (-30, 84, 38), (40, 92, 4), (-24, 14), -26, True),  # leap
    Stance((0, -8), 6, 3, (38, 58), (-38, 20), (-50, 0, 36), (52, 0, -20), (-10, 44), -14),  # other stride
    Stance((0, 1), 3, -2, (4, 34), (2, 16), (-12, 0, 0), (8, 20, 26), (-16, 18), -26),  # passing
    Stance((0, 0), 4, 5, (-8, 12), (16, 56), (-8, 24, 22), (10, 0, 0), (4, 40), -4, True),  # other passing
    Stance((4, 26), 4, -6, (72, 22), (98, 8), (-28, 16, 52), (12, 20, 44), (-30, -4), -40),  # take-off
    Stance((-4, -24), 12, 12, (22, 88), (58, 24), (-26, 0, 0), (30, 0, 0), (14, 48), 10, True),  # landing
    Stance((2, -3), -2, -5, (-30, 30), (70, 40), (-20, 0, 0), (24, 0, 0), (-14, 26), -16, True),  # low wave
    Stance((14, -6), 17, 0, (86, 6), (62, 14), (-56, 14, 56), (26, 0, 0), (6, 8), -2),  # reach
    Stance((0, 8), 10, 4, (-74, 74), (40, 88), (40, 40, -8), (-44, 22, 62), (8, 20), 2, True),  # run
    Stance((0, 34), 0, 6, (-78, 10), (80, 6), (-18, 34, 22), (32, 42, 12), (18, 42), 12),  # falling
)


def drawn_poses(count: int = len(DRAWN), size: int = SIDE) -> dict[str, Pose]:
    """The sample's poses by file name, then random ones if more are asked for."""
    poses = [stance.pose(size) for stance in DRAWN[:count]]
    poses += random_poses(count - len(poses), seed=2**32, size=size).values()
    return {f"{number:02}.png": pose for number, pose in enumerate(poses, 1)}


def random_poses(count: int, seed: int = 0, size: int = SIDE) -> dict[str, Pose]:
    """Plausible poses that were not drawn. A longer list starts with the shorter one."""
    random = np.random.default_rng(seed)
    return {f"random_{number:03}.png": _random_stance(random).pose(size) for number in range(1, count + 1)}


def _random_stance(random: np.random.Generator) -> Stance:
    def between() -> Stance:
        first, second = random.choice(len(DRAWN), 2, replace=False)
        return Stance.mixed([DRAWN[first], DRAWN[second]], random.dirichlet((2, 2)))

    # Hips and feet stay together, so that Pip keeps his balance.
    legs, near, far, rest = between(), between(), between(), between()
    return replace(
        legs, near_arm=near.near_arm, far_arm=far.far_arm, tail=rest.tail, scarf=rest.scarf, smile=rest.smile
    )
