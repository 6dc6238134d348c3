import math
from zipfile import ZipFile

import bpy
import pytest

operators = bpy.ops.charactergan
LEGACY = bpy.app.version < (4, 3)


def add_layer(pencil, name, colour, radius, strokes):
    material = bpy.data.materials.new(name)
    bpy.data.materials.create_gpencil_data(material)
    material.grease_pencil.color = *colour, 1
    pencil.data.materials.append(material)
    layer = pencil.data.layers.new(name)
    for frame, ends in strokes.items():
        keyframe = layer.frames.new(frame)
        if LEGACY:
            stroke = keyframe.strokes.new()
            stroke.points.add(2)
            stroke.line_width = round(2000 * radius)
        else:
            keyframe.drawing.add_strokes([2])
            stroke = keyframe.drawing.strokes[0]
        stroke.material_index = len(pencil.data.materials) - 1
        for point, (x, z) in zip(stroke.points, ends, strict=True):
            if LEGACY:
                point.co = x, 0, z
            else:
                point.position, point.radius, point.opacity = (x, 0, z), radius, 1
    return layer


@pytest.fixture
def hero():
    """Sixteen pixels to the unit. The arm points right, then down, and the body has one keyframe."""
    scene = bpy.context.scene
    strokes = getattr(bpy.data, "grease_pencils_v3", bpy.data.grease_pencils).new("Hero")
    pencil, camera = (
        bpy.data.objects.new("Hero", strokes),
        bpy.data.objects.new("Camera", bpy.data.cameras.new("")),
    )
    for each in (pencil, camera):
        scene.collection.objects.link(each)
    camera.location, camera.rotation_euler = (0, -5, 0), (math.pi / 2, 0, 0)
    camera.data.type, camera.data.ortho_scale = "ORTHO", 4
    scene.camera, scene.render.resolution_x, scene.render.resolution_y = camera, 64, 64
    add_layer(pencil, "Arm", (0, 1, 0), 0.2, {1: [(0, 0), (1.4, 0)], 5: [(0, 0), (1.2, -1.2)]})
    add_layer(pencil, "Body", (1, 0, 0), 0.5, {1: [(0, -1), (0, 1)]})
    add_layer(pencil, "Sketch", (0, 0, 1), 0.1, {9: [(-1, -1), (1, 1)]}).hide = True
    bpy.context.view_layer.objects.active = pencil
    return pencil


def test_each_keyframe_is_a_drawing_with_its_layers_whole(studio, hero, read_png):
    operators.import_grease_pencil()
    folder = studio.desk.folder
    assert list(studio.saved.poses) == ["Hero_0001.png", "Hero_0005.png"]
    first, second = (read_png(folder / name) for name in studio.saved.poses)
    assert [first[32, x].tolist() for x in (32, 50)] == [[255, 0, 0, 255], [0, 255, 0, 255]]
    assert (second[32, 50, 3], second[48, 48, 3], second[2, 2, 3]) == (0, 255, 0)
    with ZipFile(folder / "layers" / "Hero_0001.ora") as layers:
        arm = read_png(layers.extract("data/1.png", folder.parent))
    assert arm.shape[1] > 24  # with what the body hides


def test_the_scene_is_left_as_it_was(hero):
    scene = bpy.context.scene
    for each in (hero, scene.camera):
        each.keyframe_insert("location", frame=1)
    scene.frame_set(3)
    hero.location.x = scene.camera.location.z = 0.25  # not keyed

    def state():
        kinds = bpy.data.objects, bpy.data.scenes, bpy.data.cameras, bpy.data.materials
        layers = [(layer.hide, layer.opacity, layer.use_lights) for layer in hero.data.layers]
        settings = scene.frame_current, scene.render.engine, scene.render.filepath, hero.data.users
        return [kind.keys() for kind in kinds], layers, settings, hero.location.x, scene.camera.location.z

    before = state()
    operators.import_grease_pencil()
    assert state() == before


def test_importing_again_after_recolouring_keeps_the_labels(studio, hero, read_png):
    operators.import_grease_pencil()
    operators.use_template(template="bird")
    desk = studio.desk
    desk.change_pose(desk.pose.with_points([(30, 9 + k) for k in range(len(desk.pose.points))]), ())
    hero.data.materials["Body"].grease_pencil.color = 0, 0, 1, 1
    operators.import_grease_pencil()
    assert (len(studio.saved.poses), studio.desk.finished) == (2, ["Hero_0001.png"])
    assert read_png(desk.folder / "Hero_0001.png")[32, 32].tolist() == [0, 0, 255, 255]


def test_the_trained_character_takes_the_pencils_place_and_it_can_still_be_imported_again(
    studio, hero, tmp_path
):
    operators.import_grease_pencil()
    operators.use_template(template="bird")
    desk, scene = studio.desk, bpy.context.scene
    for drawing in list(desk.labels.poses):
        desk.turn_to(drawing)
        desk.change_pose(
            desk.pose.with_points([(30 + k % 2, 14 + 2 * k) for k in range(len(desk.pose.points))]), ()
        )
    scene.charactergan_folder.minutes = 0.02
    with pytest.raises(RuntimeError, match=r"Hero_0005\.png has the same pose and another picture"):
        operators.train()
    assert (hero.hide_get(), hero.hide_render, scene.camera.name) == (True, True, "Character Camera")
    assert bpy.context.object.name == "Hero Character"
    scene.render.resolution_x = 200
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))

    drawings = {path: path.read_bytes() for path in desk.folder.glob("*.png")}
    bpy.context.view_layer.objects.active = bpy.data.objects["Hero"]
    operators.import_grease_pencil()
    assert {path: path.read_bytes() for path in desk.folder.glob("*.png")} == drawings


def test_removing_the_sample_gives_the_artists_camera_back(hero):
    scene = bpy.context.scene
    operators.add_sample()
    assert not hero.hide_render
    operators.remove_sample()
    assert (scene.camera.name, scene.render.resolution_x) == ("Camera", 64)


def test_what_is_missing_is_named(hero):
    hero.location.x = 50
    with pytest.raises(RuntimeError, match="sees nothing of Hero"):
        operators.import_grease_pencil()
    bpy.context.scene.camera = None
    with pytest.raises(RuntimeError, match="no camera"):
        operators.import_grease_pencil()
    bpy.context.view_layer.objects.active = None
    with pytest.raises(RuntimeError, match="Select a Grease Pencil"):
        operators.import_grease_pencil()
    assert not bpy.context.scene.charactergan_folder.path
