"""A second scripted character, seen from the side, whose limbs are seldom clear of his body."""

from collections.abc import Callable
from functools import partial

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.core.pose import Points, Pose
from charactergan.core.skeleton import Skeleton
from samples.layered import layers_from
from samples.paper import SIDE, Paint, Paper
from samples.shapes import Axes, Limb, blob, heading, oval, tube, turned

_KEYPOINTS = {  # parent and layer
    "Head": ("Neck", 1),
    "Neck": ("", 1),
    "Hip": ("Neck", 1),
    "Cape": ("Neck", 0),
    **{
        f"{side}-{joint}": (parent if parent in ("Neck", "Hip") else f"{side}-{parent}", layer)
        for side, arm, leg in (("Left", 0, 0), ("Right", 2, 1))
        for joint, parent, layer in (
            ("Shoulder", "Neck", arm),
            ("Elbow", "Shoulder", arm),
            ("Hand", "Elbow", arm),
            ("Knee", "Hip", leg),
            ("Foot", "Knee", leg),
        )
    },
}
_NAMES = tuple(_KEYPOINTS)
SKELETON = Skeleton(
    _NAMES,
    tuple((k, _NAMES.index(parent)) for k, (parent, _) in enumerate(_KEYPOINTS.values()) if parent),
    tuple(layer for _, layer in _KEYPOINTS.values()),
    (("",),) * len(_NAMES),
)
STEEL, DARK_STEEL, COAT, GOLD, CLOTH = (
    Paint(colour, (30, 30, 50), (0.75, 0.75, 0.85))
    for colour in ((190, 200, 215), (150, 158, 178), (200, 50, 60), (240, 190, 60), (60, 80, 160))
)


def random_poses(count: int, seed: int, size: int) -> list[Pose]:
    random, poses = np.random.default_rng(seed), []
    for _ in range(count):
        lean, nod, billow = random.uniform((-6, -12, 8), (14, 12, 45))
        hip = np.array([262.0, 305])
        neck = hip + turned((0, -140), lean)
        points = [neck + turned((0, -48), nod), neck, hip, neck + turned((0, 190), billow)]
        for forwards in (10, -8):
            swing, bend, stride, fold = random.uniform((-50, 5, -25, 0), (65, 95, 42, 60))
            shoulder = neck + turned((forwards, 28), lean)
            elbow, knee = shoulder + turned((0, 68), -swing), hip + turned((0, 88), -stride)
            points += [shoulder, elbow, elbow + turned((0, 64), -swing - bend)]
            points += [knee, knee + turned((0, 80), fold - stride)]
        poses.append(Pose.of(SKELETON, np.array(points) * size / SIDE))
    return poses


def draw_layers(pose: Pose, size: int) -> tuple[ArtLayer, ...]:
    """Coarser than the parts (a whole limb) and finer (a plume, a visor, a shoulder plate)."""
    at = dict(zip(_NAMES, pose.points * SIDE / size, strict=True))
    head, chest = (Axes(at[a], heading(at[b], at[a]) + 90) for a, b in (("Head", "Neck"), ("Neck", "Hip")))
    cape = Axes(at["Neck"], heading(at["Neck"], at["Cape"]) - 90)
    near, far = ([at[f"{side}-{j}"] for j in ("Shoulder", "Elbow", "Hand")] for side in ("Right", "Left"))
    painters: dict[str, Callable[[Paper], None]] = {
        "cape": partial(_striped, CLOTH, cape, blob((0, -5), (30, 90), (42, 200), (-48, 200), (-32, 80))),
        "far arm": partial(_arm, DARK_STEEL, Limb(*far)),
        "far leg": partial(_leg, DARK_STEEL, Limb(at["Hip"], at["Left-Knee"], at["Left-Foot"])),
        "near leg": partial(_leg, STEEL, Limb(at["Hip"], at["Right-Knee"], at["Right-Foot"])),
        "coat": partial(
            _striped, COAT, chest, blob((0, -6), (50, 35), (48, 110), (56, 182), (-56, 182), (-46, 40))
        ),
        "plume": lambda paper: paper.piece(COAT, head(oval(-26, -48, 38, 15, -20)), depth=5),
        "helmet": lambda paper: paper.piece(STEEL, head(oval(0, 0, 44, 48)), depth=9),
        "visor": partial(_striped, GOLD, head, oval(22, 0, 30, 17)),
        "near arm": partial(_arm, STEEL, Limb(*near)),
        "plate": lambda paper: paper.piece(GOLD, Limb(*near).axes(0.06)(oval(0, 0, 26, 24)), depth=6),
    }
    return layers_from(painters, size)


def _striped(paint: Paint, axes: Axes, outline: Points, paper: Paper) -> None:
    with paper.part(paint, axes(outline), depth=8):
        for y in range(-12, 200, 26):
            paper.stroke((250, 240, 220), axes([(-60, y), (0, y + 14), (60, y)]), 3)


def _arm(paint: Paint, arm: Limb, paper: Paper) -> None:
    _armour(paint, arm, (18, 16, 13), paper)
    paper.piece(GOLD, arm.axes(1)(oval(6, 0, 20, 16)), depth=5)


def _leg(paint: Paint, leg: Limb, paper: Paper) -> None:
    _armour(paint, leg, (25, 20, 15), paper)
    paper.piece(paint, leg.axes(1)(oval(6, -14, 14, 32)), depth=5)


def _armour(paint: Paint, limb: Limb, radii: tuple[int, ...], paper: Paper) -> None:
    with paper.part(paint, *tube(limb.span(0, 1), radii), depth=6):
        for along in (0.2, 0.35, 0.65, 0.8):
            paper.stroke(paint.ink, limb.axes(along)([(0, -24), (0, 24)]), 1.5)
    paper.piece(GOLD, limb.axes(0.5)(oval(0, 0, 10, 10)), depth=3)
