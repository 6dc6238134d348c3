"""A biped from the front. Arms and feet move outwards, and a lean is to the picture's right."""

from charactergan.motion.presets.gait import alternating
from charactergan.motion.presets.move import cycle, key, once, standing

SIDEWAYS = ("hips", "lean", "bend", "head")  # which change sides with the feet

# fmt: off
IDLE = cycle(
    48,
    key(0, hips=0, near_arm=0, far_arm=0, squash=0, head=0, wind=0),
    key(22, hips=(0, -0.025), squash=-0.02, wind=6),
    key(28, near_arm=(4, -5), far_arm=(4, -5), head=1),
)
WALK = cycle(
    24,
    *alternating(12, [
        key(0, hips=(0, -0.04), lean=0, head=-1, near_foot=0, far_foot=0, near_arm=(3, -3), far_arm=(3, -3), shorten=0, gather=0.5),
        key(2, hips=(-0.02, -0.06), near_foot=0, far_foot=0, squash=-0.015),
        key(7, hips=(-0.05, 0), lean=-1.5, head=0, near_foot=0, far_foot=(-0.02, 0.28), near_arm=(9, -36), far_arm=(8, 6), shorten=(0.16, 0.1), squash=0.01),
    ], SIDEWAYS),
    events=[(0, "footstep"), (12, "footstep")],
)
RUN = cycle(
    16,
    *alternating(8, [
        key(0, hips=(-0.02, -0.05), root=0, head=0, near_foot=0, far_foot=(0, 0.22), squash=0.01, gather=0.8, wind=30),
        key(2, hips=(-0.05, -0.14), lean=-2, near_foot=0, far_foot=(-0.02, 0.34), squash=-0.04),
        key(4, hips=(-0.03, 0), root=0, head=-2, near_foot=0, far_foot=(-0.02, 0.44), near_arm=(20, -115), far_arm=(32, -45), shorten=(0.18, 0.25), squash=0.03),
        key(6, root=(0, 0.035), near_foot=(0, 0.1), far_foot=(0, 0.18)),
    ], SIDEWAYS),
    events=[(0, "footstep"), (8, "footstep")],
)
JUMP = once(
    key(4, hips=(0, -0.3), near_arm=(14, -30), far_arm=(14, -30), squash=-0.09),
    key(5, hips=(0, -0.28), root=0),
    key(7, root=(0, 0.03), hips=0, near_arm=(60, 10), far_arm=(60, 10), near_foot=0, far_foot=0, squash=0.09),
    key(10, root=(0, 0.3), near_arm=(112, 25), far_arm=(112, 25), squash=0.04),
    key(14, root=(0, 0.42), near_arm=(95, 10), far_arm=(95, 10), near_foot=(0.1, 0.34, 12), far_foot=(0.1, 0.28, 12), squash=-0.02),
    key(18, root=(0, 0.27), near_arm=(100, 30), far_arm=(100, 30), near_foot=(0.04, 0.04), far_foot=(0.04, 0.04)),
    key(20, root=(0, 0.11)),
    key(21, root=0, hips=0, near_arm=(80, 30), far_arm=(80, 30), near_foot=0, far_foot=0, squash=0.05),
    key(23, hips=(0, -0.33), near_arm=(25, -5), far_arm=(25, -5), squash=-0.1),
    key(29, hips=0, near_arm=(0, -6), far_arm=(0, -6), squash=0.015),
    standing(32),
    events=[(7, "jump"), (21, "land")],
)
CROUCH = cycle(
    36,
    key(0, hips=(0, -0.38), near_arm=(24, -50), far_arm=(24, -50), near_foot=0.1, far_foot=0.1, squash=-0.06),
    key(18, hips=(0, -0.41), near_arm=(27, -56), far_arm=(27, -56), squash=-0.075),
)
ATTACK = once(
    key(4, hips=(-0.1, -0.06), lean=-5, bend=-6, head=-4, near_arm=(115, 45, 10), far_arm=(25, -50)),
    key(6, hips=(-0.12, -0.02), lean=-6, bend=-8, near_arm=(135, 50, 20), squash=0.04, aim=0.2),
    key(8, hips=(0.04, -0.14), lean=3, bend=3, near_arm=(40, 20, 10), shorten=(0.2, 0)),
    key(9, hips=(0.1, -0.2), lean=6, bend=7, head=3, near_arm=(-28, -12, -15), far_arm=(45, -10), shorten=0, squash=-0.05, aim=0.7),
    key(11, hips=(0.12, -0.22), lean=7, bend=9, head=8, near_arm=(-50, -28, -25), far_arm=(52, 0)),
    key(15, hips=(0.09, -0.17), lean=5, bend=6, near_arm=(-38, -22, -10), squash=-0.03),
    standing(21),
    key(6, shorten=0),
    events=[(9, "hit")],
)
HURT = once(
    key(1, lean=-5, bend=-5, head=4, near_arm=(35, 20), far_arm=(45, 20), squash=0.05),
    key(3, hips=(-0.1, -0.08), lean=-7, bend=-7, head=-15, near_arm=(52, 40), far_arm=(68, 45), squash=0),
    key(7, hips=(0.02, -0.18), lean=3, bend=3, head=6, near_arm=(10, -55), far_arm=(10, -55), squash=-0.06),
    standing(14),
    events=[(1, "hurt")],
)
DEATH = once(
    key(2, lean=-6, bend=-6, head=-14, near_arm=(50, 35), far_arm=(65, 40), squash=0.05),
    key(7, hips=(0.05, -0.24), lean=4, bend=6, head=14, near_arm=(4, -8), far_arm=(8, -8), squash=-0.05),
    key(10, hips=(-0.06, -0.24), lean=-5, near_foot=0, far_foot=0, fallen=0, squash=0),
    key(14, hips=(-0.5, -0.2), lean=-42, bend=3, head=-22, near_arm=(10, -20), far_arm=(75, 30), far_foot=(0, 0.18, -25), fallen=0.35),
    key(17, hips=(-0.85, -0.2), lean=-86, bend=0, head=-72, near_arm=(-75, 0), far_arm=(140, 20), near_foot=(-0.1, 0, 70), far_foot=(-0.1, 0.6, -80), fallen=1, root=0),
    key(20, root=(0, 0.03), lean=-81, head=-88, far_foot=(-0.15, 0.7, -90)),
    key(24, root=0, lean=-88, head=-84, far_arm=(80, -12), far_foot=(-0.08, 0.16, -70)),
    key(32, head=-88, far_arm=(74, -18)),
    events=[(2, "hurt"), (17, "fall")],
)
# fmt: on

MOVES = {
    "idle": IDLE,
    "walk": WALK,
    "run": RUN,
    "jump": JUMP,
    "crouch": CROUCH,
    "attack": ATTACK,
    "hurt": HURT,
    "death": DEATH,
}
