"""Skeletons to start from. Needs only numpy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.pose import Points, Pose
from charactergan.core.skeleton import Skeleton

FAR, MIDDLE, NEAR = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Template:
    title: str
    skeleton: Skeleton  # the keypoints are in a good order for labelling, one limb after another
    points: Points  # a default pose, in fractions of the box around the figure

    def pose_in(self, box: Canvas) -> Pose:
        return Pose.of(self.skeleton, self.points * (box.width, box.height) + (box.left, box.top))

    def facing_left(self) -> Skeleton:
        """Of a figure that is seen from its left side."""
        return replace(self.skeleton, layers=tuple(NEAR - layer for layer in self.skeleton.layers))


@dataclass(frozen=True)
class Chain:
    """Keypoints joined one to the next, the first to `root`."""

    root: str | None
    layer: int
    points: dict[str, tuple[int, int]]  # in hundredths of the box


def _limb(root: str, layer: int, side: str, joints: str, *points: tuple[int, int]) -> Chain:
    return Chain(root, layer, dict(zip((f"{side}-{joint}" for joint in joints.split()), points, strict=True)))


def _template(title: str, chains: Sequence[Chain]) -> Template:
    names = [name for chain in chains for name in chain.points]
    bones = [
        (names.index(start), names.index(end))
        for chain in chains
        for start, end in zip([chain.root, *chain.points], chain.points, strict=False)
        if start
    ]
    layers = tuple(chain.layer for chain in chains for _ in chain.points)
    skeleton = Skeleton(tuple(names), tuple(sorted(bones)), layers, (("",),) * len(names))
    return Template(title, skeleton, np.array([p for chain in chains for p in chain.points.values()]) / 100)


# Left and right are the character's own. Those seen from the side face right, so their right is near.
ARM, LEG = "Shoulder Elbow Hand", "Hip Knee Foot"
FRONT_LEG, HIND_LEG = "Shoulder Front-Knee Front-Foot", "Hip Hock Hind-Foot"
TEMPLATES = {
    "biped_side": _template(
        "Biped, from the side",
        [
            Chain(None, MIDDLE, {"Head": (52, 9), "Neck": (50, 20), "Torso": (50, 38)}),
            _limb("Torso", NEAR, "Right", ARM, (45, 25), (28, 38), (14, 51)),
            _limb("Torso", FAR, "Left", ARM, (55, 25), (68, 39), (90, 46)),
            _limb("Torso", NEAR, "Right", f"{LEG} Toe", (47, 52), (66, 72), (72, 94), (90, 97)),
            _limb("Torso", FAR, "Left", f"{LEG} Toe", (53, 52), (38, 73), (16, 91), (30, 98)),
        ],
    ),
    "biped_front": _template(
        "Biped, from the front",
        [
            Chain(None, MIDDLE, {"Head": (50, 9), "Neck": (50, 20), "Torso": (50, 38)}),
            _limb("Torso", NEAR, "Right", ARM, (34, 24), (19, 38), (7, 52)),
            _limb("Torso", NEAR, "Left", ARM, (66, 24), (81, 38), (93, 52)),
            _limb("Torso", FAR, "Right", LEG, (41, 52), (37, 74), (34, 96)),
            _limb("Torso", FAR, "Left", LEG, (59, 52), (63, 74), (66, 96)),
        ],
    ),
    "quadruped": _template(
        "Quadruped",
        [
            Chain(None, MIDDLE, {"Muzzle": (97, 22), "Head": (85, 11), "Neck": (76, 25), "Chest": (66, 42)}),
            Chain(
                "Chest",
                MIDDLE,
                {"Spine": (48, 42), "Pelvis": (29, 40), "Tail": (14, 38), "Tail-Tip": (3, 55)},
            ),
            _limb("Chest", NEAR, "Right", FRONT_LEG, (65, 54), (70, 75), (73, 97)),
            _limb("Chest", FAR, "Left", FRONT_LEG, (69, 52), (62, 75), (57, 96)),
            _limb("Pelvis", NEAR, "Right", HIND_LEG, (27, 53), (19, 75), (17, 97)),
            _limb("Pelvis", FAR, "Left", HIND_LEG, (32, 52), (31, 75), (37, 96)),
        ],
    ),
    "bird": _template(
        "Bird",
        [
            Chain(None, MIDDLE, {"Beak": (97, 33), "Head": (82, 30), "Neck": (72, 42), "Body": (54, 56)}),
            Chain("Body", MIDDLE, {"Tail": (28, 62), "Tail-Tip": (4, 66)}),
            _limb("Body", NEAR, "Right", "Shoulder Wrist Wing-Tip", (54, 46), (42, 24), (15, 12)),
            _limb("Body", FAR, "Left", "Shoulder Wrist Wing-Tip", (61, 43), (60, 19), (45, 3)),
            _limb("Body", NEAR, "Right", "Hip Ankle Foot", (48, 70), (42, 83), (48, 97)),
            _limb("Body", FAR, "Left", "Hip Ankle Foot", (57, 70), (55, 83), (63, 96)),
        ],
    ),
    "soft_body": _template(
        "Soft body",
        [
            Chain(None, MIDDLE, {"Body": (50, 58), "Top": (50, 6)}),
            Chain("Body", MIDDLE, {"Back": (5, 66)}),
            Chain("Body", MIDDLE, {"Front": (95, 66)}),
            Chain("Body", MIDDLE, {"Bottom": (50, 96)}),
        ],
    ),
}
