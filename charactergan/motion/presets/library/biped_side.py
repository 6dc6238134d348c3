"""A biped from the side."""

from charactergan.motion.presets.gait import Step, alternating, gait
from charactergan.motion.presets.move import Value, cycle, key, once, standing

# fmt: off
IDLE = cycle(
    48,
    key(0, hips=(0, 0), bend=0, head=0, near_arm=(0, 0), far_arm=(0, 0), squash=0, wind=0),
    key(22, hips=(0, -0.035), bend=3, squash=-0.015, wind=8),
    key(28, head=2.5, near_arm=(-3, 11), far_arm=(-1, 9)),
)

STRIDE = Step(duty=7 / 12, reach=0.42, push=0.5, lift={0.3: 0.1, 0.75: 0.05}, roll={0: -20, 0.2: 0, 0.6: 0, 1: 32, 1.2: 40, 1.7: 0})
WALK = gait(
    24,
    {"near_foot": (STRIDE, 0), "far_foot": (STRIDE, 12)},
    *alternating(12, [
        key(0, hips=(0, -0.06), lean=2, twist=-0.12, near_arm=(-28, 8, -4), far_arm=(21, 20, 5), gather=1, wind=14),  # contact
        key(3, hips=(0, -0.065), lean=3, head=0, near_arm=(-28, 5, -8), far_arm=(21, 26, 8), squash=-0.012),  # down
        key(6, hips=(0, -0.005), head=2),  # passing
        key(9, hips=(0, -0.005), lean=1, head=1, squash=0.012),  # up
    ]),
)

BOUND = Step(duty=5 / 16, reach=0.34, push=0.6, lift={0.3: 0.44, 0.6: 0.32, 0.85: 0.24}, roll={0: -10, 0.25: 0, 0.45: 0, 1: 48, 1.3: 95, 1.65: 25, 1.88: -18}, carry=0.7)
RUN = gait(
    16,
    {"near_foot": (BOUND, 0), "far_foot": (BOUND, 8)},
    *alternating(8, [
        key(0, hips=(0.02, -0.06), root=0, lean=11, bend=3, head=4, near_arm=(-52, 66), far_arm=(26, 80), gather=1, wind=55),  # contact
        key(2, hips=(0.02, -0.12), lean=13, bend=5, squash=-0.03),  # down
        key(5, hips=(0.02, -0.03), root=0, head=7, squash=0.02),  # push
        key(6.5, hips=(0.02, 0), root=(0, 0.022), lean=10, bend=0, twist=0.2, near_arm=(38, 74, 6), far_arm=(-62, 60, -8)),  # flight
    ]),
)

