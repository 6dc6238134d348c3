"""An animal on four legs, from the side."""

from dataclasses import replace

from charactergan.motion.presets.gait import Step, alternating, gait
from charactergan.motion.presets.move import cycle, key, once, standing

# fmt: off
IDLE = cycle(
    60,
    key(0, hips=0, chest=0, head=0, nod=0, wind=0, squash=0),
    key(16, wind=22),
    key(28, hips=(0.015, -0.012), chest=-0.008, head=5, squash=-0.008, wind=-6),
    key(36, nod=4),
    key(42, wind=12),
)

# The feet fall in the order hind, fore on the same side, hind, fore.
HIND = Step(duty=0.625, reach=0.35, push=0.37, lift={0.35: 0.11, 0.75: 0.06}, roll={0: -12, 0.2: 0, 0.65: 0, 1: 40, 1.3: 75, 1.8: 0})
FORE = replace(HIND, lift={0.4: 0.17, 0.75: 0.1}, roll={0: -12, 0.2: 0, 0.65: 0, 1: 40, 1.35: 95, 1.85: 0})
WALK = gait(
    32,
    {"near_foot": (HIND, 0), "near_forefoot": (FORE, 8), "far_foot": (HIND, 16), "far_forefoot": (FORE, 24)},
    *alternating(16, [
        key(0, hips=(0, -0.055), chest=-0.008, gather=1, wind=14),
        key(4, head=5, nod=2),
        key(8, hips=(0, -0.02), chest=-0.05),
        key(12, head=11, nod=-3),
    ]),
)

DRIVE = Step(duty=0.25, reach=0.36, push=0.5, lift={0.25: 0.26, 0.6: 0.34, 0.85: 0.2}, roll={0: -15, 0.3: 0, 0.5: 0, 1: 55, 1.3: 115, 1.85: 0}, carry=0.55)
CATCH = replace(DRIVE, reach=0.42, push=0.44, lift={0.3: 0.42, 0.55: 0.48, 0.8: 0.32}, roll={0: -20, 0.3: 0, 0.5: 0, 1: 55, 1.35: 150, 1.85: -10})
RUN = gait(  # a gallop: both hind feet, both forefeet, and then a leap with all four gathered
    16,
    {"far_foot": (DRIVE, 0), "near_foot": (DRIVE, 2), "far_forefoot": (CATCH, 6), "near_forefoot": (CATCH, 8)},
    key(0, hips=(0, -0.1), chest=0.08, bend=8, head=8, nod=0, gather=1, wind=75),
    key(3, hips=(0, -0.15), chest=0.03, head=10),
    key(6, hips=(0, -0.04), chest=-0.08, bend=-7, nod=-16),
    key(9, hips=(0, 0.06), chest=-0.12, head=28),
    key(12, hips=(0, 0.1), chest=-0.02, bend=10),
    key(14, hips=(0, 0.03), chest=0.08, bend=14, head=12, nod=-2),
)


def feet(hind: tuple[float, ...], fore: tuple[float, ...]) -> dict[str, tuple[float, ...]]:
    """In the air the far ones are a little behind the near ones, so that all four show."""
    def apart(foot: tuple[float, ...]) -> tuple[float, ...]:
        return (foot[0] + 0.5 * min(foot[1], 0.2), *foot[1:])

    return {"near_foot": hind, "far_foot": apart(hind), "near_forefoot": fore, "far_forefoot": apart(fore)}


