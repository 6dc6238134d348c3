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

STRIDE = Step(duty=7 / 12, reach=0.36, push=0.42, lift={0.3: 0.12, 0.75: 0.06}, roll={0: -20, 0.2: 0, 0.6: 0, 1: 38, 1.2: 45, 1.7: 0})
WALK = gait(
    24,
    {"near_foot": (STRIDE, 0), "far_foot": (STRIDE, 12)},
    *alternating(12, [
        key(0, hips=(0, -0.065), lean=3, twist=-0.2, near_arm=(-28, 10, -5), far_arm=(22, 26, 6), gather=1, wind=14),  # contact
        key(3, hips=(0, -0.095), lean=4.5, head=1, near_arm=(-27, 6, -10), far_arm=(20, 34, 10)),  # down
        key(6, hips=(0, -0.02), head=2.5),  # passing
        key(9, hips=(0, -0.01), lean=2, head=0.5),  # up
    ]),
)

BOUND = Step(duty=5 / 16, reach=0.28, push=0.56, lift={0.3: 0.46, 0.6: 0.36, 0.85: 0.2}, roll={0: -8, 0.25: 0, 0.45: 0, 1: 50, 1.3: 100, 1.65: 25, 1.88: -15}, carry=0.6)
RUN = gait(
    16,
    {"near_foot": (BOUND, 0), "far_foot": (BOUND, 8)},
    *alternating(8, [
        key(0, hips=(0.04, -0.09), lean=13, bend=3, head=4, near_arm=(-52, 72), far_arm=(34, 92), gather=1, wind=55),  # contact
        key(2, hips=(0.04, -0.18), lean=15, bend=6, squash=-0.025),  # down
        key(4, hips=(0.04, -0.08), head=8, squash=0.015),  # push
        key(6, hips=(0.04, 0.04), lean=11, bend=0, twist=0.35, near_arm=(48, 88, 8), far_arm=(-66, 62, -8), squash=0.01),  # flight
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
    key(4, hips=(-0.14, -0.1), lean=-8, bend=-8, head=-3, twist=-0.4, near_arm=(-115, -60, 10), far_arm=(45, 40), far_foot=0, aim=0.2),
    key(6, hips=(-0.16, -0.08), lean=-10, bend=-11, twist=-0.5, near_arm=(-135, -55, 25), far_arm=(55, 35), far_foot=(0.12, 0.16, -10), near_foot=0),
    key(8, hips=(0.12, -0.14), lean=7, bend=4, head=2, twist=0.3, near_arm=(-225, 12, 15), far_foot=(0.42, 0.05, -15), aim=0.3),
    key(9, hips=(0.24, -0.24), lean=15, bend=10, twist=0.8, near_arm=(-278, 4, -15), far_arm=(-35, 45), far_foot=(0.45, 0), near_foot=(0, 0, 25), aim=0.7),
    key(11, hips=(0.28, -0.29), lean=20, bend=14, head=11, twist=0.9, near_arm=(-325, 4, -25), far_arm=(-55, 40), aim=0.6),
    key(15, hips=(0.24, -0.24), lean=16, bend=10, head=7, near_arm=(-330, 14, -10), far_arm=(-40, 35), far_foot=(0.45, 0), near_foot=(0, 0, 22)),
    key(18, hips=(0.06, -0.07), far_foot=(0.2, 0.12, 10), near_foot=0),
    key(20, far_foot=0),
    standing(22),
    key(22, near_arm=-360),
    events=[(9, "hit")],
)
THRUST = once(
    key(4, hips=(-0.15, -0.16), lean=-5, bend=-4, head=2, twist=-0.5, near_arm=(-55, 130), far_arm=(50, 35), far_foot=0, aim=1),
    key(6, hips=(-0.17, -0.17), lean=-6, twist=-0.6, near_arm=(-64, 142), far_foot=(0.12, 0.14, -10), near_foot=0),
    key(8, hips=(0.34, -0.27), lean=17, bend=6, head=3, twist=1, near_arm=(88, 2), far_arm=(-55, 30), far_foot=(0.6, 0), near_foot=(0, 0, 25), shorten=(-0.08, 0)),
    key(9, hips=(0.38, -0.3), lean=20, bend=7, head=7, near_arm=(91, 0), far_arm=(-66, 22)),
    key(13, hips=(0.33, -0.27), lean=16, bend=5, head=4, twist=0.85, near_arm=(82, 10), far_arm=(-55, 30), far_foot=(0.6, 0), near_foot=(0, 0, 25), aim=1, shorten=0),
    key(16, hips=(0.08, -0.09), near_arm=(10, 65), far_foot=(0.28, 0.13, 10), near_foot=0),
    key(18, far_foot=0),
    standing(20),
    key(2, shorten=0), key(6, shorten=0),
    events=[(8, "hit")],
)
CAST = once(
    key(5, hips=(-0.12, -0.18), lean=4, bend=10, head=9, twist=-0.4, near_arm=(-40, 95), far_arm=(-15, 95), squash=-0.03),
    key(10, hips=(-0.16, -0.06), lean=-9, bend=-9, head=-7, twist=-0.6, near_arm=(-62, 115, 20), far_arm=(-32, 125, 20), squash=0.03, far_foot=0, wind=0),
    key(12, far_foot=(0.2, 0.1, -10), near_foot=0),
    key(13, hips=(0.18, -0.18), lean=11, bend=5, head=2, twist=0.7, near_arm=(84, 6, 40), far_arm=(94, 6, 40), far_foot=(0.36, 0), near_foot=(0, 0, 15), squash=-0.02, wind=70),
    key(15, hips=(0.21, -0.21), lean=14, head=6, near_arm=(88, 2, 50), far_arm=(98, 2, 50)),
    key(21, hips=(0.16, -0.17), lean=9, bend=3, head=3, twist=0.6, near_arm=(78, 14, 35), far_arm=(88, 14, 35), far_foot=(0.36, 0), near_foot=(0, 0, 15), wind=30),
    key(24, hips=(0.04, -0.06), far_foot=(0.16, 0.1, 8), near_foot=0),
    key(26, far_foot=0),
    standing(28),
    events=[(13, "cast")],
)
SHOOT = once(
    key(4, hips=(0.03, -0.1), lean=4, head=3, twist=0.75, near_arm=(93, 3), far_arm=(-18, 50), aim=1),
    key(7, hips=(0.03, -0.1), lean=3, bend=0, head=4, twist=0.7, near_arm=(88, 2)),
    key(9, hips=(-0.08, -0.12), lean=-4, bend=-5, head=0, twist=0.3, near_arm=(78, 48, 15), far_arm=(-6, 58)),
    key(11, head=-4),
    key(14, hips=(0.02, -0.1), lean=3, bend=0, head=3, twist=0.65, near_arm=(84, 6), far_arm=(-16, 50), aim=1),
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
DEATH = once(
    key(2, hips=(-0.16, -0.06), lean=-13, bend=-13, head=-22, near_arm=(35, 45), far_arm=(60, 40), far_foot=(0, 0, -20), squash=0.04),
    key(7, hips=(-0.12, -0.24), lean=8, bend=14, head=18, near_arm=(-4, 40), far_arm=(8, 45), far_foot=0, squash=-0.03),
    key(10, hips=(-0.24, -0.28), lean=-2, bend=12, head=14, near_foot=0, far_foot=0, fallen=0, squash=0),
    key(14, hips=(-0.55, -0.3), lean=-40, bend=8, head=-18, near_arm=(45, 35), far_arm=(70, 30), near_foot=(0, 0, -25), far_foot=(0, 0, -30), fallen=0.35),
    key(17, hips=(-0.75, -0.3), lean=-86, bend=0, head=-70, near_arm=(130, 25), far_arm=(150, 20), near_foot=(0.05, 0.35, -65), far_foot=(0.05, 0.5, -75), fallen=1, root=0),
    key(20, root=(0, 0.035), lean=-80, head=-88, near_arm=(110, 15), far_arm=(135, 25), near_foot=(0.02, 0.55, -80), far_foot=(-0.05, 0.7, -90)),
    key(23, root=0, hips=(-0.8, -0.3), lean=-88, head=-80, near_foot=(0.12, 0, -55), near_arm=(80, 8)),
    key(25, far_foot=(0.02, 0, -45), head=-88, far_arm=(85, 5)),
    key(32, lean=-88, near_foot=(0.12, 0, -62), near_arm=(76, 6)),
    events=[(2, "hurt"), (17, "fall")],
)

CLIMB = cycle(
    24,
    *alternating(12, [
        key(0, hips=(-0.14, -0.08), lean=5, bend=0, head=-9, twist=0.5, near_arm=(128, 22), far_arm=(28, 88), near_foot=(0.2, 0.06, 20), far_foot=(0.3, 0.56), gather=1),
        key(4, hips=(-0.12, -0.12), near_arm=(92, 52), far_arm=(52, 102), near_foot=(0.12, 0.26, 35), far_foot=(0.3, 0.39)),
        key(8, hips=(-0.1, -0.04), lean=8, head=-6, near_arm=(56, 76), far_arm=(112, 50), near_foot=(0.2, 0.58, 10), far_foot=(0.3, 0.22, 5)),
    ], opposite=()),
    events=[(0, "footstep"), (12, "footstep")],
)
WAVE = once(
    key(3, hips=(0, -0.06), bend=3, head=2, near_arm=(-12, 10)),
    key(8, hips=(0.03, 0), lean=2, bend=2, head=5, near_arm=(-100, -58, 12), far_arm=(6, 8)),
    key(12, near_arm=(-92, -12, 18), hips=(0.03, -0.035)),
    key(16, near_arm=(-102, -62, -18), hips=(0.03, 0), head=7),
    key(20, near_arm=(-92, -12, 18), hips=(0.03, -0.035)),
    key(24, near_arm=(-102, -62, -18), hips=(0.03, 0), head=6, lean=2),
    key(28, near_arm=(-88, -20, 15)),
    key(34, near_arm=(4, 4), hips=(0, -0.03)),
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
