"""A Godot 4 scene of Skeleton2D, Polygon2D and AnimationPlayer, with its atlas beside it.

The drawing order is that of the nodes, not a z_index, so that two characters never interleave.
"""

import hashlib
import io
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from charactergan.core.godot_text import animation_library, quoted
from charactergan.core.names import distinct
from charactergan.core.plane import as_pairs
from charactergan.rigs.building import node_names
from charactergan.rigs.clip import RigClip
from charactergan.rigs.rig import ANGLE, POSITION, SCALE, Animation, Piece, Rig, needed

MARK = "\n; CharacterGAN "  # and a digest. Godot drops comments, so a scene that it has saved is the user's
SHORTEST_BONE = 4  # pixels, so that each can be picked in the editor
SCRIPT = "extends Node2D\n\nsignal event(name: String)\n"
NEAREST, LINEAR, LINEAR_ANGLE = 0, 1, 3
PROPERTIES = {"position": (POSITION, LINEAR), "rotation": (ANGLE, LINEAR_ANGLE), "scale": (SCALE, LINEAR)}


def outputs(path: Path) -> dict[Path, Callable[[Path], bool]]:
    return {path: _is_our_scene, _atlas_path(path): _is_our_atlas}


def files(rig: Rig, path: Path) -> dict[Path, bytes]:
    atlas, text, info = io.BytesIO(), "\n\n".join(_sections(rig, path)) + "\n", PngInfo()
    info.add_text("CharacterGAN", _digest(rig.atlas.tobytes()))
    Image.fromarray(rig.atlas).save(atlas, "PNG", pnginfo=info)
    return {_atlas_path(path): atlas.getvalue(), path: f"{text}{MARK}{_digest(text.encode())}\n".encode()}


def _atlas_path(path: Path) -> Path:
    return path.with_suffix(".atlas.png")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _is_our_scene(path: Path) -> bool:
    text, _, digest = path.read_text(encoding="utf-8", errors="replace").rpartition(MARK)
    return digest.strip() == _digest(text.encode())


def _is_our_atlas(path: Path) -> bool:
    try:
        with Image.open(path) as image:
            return "CharacterGAN" in image.info and image.info["CharacterGAN"] == _digest(image.tobytes())
    except OSError:
        return False


def _sections(rig: Rig, path: Path) -> Iterator[str]:
    paths: list[str] = []  # from the Skeleton2D
    for bone in rig.bones:
        paths.append(bone.name if bone.parent is None else f"{paths[bone.parent]}/{bone.name}")
    # An AnimationTree blends from this one.
    reset = Animation(
        RigClip("RESET", rig.animations[0].clip.poses), np.zeros(1), rig.rest[None], rig.shown_at_rest[None]
    )
    animations = reset, *rig.animations
    names = distinct(re.sub(r"[/:,\[]", "_", animation.clip.name) or "clip" for animation in animations)

    yield "[gd_scene format=3]"
    yield f'[ext_resource type="Texture2D" path={quoted(_atlas_path(path).name)} id="atlas"]'
    yield f'[sub_resource type="GDScript" id="events"]\nscript/source = {quoted(SCRIPT)}'
    for number, animation in enumerate(animations):
        yield f'[sub_resource type="Animation" id="clip_{number}"]\n' + _animation(rig, animation, paths)
    yield animation_library(names)
    yield (
        f'[node name={quoted(node_names([path.stem])[0])} type="Node2D"]\n'
        f'texture_filter = {1 if rig.is_pixel_art else 2}\nscript = SubResource("events")\n'
        f"metadata/pivot = Vector2({rig.pivot.real}, {rig.pivot.imag})"
    )
    yield '[node name="Skeleton2D" type="Skeleton2D" parent="."]'
    for bone, rest, own in zip(rig.bones, rig.rest, paths, strict=True):
        axis, parent = np.exp(1j * rest[ANGLE][0]), f"Skeleton2D/{own}".rpartition("/")[0]
        matrix = np.array([axis.real, axis.imag, -axis.imag, axis.real, *rest[POSITION]])
        yield (
            f'[node name={quoted(bone.name)} type="Bone2D" parent={quoted(parent)}]\n'
            f"position = {_value(rest[POSITION])}\nrotation = {_value(rest[ANGLE])}\n"
            f"rest = Transform2D({_numbers(matrix)})\nauto_calculate_length_and_angle = false\n"
            f"length = {max(bone.length, SHORTEST_BONE):.1f}\nbone_angle = 0.0"
        )
    yield '[node name="Parts" type="Node2D" parent="."]'
    for piece, shown in zip(rig.pieces, rig.shown_at_rest, strict=True):
        yield _polygon(piece, shown, paths)
    yield (
        '[node name="AnimationPlayer" type="AnimationPlayer" parent="."]\n'
        'libraries = {\n&"": SubResource("clips")\n}'
    )


