"""The poses that were drawn, and others like them."""

from dataclasses import replace

import numpy as np

from charactergan.core.pose import Pose
from samples.paper import SIDE
from samples.rig import Stance

# Hips, lean, nod, near arm, far arm, near foot, far foot, tail, scarf, smile.
# The first five already span the range, for characters made from fewer drawings.
DRAWN = (
    Stance(),
    Stance((0, -10), 5, 2, (-48, 22), (44, 42), (44, 0, -22), (-46, 0, 32), (0, 22), -8),  # stride
    Stance((-3, -2), -6, -15, (-50, 82), (100, 50), (-24, 0, 0), (34, 0, -14), (-4, 48), -18, True),  # wave
    Stance((-12, -42), 20, 10, (-62, 18), (-22, 36), (-24, 0, 0), (28, 0, 0), (14, 30), 4),  # crouch
    Stance((0, 58), -4, -8, (-84, -14), (106, 20), (-40, 86, 40), (48, 96, 4), (-20, 14), -26, True),  # leap
    Stance((0, -10), 6, 3, (34, 54), (-38, 20), (-62, 0, 36), (62, 0, -20), (-8, 44), -14),  # other stride
    Stance((0, 0), 3, -2, (4, 34), (2, 16), (-14, 0, 0), (4, 24, 26), (-12, 18), -24),  # passing
    Stance((0, 0), 4, 5, (-8, 12), (16, 56), (-22, 26, 30), (12, 0, 0), (4, 40), -4, True),  # other passing
    Stance((4, 26), 4, -6, (52, 30), (98, 8), (-32, 16, 52), (16, 22, 44), (-24, 0), -38),  # take-off
    Stance((-4, -26), 12, 12, (10, 96), (58, 24), (-28, 0, 0), (32, 0, 0), (10, 42), 10, True),  # landing
    Stance((2, -3), -2, -7, (-30, 30), (88, 10), (-22, 0, 0), (26, 0, 0), (-12, 26), -16, True),  # low wave
    Stance((16, -5), 17, 0, (68, 6), (96, 10), (-70, 22, 64), (26, 0, 0), (10, 8), -2),  # reach
    Stance((0, 8), 10, 4, (-74, 74), (40, 88), (48, 44, -8), (-58, 28, 66), (8, 20), 2, True),  # run
    Stance((0, 34), 0, 6, (-66, 14), (82, 24), (-22, 34, 22), (36, 46, 12), (14, 36), 10),  # falling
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

    # Hips and feet stay together, so that Pip stays balanced.
    legs, near, far, rest = between(), between(), between(), between()
    return replace(
        legs, near_arm=near.near_arm, far_arm=far.far_arm, tail=rest.tail, scarf=rest.scarf, smile=rest.smile
    )
