"""A plain doll whose true parts are known, and a blob."""

import cv2
import numpy as np

from charactergan.character.character import Character, Drawing
from charactergan.core.canvas import Canvas
from charactergan.core.plane import as_complex, as_pairs
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton

CANVAS = Canvas(0, 0, 200, 220)
JOINTS = {  # each with its parent, layer and place
    "Chest": (None, 1, 100 + 90j),
    "Neck": ("Chest", 1, 100 + 66j),
    "Head": ("Neck", 1, 100 + 42j),
    "Right-Shoulder": ("Chest", 2, 88 + 78j),
    "Right-Elbow": ("Right-Shoulder", 2, 80 + 106j),
    "Right-Hand": ("Right-Elbow", 2, 70 + 134j),
    "Left-Shoulder": ("Chest", 0, 110 + 78j),
    "Left-Elbow": ("Left-Shoulder", 0, 116 + 106j),
    "Left-Hand": ("Left-Elbow", 0, 134 + 130j),
    "Right-Hip": ("Chest", 2, 92 + 122j),
    "Right-Knee": ("Right-Hip", 2, 90 + 160j),
    "Right-Foot": ("Right-Knee", 2, 88 + 196j),
    "Left-Hip": ("Chest", 0, 108 + 122j),
    "Left-Knee": ("Left-Hip", 0, 111 + 160j),
    "Left-Foot": ("Left-Knee", 0, 114 + 196j),
}
NAMES = tuple(JOINTS)
DOLL = Skeleton(
    NAMES,
    tuple((NAMES.index(parent), k) for k, (parent, _, _) in enumerate(JOINTS.values()) if parent),
    tuple(layer for _, layer, _ in JOINTS.values()),
    (("",),) * len(NAMES),
)
REST = Pose.of(DOLL, as_pairs(np.array([place for _, _, place in JOINTS.values()])))
INK, COAT, SLEEVE, HOSE, SKIN, HAT = (
    (30, 20, 30),
    (60, 110, 200),
    (240, 200, 60),
    (60, 170, 90),
    (250, 200, 170),
    (200, 40, 40),
)


def turned(pose, **degrees):
    """With all that lies beyond each joint turned about it. `Right_Elbow` stands for Right-Elbow."""
    points, parents = as_complex(pose.points), [parent for parent, _, _ in JOINTS.values()]
    for name, angle in degrees.items():
        beyond = [name := name.replace("_", "-")]
        for child, parent in zip(NAMES, parents, strict=True):
            beyond += [child] * (parent in beyond)
        pivot, moved = points[NAMES.index(name)], np.isin(NAMES, beyond)
        points[moved] = pivot + (points[moved] - pivot) * np.exp(1j * np.radians(angle))
    return pose.with_points(as_pairs(points))


DRAWN = [
    REST,
    turned(REST, Right_Shoulder=70, Left_Shoulder=-70, Neck=4),
    turned(REST, Right_Shoulder=-40, Right_Elbow=-40, Right_Hip=-25, Left_Hip=25, Neck=-5),
    turned(REST, Left_Shoulder=-30, Right_Hip=25, Right_Knee=30, Left_Hip=-30),
    turned(REST, Chest=8, Right_Shoulder=30, Left_Elbow=-60, Left_Knee=40),
]
FAR = turned(REST, Right_Shoulder=130, Left_Shoulder=-100, Right_Hip=-60, Right_Knee=80, Neck=20)


def paint(pose, hat=False, badge=False, cape=False):
    """The near leg is labelled in front, but passes under the coat. At rest, the arm hides the badge."""
    at, large = dict(zip(NAMES, as_complex(pose.points), strict=True)), np.zeros((880, 800, 4), np.uint8)

    def shape(colour, spots, radius, filled=False):
        line = (as_pairs(np.array(spots)) * 4).round().astype(np.int32)
        for shade, width in ((INK, radius + 1.5), (colour, radius)):
            cv2.polylines(large, [line], filled, (*shade, 255), round(8 * width))
        if filled:
            cv2.fillPoly(large, [line], (*colour, 255))

    def limb(colour, side, *joints):
        shape(colour, [at[f"{side}-{joint}"] for joint in joints], 5)

    up = (at["Neck"] - at["Chest"]) / 24
    if cape:
        shape(
            HAT, [at["Chest"] + 1j * up * spot for spot in (-10 - 20j, -20j, -20 + 80j, -56 + 72j)], 2, True
        )
    limb(HOSE, "Left", "Hip", "Knee", "Foot")
    limb(SLEEVE, "Left", "Shoulder", "Elbow", "Hand")
    limb(HOSE, "Right", "Hip", "Knee", "Foot")
    shape(
        COAT, [at["Chest"] + 1j * up * spot for spot in (-12 - 20j, 12 - 20j, 22 + 48j, -22 + 48j)], 3, True
    )
    if badge:
        shape(HAT, [at["Chest"] + 1j * up * (-14 + 4j)] * 2, 3)
    up = (at["Head"] - at["Neck"]) / 24
    shape(SKIN, [at["Head"]] * 2, 23)
    shape(INK, [at["Head"] + 1j * up * (12 - 4j)] * 2, 2)
    if hat:
        shape(HAT, [at["Head"] + 1j * up * spot for spot in (-26 - 22j, 26 - 22j)], 5)
    limb(SLEEVE, "Right", "Shoulder", "Elbow", "Hand")
    small = cv2.resize(cv2.cvtColor(large, cv2.COLOR_RGBA2mRGBA), (200, 220), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(small, cv2.COLOR_mRGBA2RGBA)


def doll(*poses, click_error=0, **options):
    """The first drawing's clicks are exact."""
    random = np.random.default_rng(0)
    drawings = (
        Drawing(
            f"{n}.png",
            paint(pose, **options),
            pose.with_points(random.normal(pose.points, click_error * bool(n))),
        )
        for n, pose in enumerate(poses)
    )
    return Character(DOLL, tuple(drawings))


def share_of(colour, pixels):
    solid = pixels[pixels[..., 3] > 200]
    return np.mean(np.abs(solid[:, :3].astype(int) - colour).max(1) < 30)


def pieces(pixels):
    return cv2.connectedComponents((pixels[..., 3] > 127).astype(np.uint8))[0] - 1
