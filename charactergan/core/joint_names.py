"""What the names of joints and keypoints mean, as CMU, ACCAD, Mixamo, Rigify, Unreal and Biped spell them."""

import re
from collections.abc import Sequence
from typing import Literal

from charactergan.core.names import folded

Side = Literal["left", "right", ""]
Landmarks = dict[tuple[Side, str], int]  # the joint that plays each role on each side

# A joint lies where its bone begins, so "forearm" is the elbow. The first spelling that a rig has wins:
# beside an "arm", "shoulder" is the collar bone.
SIDED = {
    "shoulder": ("upperarm", "uparm", "arm", "shldr", "humerus", "shoulder"),
    "elbow": ("elbow", "forearm", "lowerarm", "lowarm"),
    "hand": ("wrist", "hand"),
    "hip": ("upleg", "upperleg", "thigh", "femur", "hip"),
    "knee": ("knee", "shin", "calf", "lowerleg", "lowleg", "leg"),
    "foot": ("ankle", "foot"),
    "toe": ("toebase", "toe", "toes", "toe0", "ball"),
}
CENTRAL = {
    "head": ("spine6", "head"),
    "neck": ("neck", "neck1", "spine4"),
    "chest": ("chest", "spine2", "spine1", "torso", "body", "spine"),
    "pelvis": ("hips", "pelvis", "hip", "waist", "root", "spine"),
}
LIMBS = (("shoulder", "elbow", "hand"), ("hip", "knee", "foot", "toe"))
SIDES: dict[str, Side] = {
    "left": "left",
    "l": "left",
    "far": "left",
    "right": "right",
    "r": "right",
    "near": "right",
}
PREFIX = re.compile(r"^(.*[:|])?((def|org|mixamorig\d*|bip\d+|character\d+|cc_base)[-_ ]?)?", re.IGNORECASE)


def words_of(name: str) -> list[str]:
    """`mixamorig:LeftForeArm` is left, fore, arm."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", PREFIX.sub("", name))
    spaced = re.sub(r"^(left|right)", r"\1 ", folded(spaced))
    return [word.lstrip("0") or "0" for word in re.findall(r"[^\W\d_]+|\d+", spaced)]


def side_and_word(name: str) -> tuple[Side, str]:
    """`mixamorig:LeftForeArm` and `DEF-forearm.L` are both ("left", "forearm")."""
    words = words_of(name)
    side: Side = next((SIDES[word] for word in words if word in SIDES), "")
    return side, "".join(word for word in words if word not in SIDES)


def role_of(name: str) -> str | None:
    side, word = side_and_word(name)
    table = SIDED if side else CENTRAL
    return next((role for role, spellings in table.items() if word.rstrip("0123456789") in spellings), None)


def landmarks_by_name(joints: Sequence[str]) -> Landmarks:
    named: Landmarks = {}
    for index in sorted(range(len(joints)), key=lambda index: not joints[index].startswith("DEF-")):
        named.setdefault(side_and_word(joints[index]), index)
    found: Landmarks = {}
    sides: tuple[Side, ...] = ("left", "right", "")
    for side in sides:
        for role, spellings in (SIDED if side else CENTRAL).items():
            if spelling := next((spelling for spelling in spellings if (side, spelling) in named), None):
                found[side, role] = named[side, spelling]
    return found
