"""Skinned, animated meshes from GLB files."""

import struct
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from pygltflib import GLTF2, TRIANGLES, Animation, Material, Primitive
from scipy.spatial.transform import Rotation

from charactergan.core.files import require_file
from charactergan.core.limits import MAX_FRAMES, MAX_MESH_FILE_BYTES
from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.mesh import Mesh

FPS = 10
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


@dataclass(frozen=True, eq=False)
class Skinned:
    mesh: Mesh  # in the bind pose
    joints: tuple[str, ...]
    parents: tuple[int | None, ...]
    heads: Floats  # [joint, 3]
    weights: Floats  # [vertex, joint]
    clips: dict[str, Floats]  # [frame, joint, 3, 4]: from the bind pose to the frame's
    colours: Floats  # [vertex, 3], sRGB from 0 to 1


def read_glb(path: Path) -> Skinned:
    """The meshes of its first skin. Props that merely hang from a bone are left out."""
    require_file(path, "mesh", MAX_MESH_FILE_BYTES)
    try:
        gltf = GLTF2.load_binary(path)
        if not gltf.skins or not gltf.animations:
            raise CharacterGANError(f"{path}: it has no {'animation' if gltf.skins else 'skinned mesh'}.")
        if gltf.extensionsRequired:
            raise CharacterGANError(f"{path}: export it without {', '.join(gltf.extensionsRequired)}.")
        return _skinned(str(path), gltf)
    except (
        OSError,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        OverflowError,
        RecursionError,
        struct.error,
    ) as error:
        raise CharacterGANError(f"{path}: not a whole GLB file ({error}).") from None


def _skinned(name: str, gltf: GLTF2) -> Skinned:
    joints = gltf.skins[0].joints
    vertices: list[Floats] = []
    triangles, weights, colours = [], [], []
    for primitive in (p for node in gltf.nodes if node.skin == 0 for p in gltf.meshes[node.mesh].primitives):
        if primitive.mode == TRIANGLES:
            points = _array(gltf, primitive.attributes.POSITION)
            order = np.arange(len(points))
            corners = order if primitive.indices is None else order[_array(gltf, primitive.indices)]
            triangles.append(corners.reshape(-1, 3) + sum(map(len, vertices)))
            vertices.append(points)
            colours.append(np.broadcast_to(_colours(gltf, primitive), points.shape))
            weights.append(np.zeros((len(points), len(joints)), np.float32))
            places = (order[:, None], _array(gltf, primitive.attributes.JOINTS_0))
            np.add.at(weights[-1], places, _array(gltf, primitive.attributes.WEIGHTS_0))
    above = {child: index for index, node in enumerate(gltf.nodes) for child in node.children}
    unbind = _array(gltf, gltf.skins[0].inverseBindMatrices).reshape(-1, 4, 4).transpose(0, 2, 1)
    shares = np.concatenate(weights)
    return Skinned(
        Mesh(name, np.concatenate(vertices).astype(float), np.concatenate(triangles)),
        tuple(gltf.nodes[joint].name or "" for joint in joints),
        tuple(joints.index(above[joint]) if above.get(joint) in joints else None for joint in joints),
        np.linalg.inv(unbind)[:, :3, 3].astype(float),
        shares / shares.sum(1, keepdims=True).clip(1e-9),
        {
            animation.name or str(number): (_played(gltf, animation, above) @ unbind)[..., :3, :]
            for number, animation in enumerate(gltf.animations)
        },
        np.concatenate(colours),
    )


def _colours(gltf: GLTF2, primitive: Primitive) -> Floats:
    """At the vertices, which is enough for art whose texture is a palette."""
    material = Material() if primitive.material is None else gltf.materials[primitive.material]
    paint = material.pbrMetallicRoughness
    if not paint or not paint.baseColorTexture:
        return np.power(paint.baseColorFactor[:3] if paint else np.ones(3), 1 / 2.2)
    view = gltf.bufferViews[gltf.images[gltf.textures[paint.baseColorTexture.index].source].bufferView]
    stored = np.frombuffer(gltf.binary_blob(), np.uint8, view.byteLength, view.byteOffset or 0)
    texture = np.asarray(cv2.imdecode(stored, cv2.IMREAD_COLOR))
    columns, rows = (_array(gltf, primitive.attributes.TEXCOORD_0) % 1 * texture.shape[1::-1]).astype(int).T
    return texture[rows, columns, ::-1] / 255


def _array(gltf: GLTF2, index: int) -> np.ndarray:
    accessor = gltf.accessors[index]
    view, kind = gltf.bufferViews[accessor.bufferView], np.dtype(COMPONENTS[accessor.componentType])
    width, start = WIDTHS[accessor.type], (view.byteOffset or 0) + (accessor.byteOffset or 0)
    strides = (view.byteStride or width * kind.itemsize, kind.itemsize)
    return np.ndarray((accessor.count, width), kind, gltf.binary_blob(), start, strides)


def _played(gltf: GLTF2, animation: Animation, above: dict[int, int]) -> Floats:
    """[frame, joint, 4, 4] in the world. Straight lines between keys are close enough to learn from."""
    samplers = {
        (channel.target.node, channel.target.path): animation.samplers[channel.sampler]
        for channel in animation.channels
    }
    seconds = max(float(_array(gltf, sampler.input).max()) for sampler in samplers.values())
    times = np.linspace(0, seconds, min(round(seconds * FPS) + 1, MAX_FRAMES))

    def values(node: int, path: str, default: list[float]) -> Floats:
        if not (sampler := samplers.get((node, path))):
            return np.tile(getattr(gltf.nodes[node], path) or default, (len(times), 1)).astype(float)
        keys = _array(gltf, sampler.output).astype(float)
        keys = keys[1::3] if sampler.interpolation == "CUBICSPLINE" else keys
        if path == "rotation":  # the short way round
            keys[1:] *= np.cumprod(np.where((keys[1:] * keys[:-1]).sum(1) < 0, -1, 1))[:, None]
        return np.stack([np.interp(times, _array(gltf, sampler.input)[:, 0], key) for key in keys.T], -1)

    @cache
    def world(node: int) -> Floats:
        local = np.tile(np.reshape(gltf.nodes[node].matrix or np.eye(4), (4, 4)).T, (len(times), 1, 1)) * 1.0
        if not gltf.nodes[node].matrix:
            turn = Rotation.from_quat(values(node, "rotation", [0, 0, 0, 1])).as_matrix()
            local[:, :3, :3] = turn * values(node, "scale", [1, 1, 1])[:, None]
            local[:, :3, 3] = values(node, "translation", [0, 0, 0])
        return world(above[node]) @ local if node in above else local

    return np.stack([world(joint) for joint in gltf.skins[0].joints], axis=1)