def _polygon(piece: Piece, shown: np.bool_, paths: list[str]) -> str:
    triangles = ", ".join(f"PackedInt32Array({_numbers(triangle)})" for triangle in piece.triangles)
    bones = ", ".join(
        f"{quoted(paths[bone])}, PackedFloat32Array({_numbers(piece.weights[:, bone].round(4))})"
        for bone in np.flatnonzero(piece.weights.any(0))
    )
    return (
        f'[node name={quoted(piece.name)} type="Polygon2D" parent="Parts"]\nvisible = {_value(shown)}\n'
        'texture = ExtResource("atlas")\nskeleton = NodePath("../../Skeleton2D")\n'
        f"polygon = PackedVector2Array({_numbers(as_pairs(piece.vertices))})\n"
        f"uv = PackedVector2Array({_numbers(as_pairs(piece.texels))})\n"
        f"polygons = [{triangles}]\nbones = [{bones}]"
    )


def _animation(rig: Rig, animation: Animation, paths: list[str]) -> str:
    clip, times = animation.clip, animation.times
    channels: list[tuple[str, np.ndarray, int]] = [
        (f"Skeleton2D/{path}:{name}", animation.transforms[:, bone, columns], kind)
        for bone, path in enumerate(paths)
        for name, (columns, kind) in PROPERTIES.items()
    ]
    switched = np.flatnonzero(~np.vstack([each.shown for each in rig.animations]).all(0))
    channels += [(f"Parts/{rig.pieces[n].name}:visible", animation.shown[:, n], NEAREST) for n in switched]
    tracks = []
    # All are continuous. A discrete key of a clip that is fading out would stay in force afterwards.
    for path, values, interpolation in channels:
        keys = needed(values, interpolation == NEAREST)
        tracks.append(("value", path, times[keys], [*map(_value, values[keys])], interpolation))
    # A track holds one key at a time, so events that fall together each need their own.
    for name in dict.fromkeys(name for _, name in clip.events):
        at = np.unique([frame / clip.fps for frame, each in clip.events if each == name])
        call = f'{{"args": [&"event", {quoted(name)}], "method": &"emit_signal"}}'
        tracks.append(("method", ".", at, [call] * len(at), NEAREST))
    lines = [
        f"length = {max(times[-1], 0.001):.7f}",
        f"loop_mode = {int(clip.loop)}",
        f"step = {1 / clip.fps:.7f}",
    ]
    for number, (kind, path, at, texts, interpolation) in enumerate(tracks):
        mode = '"update": 0,\n' if kind == "value" else ""
        lines += [
            f'tracks/{number}/type = "{kind}"',
            f"tracks/{number}/path = NodePath({quoted(path)})",
            f"tracks/{number}/interp = {interpolation}",
            f"tracks/{number}/loop_wrap = false",
            f'tracks/{number}/keys = {{\n"times": PackedFloat32Array({_numbers(at)}),\n'
            f'"transitions": PackedFloat32Array({_numbers(np.ones(len(at)))}),\n'
            f'{mode}"values": [{", ".join(texts)}]\n}}',
        ]
    return "\n".join(lines)


def _value(value: np.ndarray | np.bool_) -> str:
    if value.dtype == bool:
        return json.dumps(bool(value))
    return f"{value.item():.5f}" if value.size == 1 else f"Vector2({_numbers(np.asarray(value))})"


def _numbers(values: np.ndarray) -> str:
    return ", ".join(f"{value:.7g}" for value in values.ravel().tolist())
