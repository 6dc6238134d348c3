"""Characters of unlike rigs, brought onto our bones so that any one can take any other's poses."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from charactergan.core.joint_names import landmarks_by_name, side_and_word
from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.anatomy import BONES, PARENTS, among
from charactergan.motion.transfer.mesh import Indices, Mesh
from charactergan.motion.transfer.rigid import nearest_rotation
from pretraining.transfer.gltf import Skinned

LIMBS = {"shoulder": "upper_arm", "elbow": "forearm", "hip": "thigh", "knee": "shin", "foot": "foot"}
TRUNK = {
    **dict.fromkeys(("abdomen", "spine", "spine1"), "spine"),
    **dict.fromkeys(("torso", "chest", "spine2", "spine3"), "chest"),
    **dict.fromkeys(("neck", "neck1", "spine4"), "neck"),
    **dict.fromkeys(("head", "spine6"), "head"),
}
KNUCKLES = 0.3  # of the way from the wrist to the fingertips: a joint beyond that bends the fingers


@dataclass(frozen=True, eq=False)
class Example:
    mesh: Mesh
    weights: Floats  # [vertex, bone]
    joints: Floats  # [bone, 3]
    turns: dict[str, Floats]  # by clip, [frame, bone, 3, 3]: from the rest pose, in the world's axes
    travel: dict[str, Floats]  # by clip, [frame, 3]: of the hips, in hip heights

    @property
    def hip_height(self) -> float:
        return self.joints[0, 1] - self.mesh.vertices[:, 1].min()


def packs_in(folder: Path, names: list[str]) -> tuple[list[Path], list[Path]]:
    """The GLB files whose names start with one of `names`, and the others."""
    files = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".glb")
    for name in names or [""]:
        if not any(path.name.startswith(name) for path in files):
            raise CharacterGANError(f"{folder} has no file {name}*.glb.")
    named = [path for path in files if path.name.startswith(tuple(names))]
    return named, [path for path in files if path not in named]


def example_of(skinned: Skinned) -> Example:
    bones, mass = _bones_of(skinned), skinned.weights.sum(0) + 1e-6
    members = np.eye(len(BONES))[bones]
    above = np.array([-1 if parent is None else bones[parent] for parent in skinned.parents])
    joints, drivers = np.zeros((len(BONES), 3)), members * mass[:, None]
    thighs = among("thigh")[bones] & (above != bones)
    for bone, parent in enumerate(PARENTS):
        # Rigs differ on where the hips are, but not on where the legs begin.
        if (first := (bones == bone) & (above != bone) if bone else thighs).any():
            joints[bone] = skinned.heads[first].mean(0)
        else:  # the rig has no such bone
            joints[bone], drivers[:, bone] = joints[parent], drivers[:, parent]
    if not drivers[:, 0].any():
        raise CharacterGANError(f"{skinned.mesh.name}: no joint holds the hips.")
    hip_height = joints[0, 1] - skinned.mesh.vertices[:, 1].min()
    turns, travel = {}, {}
    for name, clip in skinned.clips.items():
        mean = np.einsum("jb,fjmn->fbmn", drivers / drivers.sum(0), clip[..., :3])
        turns[name] = nearest_rotation(torch.tensor(mean).float()).numpy()
        hips = np.einsum("fjmn,jn->fm", clip[:, thighs], np.insert(skinned.heads[thighs], 3, 1, axis=1))
        travel[name] = (hips / thighs.sum() - joints[0]) / hip_height
    return Example(skinned.mesh, skinned.weights @ members, joints, turns, travel)


def _bones_of(skinned: Skinned) -> Indices:
    """Our bone for each joint: by its name, or else by the joint that it hangs from."""
    known, named = landmarks_by_name(skinned.joints), {}
    for joint, name in enumerate(skinned.joints):
        side, word = side_and_word(name)
        if side and word in ("shoulder", "clavicle", "collar"):
            named[joint] = f"shoulder.{side[0].upper()}"
        if not side and word in TRUNK:
            named[joint] = TRUNK[word]
    for side in ("left", "right"):
        for role, bone in LIMBS.items():
            if (side, role) not in known:
                raise CharacterGANError(f"{skinned.mesh.name}: no joint is named like a {side} {role}.")
            named[known[side, role]] = f"{bone}.{side[0].upper()}"

    def bone_of(joint: int | None) -> str:
        if joint is None:
            return "hips"
        if joint in named:
            return named[joint]
        inherited = bone_of(skinned.parents[joint])
        return inherited if "twist" in skinned.joints[joint].lower() else inherited.replace("forearm", "hand")

    bones = np.array([BONES.index(bone_of(joint)) for joint in range(len(skinned.joints))])
    thumbs = np.array(["thumb" in name.lower() for name in skinned.joints])
    for letter in "LR":
        hand = bones == BONES.index(f"hand.{letter}")
        flesh = skinned.mesh.vertices[skinned.weights[:, hand].sum(1) > 0.5]
        if len(flesh):
            wrist = skinned.heads[hand][np.abs(skinned.heads[hand, 0]).argmin()]
            reach = (
                np.linalg.norm(skinned.heads - wrist, axis=1) / np.linalg.norm(flesh - wrist, axis=1).max()
            )
            bones[hand & ~thumbs & (reach > KNUCKLES)] = BONES.index(f"fingers.{letter}")
    return bones
