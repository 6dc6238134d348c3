"""A body with no limbs, which squashes, stretches and leans."""

from charactergan.motion.presets.move import cycle, key, once, standing

# fmt: off
IDLE = cycle(
    32,
    key(0, squash=0, lean=0),
    key(8, squash=-0.09),
    key(12, lean=3),
    key(22, squash=0.06),
    key(26, lean=-2),
)
HOP = cycle(
    24,
    key(0, squash=0, lean=0, root=0),
    key(4, squash=-0.34, lean=-10),
    key(5, squash=-0.3, root=0),
    key(7, squash=0.36, lean=12, root=(0, 0.2)),
    key(9, root=(0, 0.72)),
    key(12, squash=-0.06, lean=2, root=(0, 1)),
    key(15, root=(0, 0.62)),
    key(17, squash=0.26, lean=-7, root=0),
    key(19, squash=-0.38, lean=8),
    key(22, squash=0.08, lean=-3),
    events=[(6, "jump"), (17, "land")],
)
ATTACK = once(
    key(5, squash=-0.24, lean=-24),
    key(7, squash=-0.28, lean=-28, root=0),
    key(9, squash=0.2, lean=34, root=(0.45, 0.22)),
    key(11, squash=-0.22, lean=30, root=(0.7, 0)),
    key(14, squash=0.05, lean=-8, root=(0.7, 0)),
    key(17, squash=0.12, root=(0.35, 0.22)),
    key(20, squash=-0.15, lean=-5, root=0),
    standing(24),
    events=[(10, "hit")],
)
HURT = once(
    key(1, squash=0.16, lean=-18),
    key(3, squash=0.08, lean=-28),
    key(6, squash=-0.2, lean=14),
    key(9, squash=0.08, lean=-7),
    key(12, squash=-0.03, lean=3),
    standing(14),
    events=[(1, "hurt")],
)
SPLAT = once(
    key(2, squash=-0.14),
    key(6, squash=0.36, lean=-4),
    key(7, squash=0.34),
    key(10, squash=-0.7, lean=5),
    key(13, squash=-0.52, lean=-5),
    key(16, squash=-0.67, lean=2),
    key(19, squash=-0.62, lean=0),
    key(24, squash=-0.66),
    events=[(10, "splat")],
)
# fmt: on

MOVES = {"idle": IDLE, "hop": HOP, "attack": ATTACK, "hurt": HURT, "splat": SPLAT}
