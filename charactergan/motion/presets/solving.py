"""From a move's channels to where a figure's keypoints are."""

from dataclasses import dataclass

import numpy as np

from charactergan.core.plane import Complex, Floats, unit, wrapped
from charactergan.motion.presets.figure import Arm, Figure, Leg
from charactergan.motion.presets.move import Channels
from charactergan.motion.presets.reaching import reaching

BEARING = 0.12  # of a leg: a foot that is lower than this pulls the body down to where it can reach
SPLAY, CROOK = np.radians(22), np.radians(25)  # the most that a hanging arm keeps of how it is drawn
OVERHANG = 0.3  # of a foot: how far its art is taken to reach beyond the toe, and behind the ankle
HAIR = 1.2  # a head reaches further back from its keypoint than down
FAR_TWIST = 0.2  # of the near shoulder's way: if both came to the middle, the chest would have no width
SWERVE = 4  # the ground pushes a bone at most this many times further to the side than it points
FRONT_FOLD = 0.12  # of the folding of a knee that points at the viewer


@dataclass(frozen=True, eq=False)
class Solved:
    points: Complex  # [frame, keypoint]
    turns: dict[int, Floats]  # [frame] of hands, feet and heads beyond following their bones; anticlockwise
    squash: Floats  # [frame, (width, height)]; the points are squashed already


def solve(figure: Figure, channels: Channels) -> Solved:
    """Planted feet are exactly where the channels put them; the body gives way."""
    stretch = 1 + channels["squash"][:, 0]
    squash = np.stack([stretch**-0.65, stretch], axis=1)
    centre = complex(figure.standing.real, figure.ground)
    solver = _Solver(figure, channels)
    if figure.kind == "soft_body":
        solver.shear()
    else:
        solver.pose(solver.ankles(centre, squash))
    root = channels["root"] @ (1, 1j) * figure.height
    return Solved(scaled_about(solver.points, centre, squash) + root[:, None], solver.turns, squash)


def scaled_about(points: Complex, centre: complex, factors: Floats) -> Complex:
    return centre + (points - centre).real * factors[:, :1] + 1j * (points - centre).imag * factors[:, 1:]


def arm_angles(figure: Figure, arm: Arm, raised: Floats, gather: Floats) -> tuple[Floats, Floats]:
    """The upper arm's angle for its channel's, and what the elbow adds to its own.

    A hanging arm keeps some of how it is drawn. A raised one is the same on every character.
    """
    if figure.kind == "bird":
        return raised, 0 * raised
    bones = np.diff(figure.points[list(arm.chain)])
    splay = np.clip(arm.sign * np.angle(bones[0] * 1j), -SPLAY, SPLAY)
    crook = np.clip(arm.sign * np.angle(bones[-1] / bones[0]), -CROOK / 2, CROOK)
    # On broad shoulders, a walk's full swing would bring both hands together in front of the legs.
    breadth = abs((figure.points[arm.chain[0]] - figure.shoulders).real) / np.abs(bones).sum()
    share = (1 - np.abs(wrapped(raised)) / (np.pi / 2)).clip(0) * (1 - 0.6 * gather)
    return raised * (1 - gather * np.clip(breadth - 0.2, 0, 0.4)) + splay * share, crook * share


def rolled(leg: Leg, heel: Floats) -> Complex:
    """How far the ankle moves as the foot rolls: over the toe with the heel up, else over the heel."""
    over_toe = leg.sole * (1 - np.exp(-1j * leg.sign * heel.clip(0)))
    overhang = OVERHANG * abs(leg.sole) * np.abs(np.sin(heel.clip(-np.pi / 2, np.pi / 2)))
    return over_toe.real + 1j * (over_toe.imag.clip(0) + overhang)


