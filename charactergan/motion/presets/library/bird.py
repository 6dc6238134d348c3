"""A bird. A wing's angle is from straight down, through backwards or outwards, to straight up at 180."""

from charactergan.motion.presets.move import Value, cycle, key


def wings(angle: float, wrist: float, shorten: float = 0) -> dict[str, Value]:
    """The far one is a little higher, so that it shows."""
    return {"near_arm": (angle, wrist), "far_arm": (angle + 12, wrist), "shorten": (shorten, shorten)}


def tucked(by: float) -> dict[str, Value]:
    return {"near_foot": (-0.55, by, 110), "far_foot": (-0.5, by, 110)}


# fmt: off
IDLE = cycle(
    48,
    key(0, hips=0, head=0, nod=0, squash=0, **wings(68, 14, 0.2)),
    key(14, head=0, nod=0),
    key(17, head=10, nod=8),
    key(24, hips=(0, -0.06), squash=-0.02, **wings(73, 12, 0.2)),
    key(30, head=9, nod=9),
    key(33, head=-4, nod=-5),
    key(44, head=-3, nod=-4),
)
FLAP = cycle(  # the tips trail the wrists, and the body rises on the downstroke
    14,
    key(0, root=(0, 0.24), lean=12, head=8, **wings(168, -6), **tucked(0.4), wind=20),
    key(3, root=(0, 0.26), lean=9, **wings(105, 28, 0.2)),
    key(6, root=(0, 0.33), lean=6, head=12, **wings(22, 10), **tucked(0.3), wind=0),
    key(8, root=(0, 0.35), **wings(30, -28, 0.1)),
    key(11, root=(0, 0.3), lean=11, **wings(118, -48, 0.25)),
    events=[(3, "flap")],
)
GLIDE = cycle(
    48,
    key(0, root=(0, 0.3), lean=14, head=10, **wings(128, -12), **tucked(0.4), wind=10),
    key(12, lean=11, **wings(121, -8)),
    key(24, root=(0, 0.335), lean=13, head=12, **wings(124, -18), **tucked(0.36), wind=20),
    key(36, lean=16, **wings(133, -16)),
)
# fmt: on

MOVES = {"idle": IDLE, "flap": FLAP, "glide": GLIDE}
