"""Drawing onion skins and marks in the viewport. None of it reaches a render."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import bpy
import gpu
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader

from charactergan.core.canvas import Canvas
from charactergan.rendering.frame import Frame

from ..scene import surface
from ..scene.characters import Character, all_characters
from ..scene.space import to_local
from . import live, marks, onion

CAP_POINTS = 7

_handlers: list[Any] = []
more_strokes: list[Callable[[Character], list[marks.Stroke]]] = []  # from the packages above this one


def _shown() -> list[Character]:
    context = bpy.context
    characters = all_characters(context.scene) if context.space_data.overlay.show_overlays else []
    return [character for character in characters if character.plane.visible_get(viewport=context.space_data)]


def _draw_onion_skins() -> None:
    for character in [] if bpy.context.screen.is_animation_playing else _shown():
        channels, plane = onion.skins.get(character.uid, {}), character.plane
        ghosts = tuple(
            (ahead, channel.frame) for ahead, channel in channels.items() if ahead and channel.frame
        )
        if ghosts:
            box, texture = _texture(ghosts, live.shown_frame(character) or channels[0].frame)
            points = [(box.left + u * box.width, box.bottom - v * box.height) for u, v in surface.CORNERS]
            corners = {
                "pos": [plane.matrix_world @ to_local(plane, p) for p in points],
                "texCoord": surface.CORNERS,
            }
            shader = gpu.shader.from_builtin("IMAGE")
            shader.uniform_sampler("image", texture)
            gpu.state.blend_set("ALPHA_PREMULT")
            batch_for_shader(shader, "TRIS", corners, indices=((0, 1, 2), (0, 2, 3))).draw(shader)
            gpu.state.blend_set("NONE")


@lru_cache(8)
def _texture(ghosts: onion.Ghosts, in_front: Frame | None) -> tuple[Canvas, Any]:
    box, colours = onion.picture(ghosts, in_front)
    data = gpu.types.Buffer("FLOAT", colours.size, colours[::-1].ravel())
    return box, gpu.types.GPUTexture((box.width, box.height), format="RGBA16F", data=data)


def _strokes(character: Character) -> list[marks.Stroke]:
    view, settings = live.views.get(character.uid), character.settings
    if not (view and view.info and view.pose):
        return []
    skeleton, frame = view.info.skeleton, view.channel.frame
    strokes = marks.skeleton_strokes(skeleton, view.pose) if settings.show_skeleton else []
    if frame and settings.show_warnings and len(frame.novelty) == len(skeleton.keypoints):
        corrections = marks.correction_strokes(view.pose, frame) if view.channel.final else []
        return marks.tint_strokes(skeleton, frame) * marks.tints(view.info) + strokes + corrections
    return strokes


def _draw_marks() -> None:
    context = bpy.context
    corners, colours = [], []
    for character in _shown():
        plane = character.plane
        for stroke in (stroke for source in (*more_strokes, _strokes) for stroke in source(character)):
            places = (plane.matrix_world @ to_local(plane, point) for point in stroke.ends)
            start, end = (location_3d_to_region_2d(context.region, context.region_data, p) for p in places)
            if start and end:
                corners.append(
                    capsule(
                        np.array(start), np.array(end), stroke.width * context.preferences.system.ui_scale
                    )
                )
                colours.append(np.tile(stroke.colour, (len(corners[-1]), 1)))
    if corners:
        shader = gpu.shader.from_builtin("SMOOTH_COLOR")
        content = {"pos": np.concatenate(corners, dtype="f"), "color": np.concatenate(colours, dtype="f")}
        gpu.state.blend_set("ALPHA")
        batch_for_shader(shader, "TRIS", content).draw(shader)
        gpu.state.blend_set("NONE")


def capsule(start: np.ndarray, end: np.ndarray, width: float) -> np.ndarray:
    """Triangles for a line with round ends: wide lines and points are not drawn alike on every GPU."""
    angles = np.arctan2(*(end - start)[::-1]) + np.linspace(-np.pi / 2, np.pi / 2, CAP_POINTS)
    cap = np.column_stack([np.cos(angles), np.sin(angles)]) * width / 2
    outline = np.concatenate([end + cap, start - cap])
    return outline[[corner for last in range(2, len(outline)) for corner in (0, last - 1, last)]]


def register() -> None:
    for draw, stage in ((_draw_onion_skins, "POST_VIEW"), (_draw_marks, "POST_PIXEL")):
        _handlers.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _handlers:
        bpy.types.SpaceView3D.draw_handler_remove(_handlers.pop(), "WINDOW")
    _texture.cache_clear()