class _Solver:
    def __init__(self, figure: Figure, channels: Channels) -> None:
        self.figure, self.channels = figure, channels
        self.points = np.tile(figure.points, (len(channels["root"]), 1))
        self.turns: dict[int, Floats] = {}

    def number(self, name: str) -> Floats:
        return self.channels[name][:, 0]

    def angle(self, name: str, index: int = 0) -> Floats:
        return np.radians(self.channels[name][:, index])

    def bone(self, keypoint: int) -> Complex:
        return self.points[:, keypoint] - self.points[:, self.figure.parents[keypoint]]

    def turn(self, keypoint: int, by: Complex) -> None:
        """Turn the bone that ends in the keypoint, and all that hangs on it."""
        below, pivot = self.figure.below(keypoint), self.points[:, self.figure.parents[keypoint], None]
        self.points[:, below] = pivot + (self.points[:, below] - pivot) * by[:, None]

    def place(self, keypoint: int, bone: Complex) -> None:
        self.turn(keypoint, unit(bone) / unit(self.bone(keypoint)))
        self.points[:, self.figure.below(keypoint)] += (bone - self.bone(keypoint))[:, None]

    def turn_end(self, keypoint: int, by: Floats) -> None:
        """Turn what lies beyond the keypoint: other keypoints if it has them, or else its own art."""
        for child in self.figure.children(keypoint):
            self.turn(child, np.exp(1j * by))
        if self.figure.skeleton.is_end(keypoint):
            self.turns[keypoint] = self.turns.get(keypoint, 0) + by

    def turned(self, keypoint: int) -> Floats:
        return self.figure.turned(self.points, keypoint)

    def shear(self) -> None:
        heights = self.figure.points.imag - self.figure.ground
        self.points += np.tan(self.angle("lean").clip(-1, 1))[:, None] * heights

    def ankles(self, centre: complex, squash: Floats) -> Complex:
        """[frame, leg], such that the feet are in place once they are squashed."""
        figure = self.figure
        ankles = np.zeros((len(self.points), len(figure.legs)), np.complex128)
        for index, leg in enumerate(figure.legs):
            forward, up, _ = self.channels[leg.channel].T
            step = forward * leg.sign * figure.step + 1j * up * figure.lift(self.number("gather"))
            home = leg.home + self.number("gather") * (leg.gathered - leg.home)
            tip = scaled_about((home + step + leg.to_tip)[:, None], centre, 1 / squash)[:, 0]
            ankles[:, index] = tip - leg.to_tip + rolled(leg, self.angle(leg.channel, 2))
        return ankles

    def pose(self, ankles: Complex) -> None:
        figure = self.figure
        self.trunk(ankles)
        self.head()
        for index, arm in enumerate(figure.arms):
            self.arm(arm, 1 - self.channels["shorten"][:, index % 2])
        for leg, ankle in zip(figure.legs, ankles.T, strict=True):
            self.leg(leg, ankle)
        for keypoint in figure.trailing:
            self.stream(keypoint)
        for keypoint in figure.trailing:
            self.keep_above(keypoint, figure.ground)

    def trunk(self, ankles: Complex) -> None:
        figure = self.figure
        for keypoint, share in figure.spine.items():
            before = figure.spine.get(figure.parents[keypoint] or 0, 0)
            self.turn(keypoint, np.exp(-1j * self.angle("bend") * (share - before)))
        for arm, way in zip(figure.arms, (1, -FAR_TWIST), strict=False):
            if len(figure.skeleton.neighbours(arm.chain[0])) == 2:
                across = max(np.sign(way) * (figure.shoulders - figure.points[arm.chain[0]]).real, 0)
                self.points[:, figure.below(arm.chain[0])] += (way * across * self.number("twist"))[:, None]

        for leg in figure.legs:  # a three-quarter view turns more to the side as it walks
            self.points[:, figure.below(leg.chain[0])] += (leg.tuck * self.number("gather"))[:, None]

        hind, fore = figure.hind, figure.fore
        hips = figure.standing + self.channels["hips"] @ (figure.step, 1j * figure.leg_length)
        hips -= 1j * self.number("gather") * figure.unevenness
        hips += 1j * self.number("fallen") * (figure.lying - hips.imag)
        self.points -= self.points[:, hind].mean(axis=1, keepdims=True)
        self.points = self.points * np.exp(-1j * self.angle("lean"))[:, None] + hips[:, None]
        if not fore:
            self.points -= 1j * self.shortfall(ankles, "")[:, None]
            return
        chest = figure.shoulders.imag + self.number("chest") * figure.leg_length
        chest += self.number("fallen") * (figure.ground + 0.8 * figure.girth - chest)
        chest -= np.sin(self.angle("lean")) * abs(figure.shoulders - figure.hips)
        for _ in range(3):  # tilting the back moves the shoulders a little along it
            self.points -= 1j * self.shortfall(ankles, "_foot")[:, None]
            pivot = self.points[:, hind].mean(axis=1, keepdims=True)
            back = self.points[:, fore].mean(axis=1) - pivot[:, 0]
            slope = np.arcsin(((chest - pivot[:, 0].imag) / np.abs(back).clip(1)).clip(-0.95, 0.95))
            self.points = pivot + (self.points - pivot) * (np.exp(1j * slope) / unit(back))[:, None]
            chest = chest - self.shortfall(ankles, "forefoot")
        self.points -= 1j * self.shortfall(ankles, "")[:, None]

    def shortfall(self, ankles: Complex, ending: str) -> Floats:
        """How far the body must sink for those legs to reach the ground."""
        sinks = [np.zeros(len(ankles))]
        for leg, ankle in zip(self.figure.legs, ankles.T, strict=True):
            if leg.channel.endswith(ending):
                length = np.abs(np.diff(self.figure.points[list(leg.chain)])).sum()
                way = self.points[:, leg.chain[0]] - ankle
                bearing = (1 - self.channels[leg.channel][:, 1] / BEARING).clip(0, 1)
                sinks.append(bearing * (way.imag - np.sqrt((length**2 - way.real**2).clip(0))))
        return np.max(sinks, axis=0) * (1 - self.number("fallen"))

    def head(self) -> None:
        figure = self.figure
        if not figure.neck:
            return
        first, head, wanted = figure.neck[0], figure.neck[-1], -self.angle("head")
        neck = figure.neck_bones
        for place, keypoint in enumerate(neck):  # each bone takes a share
            self.turn(keypoint, np.exp(1j * wrapped(wanted - self.turned(keypoint)) / (len(neck) - place)))
        self.turn_end(head, wrapped(wanted - self.turned(head)) - self.angle("nod"))
        if figure.upright:  # a big head props up the trunk of a character that lies down
            pivot = self.points[:, figure.hind].mean(axis=1, keepdims=True)
            lift = _lifting(
                self.points[:, head] - pivot[:, 0],
                figure.ground + HAIR * figure.head_radius - pivot[:, 0].imag,
            )
            self.points = pivot + (self.points - pivot) * lift[:, None]
        else:
            pivot = self.points[:, figure.parents[first] or 0]
            self.turn(
                first, _lifting(self.points[:, head] - pivot, figure.ground + figure.head_radius - pivot.imag)
            )
        for keypoint in figure.below(head)[1:]:
            self.keep_above(keypoint, figure.ground + 0.3 * figure.head_radius)

    def arm(self, arm: Arm, share: Floats) -> None:
        figure = self.figure
        raised, elbow, wrist = (self.angle(arm.channel, index) for index in range(3))
        raised, crook = arm_angles(figure, arm, raised, self.number("gather"))
        lengths = np.abs(np.diff(figure.points[list(arm.chain)]))
        bends = [0, 1, *[1.5] * len(lengths)] if len(lengths) > 1 else [0.5]
        for keypoint, length, bend in zip(arm.chain[1:], lengths, bends, strict=False):
            angle = raised + bend * (elbow + crook)
            self.place(keypoint, -1j * length * share * np.exp(1j * arm.sign * angle))
            self.keep_above(keypoint, figure.ground + 0.4 * figure.girth)
        self.turn_end(arm.chain[-1], arm.sign * wrist)
        if arm.held is not None:
            grip = np.angle(self.bone(arm.held) / unit(self.bone(arm.chain[-1])))
            aim = self.number("aim") * (arm.channel == "near_arm")
            self.turn(arm.held, np.exp(-1j * aim * grip))
            self.keep_above(arm.held, figure.ground)

    def leg(self, leg: Leg, ankle: Complex) -> None:
        figure = self.figure
        fold = np.full(len(ankle), FRONT_FOLD if figure.kind == "biped_front" else 1)
        drawn = np.diff(figure.points[list(leg.chain)])
        bones = reaching(drawn, leg.bends, ankle - self.points[:, leg.chain[0]], fold)
        for keypoint, bone in zip(leg.chain[1:], bones.T, strict=True):
            self.place(keypoint, bone)
            self.keep_above(keypoint, min(figure.ground, leg.home.imag) - 1e-3)  # a knee that points down
        heel = -leg.sign * self.angle(leg.channel, 2)
        if leg.toe is None:
            self.turn_end(leg.chain[-1], wrapped(heel - self.turned(leg.chain[-1])))
        else:
            self.turn_end(leg.chain[-1], np.angle(leg.sole * np.exp(1j * heel) / unit(self.bone(leg.toe))))

    def stream(self, keypoint: int) -> None:
        """Towards straight back, by the wind's angle at most."""
        if self.figure.parents[keypoint] is not None:
            wind = self.angle("wind") / 2
            self.turn(
                keypoint,
                np.exp(
                    1j
                    * np.angle(-self.bone(keypoint).conj()).clip(-np.abs(wind), np.abs(wind))
                    * np.sign(wind)
                ),
            )

    def keep_above(self, keypoint: int, floor: float) -> None:
        """Never higher than it is drawn, or a hem that touches the ground would be lifted."""
        if (parent := self.figure.parents[keypoint]) is not None:
            floor = min(floor, self.figure.points[keypoint].imag)
            bone = self.bone(keypoint)
            lifted = bone * _lifting(bone, floor - self.points[:, parent].imag)
            # Pointing straight down it is foreshortened, or it would jump from one side to the other.
            sideways = np.copysign(np.minimum(np.abs(lifted.real), SWERVE * np.abs(bone.real)), bone.real)
            self.place(keypoint, sideways + 1j * lifted.imag)


def _lifting(bones: Complex, heights: Floats) -> Complex:
    """The least turn after which each bone rises by that height at least, or is level."""
    sines = (heights / np.abs(bones).clip(1e-9)).clip(-1, 0.7)
    lifted = np.where(bones.real < 0, -1, 1) * np.sqrt(1 - sines**2) + 1j * sines
    return np.where(unit(bones).imag < sines, lifted / unit(bones), 1)
