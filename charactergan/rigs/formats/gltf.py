"""Binary glTF 2.0: one unlit, skinned mesh, in the XY plane and facing +Z.

Engines do not sort transparent triangles, so the mesh is drawn twice: its solid paint into the depth buffer,
then its soft edges, back to front. A skinned mesh cannot be hidden either, so a piece that comes and goes is
bound to child bones of its own. Scaled to nothing, they draw it into the skeleton, behind all that is shown.
"""

import json
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from charactergan import __version__
from charactergan.core.files import head_of
from charactergan.core.plane import Complex, Floats, Indices, as_pairs
from charactergan.rigs.rig import ANGLE, INFLUENCES, POSITION, ROOT, SCALE, Animation, Rig, needed

PIXELS_PER_METRE = 100
DEPTH_STEP = 0.0005  # in metres, from one piece to the next
SOLID = 0.95
HIDDEN = 1e-4  # a scale; Godot's importer reports an error for zero
VERTICES, INDICES = 34962, 34963
NEAREST, LINEAR, CLAMP = 9728, 9729, 33071
COMPONENTS = {"uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
MARK = b'{"asset":{"generator":"CharacterGAN '

Json = dict[str, Any]


class Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []
        self._known: dict[tuple[Any, ...], int] = {}

    def view(self, data: bytes, target: int | None = None) -> int:
        place = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.views.append(place | ({"target": target} if target else {}))
        self.data += data + bytes(-len(data) % 4)
        return len(self.views) - 1

    def accessor(self, values: np.ndarray, kind: str = "float32", target: int | None = None) -> int:
        rows = values.astype(kind).reshape(len(values), -1)
        key = rows.tobytes(), rows.shape, kind, target
        if key not in self._known:
            self._known[key] = len(self.accessors)
            layout = {"componentType": COMPONENTS[kind], "count": len(rows), "type": TYPES[rows.shape[1]]}
            bounds = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
            bounded = rows.shape[1] == 1 or target  # times and positions must be
            self.accessors.append(
                {"bufferView": self.view(key[0], target)} | layout | (bounds if bounded else {})
            )
        return self._known[key]


def outputs(path: Path) -> dict[Path, Callable[[Path], bool]]:
    return {path: lambda file: head_of(file, 20 + len(MARK))[20:] == MARK}


def files(rig: Rig, path: Path) -> dict[Path, bytes]:
    buffer, (switches, joints) = Buffer(), _switches(rig)
    bound = [*rig.bones, *(rig.bones[bone] for bone, _ in switches)]
    nodes: list[Json] = [
        {"name": bone.name} | {channel: values.tolist() for channel, values in _channels(rest).items()}
        for bone, rest in zip(rig.bones, rig.rest, strict=True)
    ]
    for number, (bone, piece) in enumerate(switches, 1):
        scale = [1 if rig.shown_at_rest[piece] else HIDDEN] * 3
        nodes.append({"name": f"{rig.bones[bone].name}_Switch_{number}", "scale": scale})
    top = len(nodes)
    nodes += [{"name": "Skeleton"}, {"name": "Parts", "mesh": 0, "skin": 0}]
    for child, parent in enumerate([*(bone.parent for bone in rig.bones), *(bone for bone, _ in switches)]):
        nodes[top if parent is None else parent].setdefault("children", []).append(child)
    inverses = _inverse_binds(
        np.array([bone.head for bone in bound]), np.array([bone.angle for bone in bound])
    )
    unlit = {
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0},
        "doubleSided": True,
        "extensions": {"KHR_materials_unlit": {}},
    }
    png = cv2.imencode(".png", cv2.cvtColor(rig.atlas, cv2.COLOR_RGBA2BGRA))[1].tobytes()
    filter = NEAREST if rig.is_pixel_art else LINEAR
    document = {
        "asset": {"generator": f"CharacterGAN {__version__}", "version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scene": 0,
        "scenes": [{"nodes": [top, top + 1], "extras": {"pivot": [rig.pivot.real, rig.pivot.imag]}}],
        "nodes": nodes,
        "skins": [{"joints": list(range(top)), "inverseBindMatrices": buffer.accessor(inverses)}],
        "meshes": [{"name": "Parts", "primitives": _primitives(buffer, rig, joints)}],
        "materials": [
            {"name": "Solid", "alphaMode": "MASK", "alphaCutoff": SOLID} | unlit,
            {"name": "Edges", "alphaMode": "BLEND"} | unlit,
        ],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": filter, "minFilter": filter, "wrapS": CLAMP, "wrapT": CLAMP}],
        "images": [{"name": "Atlas", "mimeType": "image/png", "bufferView": buffer.view(png)}],
        "animations": [_animation(buffer, rig, animation, switches) for animation in rig.animations],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    chunks = {b"JSON": text + b" " * (-len(text) % 4), b"BIN\0": bytes(buffer.data)}
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks.items())
    return {path: struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body}


def _switches(rig: Rig) -> tuple[list[tuple[int, int]], Indices]:
    """Each switch's parent and a piece that it hides, and [piece, bone] the joint that stands for a bone.

    A part's pieces that are always seen together share their switches.
    """
    shown = np.vstack([animation.shown for animation in rig.animations])
    joints = np.tile(np.arange(len(rig.bones)), (len(rig.pieces), 1))
    switches: dict[tuple[int, int], int] = {}
    firsts: dict[tuple[bytes, int | None], int] = {}
    for piece in np.flatnonzero(~shown.all(0)).tolist():
        first = firsts.setdefault((shown[:, piece].tobytes(), rig.pieces[piece].part), piece)
        for bone in np.flatnonzero(rig.pieces[piece].weights.any(0)).tolist():
            joints[piece, bone] = switches.setdefault((bone, first), len(rig.bones) + len(switches))
    return list(switches), joints


def _primitives(buffer: Buffer, rig: Rig, joints: Indices) -> list[Json]:
    counts = [len(piece.vertices) for piece in rig.pieces]
    owners, starts = np.repeat(np.arange(len(counts)), counts), np.cumsum([0, *counts])
    weights = np.vstack([piece.weights for piece in rig.pieces])
    bones = np.argsort(-np.pad(weights, ((0, 0), (0, INFLUENCES))), 1, kind="stable")[:, :INFLUENCES]
    weights = np.take_along_axis(np.pad(weights, ((0, 0), (0, INFLUENCES))), bones, 1)
    texels = as_pairs(np.concatenate([piece.texels for piece in rig.pieces])) / rig.atlas.shape[1::-1]
    shared = {
        "TEXCOORD_0": buffer.accessor(texels, target=VERTICES),
        "JOINTS_0": buffer.accessor(
            joints[owners[:, None], bones * (weights > 0)] * (weights > 0), "uint16", VERTICES
        ),
        "WEIGHTS_0": buffer.accessor(weights, target=VERTICES),
    }
    triangles = np.vstack([piece.triangles + start for piece, start in zip(rig.pieces, starts, strict=False)])
    indices = buffer.accessor(triangles[:, ::-1].ravel(), "uint32", INDICES)
    flat = as_pairs(np.concatenate([piece.vertices for piece in rig.pieces]).conj()) / PIXELS_PER_METRE
    positions = (np.column_stack([flat, (owners + 1 + edges / 2) * DEPTH_STEP]) for edges in range(2))
    return [
        {
            "attributes": {"POSITION": buffer.accessor(each, target=VERTICES)} | shared,
            "indices": indices,
            "material": material,
        }
        for material, each in enumerate(positions)
    ]


def _inverse_binds(heads: Complex, angles: Floats) -> Floats:
    """Column by column."""
    turns, matrices = np.exp(1j * angles), np.tile(np.eye(4), (len(heads), 1, 1))
    columns = turns, 1j * turns, -turns * heads.conj() / PIXELS_PER_METRE
    matrices[:, [0, 1, 3], :2] = as_pairs(np.stack(columns, 1))
    return matrices


def _channels(transforms: Floats) -> dict[str, Floats]:
    """Of [..., 5], with y up."""
    half = -transforms[..., ANGLE] / 2
    zero = np.zeros_like(half)
    return {
        "translation": np.concatenate([transforms[..., POSITION] * (1, -1) / PIXELS_PER_METRE, zero], -1),
        "rotation": np.concatenate([zero, zero, np.sin(half), np.cos(half)], -1),
        "scale": np.concatenate([transforms[..., SCALE], zero + 1], -1),
    }


def _gathered(rig: Rig, animation: Animation, switches: list[tuple[int, int]]) -> Iterator[Floats | None]:
    """Each switch's translation [key, 3], or None if no clip needs one.

    An invisible part has nothing to hide behind, so its switches meet in one point.
    """
    x, y, angle, width, height = np.moveaxis(animation.transforms, 2, 0)
    cos, sin, zero = np.cos(angle), np.sin(angle), 0 * x
    rows = [[cos * width, -sin * height, x], [sin * width, cos * height, y], [zero, zero, zero + 1]]
    matrices = np.transpose(rows, (3, 2, 0, 1))  # [bone, key, 3, 3]
    for index, bone in enumerate(rig.bones):
        if bone.parent is not None:
            matrices[index] = matrices[bone.parent] @ matrices[index]
    meeting: dict[int, int] = {}
    for own, piece in switches:
        part, first = rig.pieces[piece].part, meeting.setdefault(piece, own)
        fellows = [each.part == part for each in rig.pieces]
        if part is None or all(each.shown[:, fellows].any(1).all() for each in rig.animations):
            yield None
        else:
            offsets = np.linalg.solve(matrices[own], matrices[first, ..., 2:])[..., 0] * (1, -1, 0)
            yield offsets.round(3) / PIXELS_PER_METRE * ~animation.shown[:, fellows].any(1, keepdims=True)


def _animation(buffer: Buffer, rig: Rig, animation: Animation, switches: list[tuple[int, int]]) -> Json:
    channels, clip = _channels(animation.transforms), animation.clip
    # With no part to hide behind, the whole puppet is drawn into one point.
    on_root = np.array(
        [piece.weights[:, [b.parent is not None for b in rig.bones]].any() for piece in rig.pieces]
    )
    channels["scale"][~(animation.shown & on_root).any(1), ROOT] *= HIDDEN
    tracks = [
        (bone, channel, "LINEAR", values[:, bone])
        for bone in range(len(rig.bones))
        for channel, values in channels.items()
    ]
    for node, (_, piece) in enumerate(switches, len(rig.bones)):
        tracks.append((node, "scale", "STEP", np.where(animation.shown[:, [piece] * 3], 1, HIDDEN)))
    for node, offsets in enumerate(_gathered(rig, animation, switches), len(rig.bones)):
        if offsets is not None:
            tracks.append((node, "translation", "STEP", offsets))
    samplers: list[Json] = []
    for _, _, interpolation, values in tracks:
        keys = needed(values, interpolation == "STEP")
        keys[-1] |= not samplers  # a clip lasts until its last key
        times, output = buffer.accessor(animation.times[keys]), buffer.accessor(values[keys])
        samplers.append({"input": times, "output": output, "interpolation": interpolation})
    return {
        "name": clip.name,
        "channels": [
            {"sampler": sampler, "target": {"node": node, "path": channel}}
            for sampler, (node, channel, *_) in enumerate(tracks)
        ],
        "samplers": samplers,
        "extras": {
            "loop": clip.loop,
            "events": [{"name": name, "time": frame / clip.fps} for frame, name in clip.events],
        },
    }
