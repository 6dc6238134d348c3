"""A camera and render settings under which F12 gives the frame as drawn."""

import math
import re

import bpy
from bpy.types import Context, Object, Scene

from .camera_view import replace_camera
from .characters import Character
from .space import FRONT, PIXELS_PER_UNIT, to_local

CAMERA_DISTANCE = 10
PENCIL_TYPES = ("GPENCIL", "GREASEPENCIL")


def set_up_scene(context: Context, character: Character) -> None:
    scene, canvas = context.scene, character.info.canvas
    pencils = _pencils_of(character, context)
    replace_camera(scene, _camera(scene, character), pencils)
    for pencil in pencils:  # they stand where the character does
        pencil.hide_set(True)
        pencil.hide_render = True
    render, colours = scene.render, scene.view_settings
    render.resolution_x, render.resolution_y, render.resolution_percentage = canvas.width, canvas.height, 100
    render.pixel_aspect_x = render.pixel_aspect_y = 1
    render.film_transparent, render.dither_intensity, render.filter_size = True, 0, 0
    render.use_lock_interface = True  # a render may have to change the plane's picture
    if render.image_settings.file_format == "PNG":
        render.image_settings.color_mode = "RGBA"
    scene.display_settings.display_device = "sRGB"
    colours.view_transform, colours.look, colours.exposure, colours.gamma = "Standard", "None", 0, 1
    # One pass a redraw, and no trail behind what moves: with no filter, more samples would change nothing.
    scene.eevee.taa_samples, scene.eevee.use_taa_reprojection = 1, False
    if hasattr(scene, "cycles"):
        scene.cycles.filter_width, scene.cycles.use_denoising = 0.01, False
    _hide_startup_cube(scene)


def show_in_viewports(context: Context, through_camera: bool) -> None:
    """The solid view shows no textures until it is told to, and even then makes soft edges ragged."""
    areas = (area for window in context.window_manager.windows for area in window.screen.areas)
    for space in (area.spaces.active for area in areas if area.type == "VIEW_3D"):
        if space.shading.type == "SOLID":
            space.shading.color_type = "TEXTURE"
            if through_camera:
                space.shading.light, space.shading.type = "FLAT", "MATERIAL"
        if through_camera:
            space.region_3d.view_perspective = "CAMERA"
            if space.show_region_ui:
                space.region_3d.view_camera_offset = (0.1, 0.04)  # clear of the sidebar and the header
            space.overlay.show_relationship_lines = False


def _camera(scene: Scene, character: Character) -> Object:
    canvas = character.info.canvas
    camera = bpy.data.objects.new("Character Camera", bpy.data.cameras.new("Character Camera"))
    camera.data.type, camera.data.ortho_scale = "ORTHO", max(canvas.width, canvas.height) / PIXELS_PER_UNIT
    middle = to_local(character.plane, (canvas.left + canvas.width / 2, canvas.top + canvas.height / 2))
    camera.location = character.plane.location + middle + CAMERA_DISTANCE * FRONT
    camera.rotation_euler.x = math.pi / 2
    scene.collection.objects.link(camera)
    return camera


def _pencils_of(character: Character, context: Context) -> list[Object]:
    """The Grease Pencil objects that its drawings are named after. A file's name may lose some signs."""

    def letters(name: str) -> str:
        return re.sub(r"[\W_]", "", name)

    sources = {letters(drawing.rpartition("_")[0]) for drawing in character.info.poses if "_" in drawing}
    return [o for o in context.view_layer.objects if o.type in PENCIL_TYPES and letters(o.name) in sources]


def _hide_startup_cube(scene: Scene) -> None:
    """It stands exactly where the character does."""
    cube = scene.objects.get("Cube")
    if cube and cube.type == "MESH" and cube.matrix_basis.is_identity:
        corners = {tuple(map(abs, vertex.co)) for vertex in cube.data.vertices}
        if corners == {(1, 1, 1)}:
            cube.hide_viewport = cube.hide_render = True