RISING: dict[str, Value] = dict(hips=(0, 0), lean=2, bend=-5, head=-7, near_arm=(-48, 35), far_arm=(105, 45), near_foot=(-0.22, 0.04, 55), far_foot=(0.2, 0.42, 25), squash=0.04)
FALLING: dict[str, Value] = dict(hips=(0, 0), lean=4, bend=3, head=7, near_arm=(-85, -20, -15), far_arm=(85, 35, 15), near_foot=(-0.14, 0.2, 45), far_foot=(0.16, 0.06, 20), squash=0.03)
TOUCHING: dict[str, Value] = dict(hips=(0, 0), lean=6, bend=2, head=3, near_arm=(-70, -5), far_arm=(65, 30), near_foot=(0, 0, 22), far_foot=(0, 0, 22), squash=0.05)
ABSORBING: dict[str, Value] = dict(hips=(-0.1, -0.42), lean=19, bend=12, head=12, near_arm=(-12, 35), far_arm=(24, 35), near_foot=0, far_foot=0, squash=-0.09)
JUMP = once(
    key(4, hips=(-0.1, -0.38), lean=20, bend=10, head=8, near_arm=(-55, 15), far_arm=(-45, 15), near_foot=0, far_foot=0, squash=-0.07),
    key(5, hips=(-0.08, -0.36), root=0, near_foot=0, far_foot=0),
    key(7, root=(0, 0.02), hips=(0, 0.08), lean=3, bend=-4, head=-4, near_arm=(10, 40), far_arm=(70, 40), near_foot=(0, 0, 45), far_foot=(0, 0, 45), squash=0.09),
    key(10, root=(0, 0.3), **RISING),
    key(14, root=(0, 0.42), lean=8, bend=8, head=2, near_arm=(-65, 25), far_arm=(85, 45), near_foot=(-0.08, 0.42, 40), far_foot=(0.22, 0.48, 10), squash=-0.02),
    key(18, root=(0, 0.27), **FALLING),
    key(20, root=(0, 0.11)),
    key(21, root=0, **TOUCHING),
    key(23, **ABSORBING),
    key(25, hips=(-0.08, -0.34), head=14),
    key(29, hips=(0, -0.02), lean=-1, bend=-2, head=-1, near_arm=(-4, 6), far_arm=(-2, 6), squash=0.015),
    standing(32),
    events=[(7, "jump"), (21, "land")],
)
RISE = cycle(12, key(0, **RISING, wind=-30), key(6, near_arm=(-54, 30), far_arm=(112, 40), near_foot=(-0.26, 0.06, 62), far_foot=(0.21, 0.46, 20), head=-9, wind=-10))
FALL = cycle(12, key(0, **FALLING, wind=70), key(6, near_arm=(-97, -28, -20), far_arm=(97, 42, 20), near_foot=(-0.1, 0.14, 38), far_foot=(0.12, 0.12, 28), head=9, wind=100))
LAND = once(
    key(0, **TOUCHING),
    key(2, **ABSORBING),
    key(4, hips=(-0.08, -0.34), head=14),
    key(8, hips=(0, -0.02), lean=-1, bend=-2, head=-1, near_arm=(-4, 6), far_arm=(-2, 6), squash=0.015),
    standing(11),
    events=[(0, "land")],
)

CROUCH = cycle(
    36,
    key(0, hips=(-0.1, -0.45), lean=20, bend=10, head=5, near_arm=(-8, 65), far_arm=(22, 55), near_foot=(-0.14, 0, 18), far_foot=(0.14, 0), squash=-0.03),
    key(17, hips=(-0.1, -0.48), bend=14, squash=-0.04),
    key(22, head=8, near_arm=(-11, 71), far_arm=(19, 60)),
)

