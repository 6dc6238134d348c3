"""A Grease Pencil object's keyframes as pictures, from Blender 4.2's kind of object or that of 4.3 on.

A copy is rendered in a scene of its own, so the user's scene is never changed.
"""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object, Scene

from charactergan.character.rendered_keyframes import RenderedKeyframe, RenderedLayer
from charactergan.core.limits import MAX_DRAWING_SIDE, MAX_DRAWINGS
from charactergan.errors import CharacterGANError

from ..scene.camera_view import view_of_pencil


def keyframes_of(pencil: Object, scene: Scene) -> list[int]:
    """Those that show in the scene's range. Raises if they cannot be imported."""
    if not scene.camera:
        raise CharacterGANError("The scene has no camera. Add one that shows the whole character.")
    framing = view_of_pencil(pencil, scene).framing
    side = max(framing["resolution_x"], framing["resolution_y"]) * framing["resolution_percentage"] // 100
    if side > MAX_DRAWING_SIDE:
        raise CharacterGANError(f"The render is {side} pixels a side, and the limit is {MAX_DRAWING_SIDE}.")
    keyed = {frame.frame_number for layer in pencil.data.layers if not layer.hide for frame in layer.frames}
    frames = sorted({max(frame, scene.frame_start) for frame in keyed if frame <= scene.frame_end})
    if not 0 < len(frames) <= MAX_DRAWINGS:
        raise CharacterGANError(
            f"{pencil.name} has {len(frames)} keyframes in frames {scene.frame_start} to {scene.frame_end}. "
            f"It takes 1 to {MAX_DRAWINGS}."
        )
    return frames


def render_keyframe(pencil: Object, scene: Scene, frame: int, folder: Path) -> RenderedKeyframe:
    """Through the scene's camera, unlit, on nothing: the whole, and each plain layer by itself."""
    with _alone(pencil, scene) as (stage, copy):
        stage.frame_start = stage.frame_end = frame
        layers = [layer for layer in copy.data.layers if not layer.hide]
        opacities, numbers = [layer.opacity for layer in layers], count()
        masks = {mask.name for layer in layers for mask in layer.mask_layers}

        def rendered(shown: Collection[int]) -> Path:
            for number, layer in enumerate(layers):
                # A mask has to be rendered, but need not be seen.
                layer.viewlayer_render = "" if number in shown or _name(layer) in masks else "elsewhere"
                layer.opacity, layer.use_lights = opacities[number] * (number in shown), False
            stage.render.filepath = str(folder / f"{next(numbers)}_")
            # The scene in the context is evaluated afresh, which would discard the user's unkeyed changes.
            with bpy.context.temp_override(scene=stage, view_layer=stage.view_layers[0]):
                bpy.ops.render.render(animation=True)
            return Path(stage.render.frame_path(frame=frame))

        whole, parts = rendered(range(len(layers))), []
        blending = [number for number, layer in enumerate(layers) if layer.blend_mode != "REGULAR"]
        plain = [number for number in range(len(layers)) if number not in blending]
        for number in plain if len(plain) > 1 else ():
            alone, shading = rendered([number]), [above for above in blending if above > number]
            shaded = rendered([number, *shading]) if shading else alone
            parts.append(RenderedLayer(_name(layers[number]), alone, shaded))
        return RenderedKeyframe(frame, whole, tuple(parts))


def _name(layer: Any) -> str:
    return layer.info if hasattr(layer, "info") else layer.name


@contextmanager
def _alone(pencil: Object, scene: Scene) -> Iterator[tuple[Scene, Object]]:
    with ExitStack() as tidying:
        stage = bpy.data.scenes.new("CharacterGAN import")
        view_of_pencil(pencil, scene).apply(stage)
        copy, strokes, camera = pencil.copy(), pencil.data.copy(), stage.camera.copy()
        tidying.callback(bpy.data.batch_remove, [copy, strokes, camera])
        tidying.callback(bpy.data.scenes.remove, stage)
        copy.data, copy.hide_render, copy.use_grease_pencil_lights = strokes, False, False
        stage.collection.objects.link(copy)
        stage.collection.objects.link(camera)
        # After a render, a parent or an armature that the copy shares is left as it is in this frame.
        stage.camera, stage.frame_current = camera, scene.frame_current
        stage.render.fps = scene.render.fps
        stage.render.engine, stage.display.render_aa = "BLENDER_WORKBENCH", "OFF"
        stage.render.film_transparent, stage.render.dither_intensity = True, 0
        stage.view_settings.view_transform = "Standard"
        stage.render.image_settings.color_mode = "RGBA"
        yield stage, copy