DOWN = (0, 0)
JUMP = once(
    key(4, hips=(-0.1, -0.16), chest=-0.14, head=16, nod=-6, **feet(DOWN, DOWN)),
    key(8, hips=(-0.12, -0.26), chest=0.2, head=-4, nod=10, root=0, wind=20, **feet(DOWN, (0.08, 0.52, 110))),
    key(10, hips=(0.12, 0), chest=0.42, bend=-6, root=(0, 0.02), **feet((0, 0, 50), (0.34, 0.8, 130))),
    key(13, root=(0, 0.3), hips=(0.14, 0.08), chest=0.3, head=12, nod=-12, **feet((-0.55, 0.3, 100), (0.42, 0.75, 120))),
    key(16, root=(0, 0.38), hips=(0.12, 0.2), chest=0.1, bend=6, head=24, wind=70, **feet((-0.35, 0.6, 110), (0.52, 0.4, 40))),
    key(19, root=(0, 0.22), hips=(0.05, 0.35), chest=-0.02),
    key(21, root=0, hips=(-0.06, 0.38), chest=0, head=8, nod=4, **feet((-0.2, 0.7, 90), DOWN)),
    key(24, hips=(0.04, -0.04), chest=-0.13, bend=6, head=14, **feet(DOWN, DOWN)),
    key(26, hips=(0.05, -0.17), chest=-0.08, head=20),
    key(31, hips=(0, -0.01), chest=0, head=-3),
    standing(35),
    events=[(10, "jump"), (21, "land")],
)
ATTACK = once(  # it rears, and comes down on its enemy with forefeet and teeth
    key(3, hips=(-0.06, -0.08), chest=-0.08, head=12, nod=10, **feet(DOWN, DOWN)),
    key(9, hips=(-0.12, -0.2), chest=0.42, bend=-6, head=-28, nod=16, near_forefoot=(0.1, 0.9, 100), far_forefoot=(0.25, 0.72, 60)),
    key(12, hips=(-0.12, -0.19), chest=0.5, head=-34, near_forefoot=(0.42, 1, 30), far_forefoot=(0.1, 0.95, 100), wind=20),
    key(14, hips=(0.12, -0.1), chest=0.25, head=0, near_forefoot=(0.75, 0.55, -30), far_forefoot=(0.65, 0.6, -10)),
    key(15, hips=(0.22, -0.08), chest=-0.06, bend=6, head=30, nod=-28, near_forefoot=(0.5, 0), far_forefoot=(0.38, 0), wind=60),
    key(17, hips=(0.27, -0.09), chest=-0.12, head=34, nod=-30),
    key(21, hips=(0.2, -0.05), chest=-0.08, head=24, nod=-8, near_forefoot=(0.5, 0), far_forefoot=(0.38, 0)),
    key(24, near_forefoot=(0.22, 0.14, 60), far_forefoot=(0.38, 0)),
    key(26, hips=(0.05, -0.03), chest=-0.04, head=4, near_forefoot=0, far_forefoot=(0.38, 0)),
    key(28, far_forefoot=(0.17, 0.12, 60)),
    key(30, far_forefoot=0),
    standing(32),
    events=[(15, "hit")],
)
HURT = once(
    key(1, hips=(-0.1, -0.05), chest=0, head=-12, nod=-10),
    key(3, hips=(-0.2, -0.13), chest=-0.03, bend=8, head=-24, nod=-16, wind=50),
    key(8, hips=(-0.08, -0.1), chest=-0.1, head=16, nod=10),
    standing(15),
    events=[(1, "hurt")],
)
DEATH = once(  # the forelegs buckle, then the hind ones, and the head comes down last
    key(3, hips=(-0.14, -0.08), chest=0, head=-26, nod=-20, wind=40),
    key(8, hips=(-0.02, -0.05), chest=-0.1, head=8, nod=10, **feet(DOWN, DOWN), fallen=0),
    key(13, hips=(0.1, -0.08), chest=-0.5, head=4, nod=0, near_foot=0, far_foot=0, near_forefoot=(0, 0, 80), far_forefoot=(0, 0, 80)),
    key(16, chest=-0.46, head=20, fallen=0.1, near_foot=0, far_foot=0),
    key(18, near_foot=(0.4, 0.04, -30), far_foot=(0.45, 0.04, -30)),
    key(21, hips=(0.1, -0.3), fallen=1, head=22, near_foot=(0.62, 0, -70), far_foot=(0.7, 0, -70), near_forefoot=(-0.2, 0, 110), far_forefoot=(-0.1, 0, 110), wind=70),
    key(24, fallen=0.94, head=45, nod=-12),
    key(28, fallen=1, head=84, nod=-66, wind=30),
    key(31, head=78),
    key(38, head=85, nod=-70),
    events=[(3, "hurt"), (21, "fall")],
)
# fmt: on

MOVES = {"idle": IDLE, "walk": WALK, "run": RUN, "jump": JUMP, "attack": ATTACK, "hurt": HURT, "death": DEATH}