# A strike steps in with the far foot, and steps back as it recovers.
ATTACK = once(
    key(4, hips=(-0.14, -0.1), lean=-8, bend=-8, head=-3, twist=-0.15, near_arm=(-115, -60, 10), far_arm=(45, 40), far_foot=0, aim=0.2),
    key(6, hips=(-0.16, -0.08), lean=-10, bend=-11, twist=-0.2, near_arm=(-135, -55, 25), far_arm=(55, 35), far_foot=(0.12, 0.16, -10), near_foot=0),
    key(8, hips=(0.14, -0.08), lean=7, bend=4, head=2, twist=0.3, near_arm=(-225, 12, 15), far_foot=(0.42, 0.05, -15), aim=0.3),
    key(9, hips=(0.3, -0.14), lean=15, bend=10, twist=0.9, near_arm=(-283, 4, -15), far_arm=(-35, 45), far_foot=(0.52, 0), near_foot=(0, 0, 14), aim=0.7),
    key(11, hips=(0.34, -0.19), lean=20, bend=14, head=11, twist=1.01, near_arm=(-318, 4, -25), far_arm=(-55, 40), aim=0.6),
    key(15, hips=(0.3, -0.15), lean=16, bend=10, head=7, near_arm=(-330, 14, -10), far_arm=(-40, 35), far_foot=(0.52, 0), near_foot=(0, 0, 12)),
    key(18, hips=(0.06, -0.07), far_foot=(0.2, 0.12, 10), near_foot=0),
    key(20, far_foot=0),
    standing(22),
    key(22, near_arm=-360),
    events=[(9, "hit")],
)
THRUST = once(
    key(4, hips=(-0.15, -0.16), lean=-5, bend=-4, head=2, twist=-0.2, near_arm=(-55, 130), far_arm=(50, 35), far_foot=0, aim=1),
    key(6, hips=(-0.17, -0.17), lean=-6, twist=-0.2, near_arm=(-64, 142), far_foot=(0.12, 0.14, -10), near_foot=0),
    key(8, hips=(0.38, -0.16), lean=17, bend=6, head=3, twist=1.09, near_arm=(80, 2), far_arm=(-55, 30), far_foot=(0.6, 0), near_foot=(0, 0, 14), shorten=(-0.08, 0)),
    key(9, hips=(0.42, -0.19), lean=20, bend=7, head=7, near_arm=(83, 0), far_arm=(-66, 22)),
    key(13, hips=(0.37, -0.17), lean=16, bend=5, head=4, twist=0.98, near_arm=(75, 10), far_arm=(-55, 30), far_foot=(0.6, 0), near_foot=(0, 0, 14), aim=1, shorten=0),
    key(16, hips=(0.08, -0.09), near_arm=(10, 65), far_foot=(0.28, 0.13, 10), near_foot=0),
    key(18, far_foot=0),
    standing(20),
    key(2, shorten=0), key(6, shorten=0),
    events=[(8, "hit")],
)
CAST = once(
    key(5, hips=(-0.12, -0.18), lean=4, bend=10, head=9, twist=-0.15, near_arm=(-40, 95), far_arm=(-15, 95), squash=-0.03),
    key(10, hips=(-0.16, -0.06), lean=-9, bend=-9, head=-7, twist=-0.2, near_arm=(-62, 115, 20), far_arm=(-32, 125, 20), squash=0.03, far_foot=0, wind=0),
    key(12, far_foot=(0.2, 0.1, -10), near_foot=0),
    key(13, hips=(0.2, -0.1), lean=11, bend=5, head=2, twist=0.8, near_arm=(72, 6, 40), far_arm=(88, 6, 40), far_foot=(0.36, 0), near_foot=(0, 0, 15), squash=-0.02, wind=70),
    key(15, hips=(0.24, -0.13), lean=14, head=6, near_arm=(76, 2, 50), far_arm=(92, 2, 50)),
    key(21, hips=(0.18, -0.1), lean=9, bend=3, head=3, twist=0.6, near_arm=(68, 14, 35), far_arm=(84, 14, 35), far_foot=(0.36, 0), near_foot=(0, 0, 15), wind=30),
    key(24, hips=(0.04, -0.06), far_foot=(0.16, 0.1, 8), near_foot=0),
    key(26, far_foot=0),
    standing(28),
    events=[(13, "cast")],
)
SHOOT = once(  # with both hands, since a short near arm does not reach out of the silhouette
    key(4, hips=(0.03, -0.05), lean=4, head=3, twist=0.86, near_arm=(90, 3), far_arm=(88, 6), aim=1),
    key(7, hips=(0.03, -0.05), lean=3, bend=0, head=4, twist=0.82, near_arm=(85, 2), far_arm=(84, 4)),
    key(9, hips=(-0.08, -0.07), lean=-4, bend=-5, head=0, twist=0.6, near_arm=(74, 44, 15), far_arm=(76, 46, 15)),
    key(11, head=-4),
    key(14, hips=(0.02, -0.05), lean=3, bend=0, head=3, twist=0.78, near_arm=(82, 6), far_arm=(80, 8), aim=1),
    standing(20),
    events=[(7, "shoot")],
)

