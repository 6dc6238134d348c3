"""Characters of each kind and of odd proportions, as one drawing's keypoints."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from charactergan.character.templates import TEMPLATES
from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.motion.presets.rigging import figure_of
from samples.draw_pip import SKELETON, drawn_poses


def drawn(points, *chains):
    names = list(points)
    bones = {(names.index(a), names.index(b)) for chain in chains for a, b in pairwise(chain.split())}
    layers = tuple(2 if "Right" in name else 0 if "Left" in name else 1 for name in names)
    skeleton = Skeleton(tuple(names), tuple(sorted(bones)), layers, (("",),) * len(names))
    return skeleton, Pose.of(skeleton, list(points.values()))


def biped(leg, width, toes=True, sword=False):
    points = {"Head": (0, 0), "Neck": (0, 35), "Chest": (0, 55), "Pelvis": (0, 95)}
    chains = ["Head Neck Chest Pelvis"]
    for side, x in (("Right", -width), ("Left", width)):
        limbs = {"Shoulder": (1.5 * x, 45), "Elbow": (1.6 * x, 70), "Hand": (1.6 * x + 3, 95)}
        limbs |= {"Hip": (x, 98), "Knee": (x + 1, 98 + leg / 2), "Foot": (x, 98 + leg)}
        limbs |= {"Toe": (x + 15, 104 + leg)} if toes else {}
        points |= {f"{side}-{joint}": point for joint, point in limbs.items()}
        names = [f"{side}-{joint}" for joint in limbs]
        chains += [" ".join(["Chest", *names[:3]]), " ".join(["Pelvis", *names[3:]])]
    if sword:
        points["Sword-Tip"] = (60, 100)
        chains.append("Right-Hand Sword-Tip")
    return drawn(points, *chains)


def template(name, width):
    return TEMPLATES[name].skeleton, TEMPLATES[name].pose_in(Canvas(left=0, top=0, width=width, height=250))


def renamed(character, name_of):
    skeleton, pose = character
    return replace(skeleton, keypoints=tuple(map(name_of, range(len(pose.points)), skeleton.keypoints))), pose


def figure(character, facing=None):
    return figure_of(*character, [], facing)


def points_of(performance):
    return np.array([pose.points for pose in performance.poses])


SLIME = {"Body": (60, 40), "Top": (60, 5), "Back": (20, 50), "Front": (100, 50), "Bottom": (60, 65)}
CHARACTERS = {
    "pip": (SKELETON, next(iter(drawn_poses().values()))),
    "stumps": biped(30, 14),
    "stilts": biped(190, 5),
    "no toes": biped(90, 8, toes=False),
    "swordsman": biped(90, 8, sword=True),
    "striding": template("biped_side", 130),
    "front": template("biped_front", 130),
    "quadruped": template("quadruped", 330),
    "bird": template("bird", 250),
    "slime": drawn(SLIME, "Top Body Bottom", "Back Body Front"),
}
