"""The plane's mesh and material, which show one picture exactly as it was drawn."""

import bpy
import numpy as np
from bpy.types import Image, Material, Mesh, Node, Object, Scene

from charactergan.core.canvas import Canvas, Pixels
from charactergan.errors import CharacterGANError

from .space import to_local

TEXTURE, TINT = "CharacterGAN Frame", "CharacterGAN Warning"
CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))
LAST_FRAME = 1048574  # Blender's
PLAIN, MAGENTA = (1, 1, 1), (1, 0, 1)


def new_mesh(name: str) -> Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(u, 0, v) for u, v in CORNERS], [], [range(4)])
    mesh.uv_layers.new().uv.foreach_set("vector", np.ravel(CORNERS).astype(np.float32))
    mesh.materials.append(_new_material(name))
    return mesh


def new_preview(name: str) -> Image:
    image = bpy.data.images.new(f"{name} Preview", 1, 1, alpha=True)
    image.generated_color = (0, 0, 0, 0)
    return image


def _new_material(name: str) -> Material:
    material = bpy.data.materials.new(name)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    material.surface_render_method = "BLENDED"
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    nodes.clear()
    kinds = ("TexImage", "VectorMath", "Emission", "BsdfTransparent", "MixShader", "OutputMaterial")
    texture, tint, emission, clear, mix, output = made = [nodes.new(f"ShaderNode{kind}") for kind in kinds]
    places = ((-760, 0), (-440, -160), (-220, -160), (-220, -60), (0, 0), (200, 0))
    for node, place in zip(made, places, strict=True):
        node.location = place
    texture.name, texture.interpolation, texture.extension = TEXTURE, "Closest", "CLIP"
    texture.image_user.use_auto_refresh = True
    tint.name, tint.label, tint.operation = TINT, "Magenta: bake again", "MULTIPLY"
    tint.inputs[1].default_value = PLAIN
    link(texture.outputs["Color"], tint.inputs[0])
    link(tint.outputs[0], emission.inputs["Color"])
    link(texture.outputs["Alpha"], mix.inputs[0])
    link(clear.outputs[0], mix.inputs[1])
    link(emission.outputs[0], mix.inputs[2])
    link(mix.outputs[0], output.inputs["Surface"])
    nodes.active = texture  # the one that the solid view shows
    return material


def _node(plane: Object, name: str) -> Node | None:
    trees = (slot.material.node_tree for slot in plane.material_slots if slot.material)
    return next((tree.nodes[name] for tree in trees if tree and name in tree.nodes), None)


def texture_of(plane: Object) -> Node:
    if texture := _node(plane, TEXTURE):
        return texture
    raise CharacterGANError(f'The material of {plane.name} needs an Image Texture node named "{TEXTURE}"')


def show(plane: Object, image: Image, canvas: Canvas) -> None:
    """Stretch the plane over `canvas` and put `image` on it. What is already so is left untouched."""
    texture, mesh = texture_of(plane), plane.data
    if texture.image != image:
        texture.image = image
    # By the UVs, so that the animator may subdivide the plane. In Edit Mode there are none.
    for loop, uv in zip(mesh.loops, mesh.uv_layers[0].uv if mesh.uv_layers else (), strict=False):
        point = (canvas.left + uv.vector.x * canvas.width, canvas.bottom - uv.vector.y * canvas.height)
        vertex, place = mesh.vertices[loop.vertex_index], to_local(plane, point)
        if vertex.co.xz != place.xz:
            vertex.co.xz = place.xz


def number_by_scene_frame(plane: Object, scene: Scene) -> None:
    """The sequence has no end, so a frame that was not baked is magenta instead of a copy of the last.

    Under Time Stretching, Cycles counts the scene's frames and EEVEE the stretched time. A sequence of one
    cyclic frame ignores both, and a driver picks the file. It needs no Python, so it runs anywhere.
    """
    texture, old, new = texture_of(plane), scene.render.frame_map_old, scene.render.frame_map_new
    timing, animation = texture.image_user, texture.id_data.animation_data
    curve = animation and animation.drivers.find(timing.path_from_id("frame_offset"))
    wanted = {"frame_start": 1, "frame_duration": 1, "use_cyclic": True}
    if old == new:
        wanted |= {"frame_duration": LAST_FRAME, "use_cyclic": False, "frame_offset": 0}
        if curve:
            animation.drivers.remove(curve)
    else:
        driver = (curve or timing.driver_add("frame_offset")).driver
        if driver.expression != (expression := f"round(frame * {new} / {old}) - 1"):
            driver.expression = expression
    for name, value in wanted.items():
        if getattr(timing, name) != value:
            setattr(timing, name, value)


def warn(plane: Object, wrong: bool) -> None:
    """Magenta is Blender's own sign for a picture that it could not get."""
    tint, colour = _node(plane, TINT), MAGENTA if wrong else PLAIN
    if tint and tuple(tint.inputs[1].default_value) != colour:
        tint.inputs[1].default_value = colour


def make_cycles_read_again(plane: Object) -> None:
    """With persistent data it keeps an image until the way of sampling it changes. These two look alike."""
    texture = texture_of(plane)
    texture.extension = "EXTEND" if texture.extension == "CLIP" else "CLIP"


def as_floats(pixels: Pixels) -> np.ndarray:
    """Flat, from 0 to 1, bottom row first."""
    return np.multiply(pixels[::-1], np.float32(1 / 255), dtype=np.float32).ravel()


def paint(image: Image, pixels: Pixels) -> None:
    height, width = pixels.shape[:2]
    if tuple(image.size) != (width, height):
        image.scale(1, 1)  # many times quicker than resampling the old picture to the new size
        image.scale(width, height)
    image.pixels.foreach_set(as_floats(pixels))
    image.update_tag()