HURT = once(
    key(1, hips=(-0.14, -0.06), lean=-10, bend=-10, head=-6, near_arm=(22, 35), far_arm=(40, 30), far_foot=(0, 0, -18), squash=0.04),
    key(3, hips=(-0.24, -0.13), lean=-14, bend=-12, head=-24, near_arm=(38, 55, 20), far_arm=(66, 45, 20), far_foot=(0, 0, -24), squash=0),
    key(7, hips=(-0.16, -0.22), lean=9, bend=13, head=9, near_arm=(-8, 70), far_arm=(8, 70), far_foot=0, squash=-0.035),
    key(9, head=13),
    standing(14),
    events=[(1, "hurt")],
)
DEATH = once(  # on its face, so that a cape, a tail or a pack comes to lie on top
    key(2, hips=(-0.16, -0.04), lean=-13, bend=-13, head=-22, near_arm=(35, 45), far_arm=(60, 40), far_foot=(0, 0, -20), squash=0.04),
    key(5, hips=(-0.18, -0.07), lean=-11, bend=-10, head=-26, near_arm=(22, 35), far_arm=(48, 35), near_foot=0, squash=0),
    key(10, hips=(0, -0.3), lean=8, bend=10, head=10, near_arm=(-8, 14), far_arm=(4, 14), near_foot=(0, 0, 15), far_foot=(0, 0, 8), squash=-0.04),
    key(13, hips=(0.14, -0.3), near_arm=(-14, 10), lean=16, bend=10, head=26, fallen=0, squash=0, wind=0),
    key(17, hips=(0.6, -0.3), lean=50, bend=-4, head=34, near_arm=(-50, 15), far_arm=(60, 30), near_foot=(0, 0, 55), far_foot=(0, 0, 50), fallen=0.35),
    key(19, hips=(1.08, -0.3), lean=88, bend=0, head=70, near_arm=(-112, 10), far_arm=(88, 12), near_foot=(0, 0, 90), far_foot=(0, 0, 90), fallen=1, root=0),
    key(22, root=(0, 0.03), lean=86, head=88, wind=30, near_arm=(-118, -10), near_foot=(0.12, 0.42, 150), far_foot=(0.1, 0.6, 170)),
    key(25, root=0, hips=(1.2, -0.3), lean=88, head=80, near_foot=(0, 0, 115), near_arm=(-80, -4)),
    key(27, far_foot=(0, 0, 110), head=88, far_arm=(84, 6)),
    key(34, lean=88, near_foot=(0, 0, 122), near_arm=(-76, -6), wind=170),
    events=[(2, "hurt"), (19, "fall")],
)

CLIMB = cycle(
    24,
    *alternating(12, [
        key(0, hips=(-0.14, -0.08), lean=5, bend=0, head=-9, twist=0.5, near_arm=(130, 10), far_arm=(24, 76), near_foot=(0.2, 0.06, 20), far_foot=(0.3, 0.56), gather=1),
        key(4, hips=(-0.12, -0.12), near_arm=(94, 40), far_arm=(46, 84), near_foot=(0.12, 0.26, 35), far_foot=(0.3, 0.39)),
        key(8, hips=(-0.1, -0.04), lean=8, head=-6, near_arm=(54, 66), far_arm=(114, 36), near_foot=(0.2, 0.58, 10), far_foot=(0.3, 0.22, 5)),
    ], opposite=()),
    events=[(0, "footstep"), (12, "footstep")],
)
WAVE = once(  # with the far hand, which is in front of the character and holds no weapon
    key(3, hips=(0, -0.04), bend=3, head=2, far_arm=(-6, 14)),
    key(8, hips=(-0.03, 0), lean=-2, bend=-3, head=-6, far_arm=(94, 56, -12), near_arm=(-6, 8)),
    key(12, far_arm=(88, 14, -18), hips=(-0.03, -0.02)),
    key(16, far_arm=(96, 60, 18), hips=(-0.03, 0), head=-8),
    key(20, far_arm=(88, 14, -18), hips=(-0.03, -0.02)),
    key(24, far_arm=(96, 60, 18), hips=(-0.03, 0), head=-7, lean=-2),
    key(28, far_arm=(84, 22, -15)),
    key(34, far_arm=(-4, 4), hips=(0, -0.02)),
    standing(37),
)
# fmt: on

MOVES = {
    "idle": IDLE,
    "walk": WALK,
    "run": RUN,
    "jump": JUMP,
    "rise": RISE,
    "fall": FALL,
    "land": LAND,
    "crouch": CROUCH,
    "attack": ATTACK,
    "thrust": THRUST,
    "cast": CAST,
    "shoot": SHOOT,
    "hurt": HURT,
    "death": DEATH,
    "climb": CLIMB,
    "wave": WAVE,
}
