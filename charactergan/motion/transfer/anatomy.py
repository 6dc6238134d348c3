"""The bones that the 40 parts belong to. A character stands up along +Y, faces +Z, and has its left at +X."""

import numpy as np

# Each bone's parent and its number of parts. Parents come first. The names are Rigify's.
_TRUNK = {"hips": ("hips", 2), "spine": ("hips", 2), "chest": ("spine", 2), "neck": ("chest", 1)}
_LIMBS = {
    "shoulder": ("chest", 1),
    "upper_arm": ("shoulder", 2),
    "forearm": ("upper_arm", 2),
    "hand": ("forearm", 2),
    "fingers": ("hand", 2),
    "thigh": ("hips", 2),
    "shin": ("thigh", 2),
    "foot": ("shin", 2),
}
_TABLE = (_TRUNK | {"head": ("neck", 3)}) | {
    f"{bone}.{side}": (parent if parent in _TRUNK else f"{parent}.{side}", parts)
    for side in "LR"
    for bone, (parent, parts) in _LIMBS.items()
}

BONES = tuple(_TABLE)
PARENTS = tuple(BONES.index(parent) for parent, _ in _TABLE.values())  # the hips are their own
MIRRORED = tuple(BONES.index(bone.translate(str.maketrans("LR", "RL"))) for bone in BONES)
# As a recorded motion: the bones' heads, then the tails that show a nod and the tilt of a foot.
ENDS = tuple(map(BONES.index, ("head", "foot.L", "foot.R")))
JOINTS, JOINT_PARENTS = (*BONES, "head_End", "toe.L", "toe.R"), (None, *PARENTS[1:], *ENDS)
THIGHS = (BONES.index("thigh.L"), BONES.index("thigh.R"))
ARM = ("upper_arm", "forearm", "hand", "fingers")
LEG = ("thigh", "shin", "foot")

# [part, bone]: 1 where the part belongs to the bone
MEMBERSHIP = np.repeat(np.eye(len(BONES), dtype=np.float32), [parts for _, parts in _TABLE.values()], axis=0)
PARTS = len(MEMBERSHIP)

# [bone, bone]: 1 where the second is the first or lies on its way to the hips
LINEAGE = np.eye(len(BONES), dtype=np.float32)
for _bone, _parent in enumerate(PARENTS):
    LINEAGE[_bone] = np.maximum(LINEAGE[_bone], LINEAGE[_parent])


def among(*names: str) -> np.ndarray:
    """[bone]: true for these bones. A name without a side stands for both sides."""
    return np.array([bone in names or bone.partition(".")[0] in names for bone in BONES])
