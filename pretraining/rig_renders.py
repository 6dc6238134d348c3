"""Rigged 3D bipeds drawn as 2D characters, with other proportions, colours and shading each time."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from charactergan.core.alpha import Premultiplied
from charactergan.core.plane import Complex, Floats, Indices
from charactergan.motion.transfer.mesh import crossed, normalised
from charactergan.puppet.raster import fragments_of
from pretraining.transfer.gltf import Skinned, read_glb
from pretraining.truth import TRUNK, TrueDrawing

SUPERSAMPLING = 2
NOTHING = np.float32(-1e6)  # the nearness of the background
SIDES = {"Right": ".R", "Left": ".L"}
# Each part is a joint with all that hangs from it.
PARTS = {
    TRUNK: "Body",
    "Head": "Head",
    **{f"{side}-Elbow": f"UpperArm{end}" for side, end in SIDES.items()},
    **{f"{side}-Knee": f"UpperLeg{end}" for side, end in SIDES.items()},
}
LIMB_JOINTS = {"Shoulder": "UpperArm", "Elbow": "LowerArm", "Hip": "UpperLeg", "Knee": "LowerLeg"}
OFF_THEIR_FEET = ("Death", "Roll", "Sitting")


@dataclass(frozen=True, eq=False)
class Rig:
    """In the bind pose it is a T, with Y up and its face towards +Z."""

    skinned: Skinned
    parents: dict[int, int | None]  # parents first, and each foot on its shin
    joint_parts: Indices
    triangle_parts: Indices
    keypoints: dict[str, tuple[int, Floats]]  # the joint that carries it, and its place in the bind pose


def rig_drawing(
    meshes: Path, seed: int, size: float, standing: bool | None = None, rig_name: str | None = None
) -> TrueDrawing:
    """One of the folder's GLB files, or the one of that name. `size` is the root of the figure's area."""
    random = np.random.default_rng(seed)
    files = sorted(meshes.glob(f"{rig_name or '*'}.glb"))
    rig = read_rig(files[random.integers(len(files))])
    yaw = random.choice([random.uniform(-8, 12), random.uniform(30, 65), random.uniform(70, 92)])
    view = Rotation.from_euler("yx", [yaw, random.uniform(-3, 12)], degrees=True).as_matrix()
    motions = view @ _motions(rig, random, random.random() < 0.5 if standing is None else standing)
    mesh = rig.skinned.mesh
    blended = (rig.skinned.weights @ motions.reshape(-1, 12).astype(np.float32)).reshape(-1, 3, 4)
    vertices = np.einsum("vij,vj->vi", blended[..., :3], mesh.vertices) + blended[..., 3]

    spots = vertices[:, 0] - 1j * vertices[:, 1]
    corner = complex(spots.real.min(), spots.imag.min())
    spots -= corner
    scale, margin = size / np.sqrt(_area(spots[mesh.triangles])), (0.06 * size + 2) * (1 + 1j)
    spots = spots * scale + margin
    points = {
        name: complex(motions[joint, :2] @ (*place, 1) @ (1, -1j) - corner) * scale + margin
        for name, (joint, place) in rig.keypoints.items()
    }
    shape = (int(spots.imag.max() + margin.imag), int(spots.real.max() + margin.real))
    parts, owners, picture = _rendered(rig, spots, vertices * scale, shape, size, random)
    return TrueDrawing("biped_front" if yaw < 20 else "biped_side", points, parts, owners, picture)


@cache
def read_rig(path: Path) -> Rig:
    skinned = read_glb(path)
    joint, above = skinned.joints.index, list(skinned.parents)
    for end in SIDES.values():
        above[joint(f"Foot{end}")] = joint(f"LowerLeg{end}")

    def ancestry(index: int | None) -> list[int]:
        return [] if index is None else [index, *ancestry(above[index])]

    def carried_by(name: str) -> Floats:
        below = [joint(name) in ancestry(index) for index in range(len(above))]
        return skinned.mesh.vertices[skinned.weights[:, below].sum(1) > 0.5]

    roots = [joint(name) for name in PARTS.values()]
    joint_parts = np.array(
        [next((roots.index(k) for k in ancestry(index) if k in roots), 0) for index in range(len(above))]
    )
    shares = (skinned.weights @ np.eye(len(PARTS))[joint_parts])[skinned.mesh.triangles].sum(1)
    heads = dict(zip(skinned.joints, skinned.heads, strict=True))
    girdles = [heads[f"Upper{limb}{end}"] for limb in ("Arm", "Leg") for end in SIDES.values()]
    skull = skinned.mesh.vertices[skinned.mesh.triangles[shares.argmax(1) == list(PARTS).index("Head")]]
    keypoints = {
        "Head": (joint("Head"), np.average(skull.mean(1), 0, np.linalg.norm(crossed(skull), axis=1))),
        "Neck": (joint("Neck"), (heads["Neck"] + heads["Head"]) / 2),
        "Torso": (joint("Torso"), np.mean(girdles, axis=0)),
    }
    for side, end in SIDES.items():
        keypoints |= {f"{side}-{k}": (joint(j + end), heads[j + end]) for k, j in LIMB_JOINTS.items()}
        forearm, shin = carried_by(f"LowerArm{end}"), carried_by(f"LowerLeg{end}")
        fingertip = forearm[np.abs(forearm[:, 0]).argmax()]
        hand = heads[f"LowerArm{end}"] + 0.7 * (fingertip - heads[f"LowerArm{end}"]) * (1, 0, 0)
        sole = shin[shin[:, 1] < shin[:, 1].min() + 0.2 * np.ptp(shin[:, 1])]
        toe = np.array([*sole.mean(0)[:2], np.quantile(sole[:, 2], 0.9)])
        keypoints[f"{side}-Hand"] = (joint(f"LowerArm{end}"), hand)
        foot = joint(f"Foot{end}" if len(carried_by(f"Foot{end}")) else f"LowerLeg{end}")
        keypoints[f"{side}-Foot"] = (foot, (heads[f"Foot{end}"] + sole.mean(0)) / 2)
        keypoints[f"{side}-Toe"] = (foot, toe)
    parents = {index: above[index] for index in sorted(range(len(above)), key=lambda k: len(ancestry(k)))}
    return Rig(skinned, parents, joint_parts, shares.argmax(1), keypoints)


def _motions(rig: Rig, random: np.random.Generator, standing: bool) -> Floats:
    """[joint, 3, 4]: a frame of a clip, with the parts stretched and the limbs swung a little further."""
    skinned = rig.skinned
    wanted = ("Idle", "Walk", "Yes") if standing else ""
    clips = [c for n, c in skinned.clips.items() if n.startswith(wanted) and not n.startswith(OFF_THEIR_FEET)]
    clip = clips[random.integers(len(clips))]
    frame = clip[random.integers(len(clip))].astype(float)
    if standing and random.random() < 0.5:  # the bind pose, with the arms let down
        frame = np.tile(np.eye(3, 4), (len(frame), 1, 1))
        for end, sign in zip(SIDES.values(), np.array([1, -1]) * random.uniform(30, 85), strict=True):
            shoulder = skinned.joints.index(f"UpperArm{end}")
            turn, pivot = Rotation.from_euler("z", sign, degrees=True).as_matrix(), skinned.heads[shoulder]
            frame[rig.joint_parts == rig.joint_parts[shoulder]] = np.c_[turn, pivot - turn @ pivot]

    head, girth, trunk, arm, leg, limb = np.exp(random.normal(0, (0.3, 0.17, 0.17, 0.17, 0.27, 0.25)))
    arms, legs = (arm, limb, limb), (limb, leg, limb)
    stretches = np.array([(girth, trunk, girth), (head,) * 3, arms, arms, legs, legs])[rig.joint_parts]
    places = np.einsum("jab,jb->ja", frame[..., :3], skinned.heads) + frame[..., 3]
    swings, motions = np.tile(np.eye(3), (len(frame), 1, 1)), np.empty_like(frame)
    for index, parent in rig.parents.items():
        place = places[index]
        if parent is not None:
            unposed = np.linalg.solve(frame[parent, :, :3], place - frame[parent, :, 3])
            place, swings[index] = motions[parent] @ (*unposed, 1), swings[parent]
        if spread := {"UpperArm": 0.25, "LowerArm": 0.25, "UpperLeg": 0.12}.get(skinned.joints[index][:-2]):
            swings[index] = Rotation.from_rotvec(random.normal(0, spread, 3)).as_matrix() @ swings[index]
        linear = swings[index] @ frame[index, :, :3] * stretches[index]
        motions[index] = np.c_[linear, place - linear @ skinned.heads[index]]
    return motions


def _area(corners: Complex) -> float:
    side = 96
    scale = side / max(corners.real.max(), corners.imag.max())
    rows, columns, _ = fragments_of(corners * scale, corners, side, side).places()
    return float(np.count_nonzero(np.bincount(rows * side + columns)) / scale**2)


def _paint(rig: Rig, vertices: Floats, random: np.random.Generator) -> Floats:
    """[triangle, 3]: recoloured, and flat, toon shaded or lit."""
    triangles = rig.skinned.mesh.triangles
    colours = rig.skinned.colours[triangles[:, 0]]
    if random.random() < 0.7:  # colours that were alike stay alike
        waves = colours @ random.normal(0, 3, (3, 3)) + random.uniform(0, 7, 3)
        colours = colours + random.uniform(0.3, 1) * (0.52 + 0.4 * np.sin(waves) - colours)
    light = normalised(crossed(vertices[triangles])) @ normalised(random.normal((0, 0.7, 0.8), 0.4))
    shade = [np.ones_like(light), np.where(light > 0.3, 1, 0.75), 0.75 + 0.3 * light][random.integers(3)]
    far = np.array([name.startswith("Left") for name in PARTS])[rig.triangle_parts]
    return (colours * (shade * np.where(far, random.choice([1, 1, 0.8]), 1))[:, None]).clip(0, 1)


def _rendered(
    rig: Rig,
    spots: Complex,
    vertices: Floats,
    shape: tuple[int, int],
    size: float,
    random: np.random.Generator,
) -> tuple[dict[str, Premultiplied], Indices, Premultiplied]:
    """The parts, the owners and the picture, by a depth buffer."""
    triangles, (height, width) = rig.skinned.mesh.triangles, np.multiply(shape, SUPERSAMPLING)
    fragments = fragments_of(spots[triangles] * SUPERSAMPLING, vertices[triangles, 2] + 0j, width, height)
    rows, columns, faces = fragments.places()
    nearness = fragments.texels.reshape(-1, 2)[: len(rows), 0]
    at, of_part = rows * width + columns, rig.triangle_parts[faces]
    buffers: Floats = np.full((len(PARTS), height * width), NOTHING)
    np.maximum.at(buffers.reshape(-1), of_part * height * width + at, nearness)
    shown: Indices = np.full(buffers.shape, len(triangles))
    front = nearness == buffers[of_part, at]
    shown[of_part[front], at[front]] = faces[front]

    line = round(size * SUPERSAMPLING * random.uniform(0.008, 0.035)) * (random.random() < 0.6)
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * line + 1,) * 2)
    ink = (*random.uniform(0, 0.15, 3), 1)
    palette = np.vstack([np.c_[_paint(rig, vertices, random), np.ones(len(triangles))], np.zeros(4), ink])
    buffers, shown = buffers.reshape(-1, height, width), shown.reshape(-1, height, width)
    if line:
        for buffer, face in zip(buffers, shown, strict=True):
            around = cv2.dilate(buffer, pen)
            edge = around - buffer > 0.15 * size
            # An outline lies a little behind its part, so it is left out where two parts join.
            buffer[edge], face[edge] = around[edge] - 0.05 * size, len(triangles) + 1

    def painted(face: Indices) -> Premultiplied:
        large = palette.astype(np.float32).take(face, axis=0)
        return np.asarray(cv2.resize(large, shape[::-1], interpolation=cv2.INTER_AREA), np.float32)

    nearest = buffers.argmax(0)
    picture = painted(np.take_along_axis(shown, nearest[None], 0)[0])
    owners = buffers.reshape(-1, shape[0], SUPERSAMPLING, shape[1], SUPERSAMPLING).max(2).max(3).argmax(0)
    parts = dict(zip(PARTS, map(painted, shown), strict=True))
    return parts, np.where(picture[..., 3] > 0, owners, -1), picture
