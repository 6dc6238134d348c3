import shutil

import bpy
import numpy as np
import pytest


def test_blenders_render_of_the_bake_equals_the_pngs(pip, look_alike):
    scene = bpy.context.scene
    pip.wave()
    scene.frame_start = scene.frame_current = 2
    pip.bake()
    renders = pip.render(animation=True)
    assert pip.shown_image().source == "SEQUENCE"
    assert all(look_alike(render, pip.baked(frame)) for frame, render in enumerate(renders, 2))
    assert not look_alike(*renders)


@pytest.mark.parametrize("persistent_data", [False, True])
def test_frames_that_are_not_baked_or_are_stale_are_drawn_on_the_spot(pip, look_alike, persistent_data):
    scene = bpy.context.scene
    pip.bake()
    pip.wave()
    scene.render.use_persistent_data, pip.hand.hide_render = persistent_data, True
    renders = pip.render(animation=True)
    pip.bake()
    assert [look_alike(render, pip.baked(frame)) for frame, render in enumerate(renders, 1)] == [True] * 3
    assert scene.render.use_persistent_data == persistent_data


def test_a_frame_that_cannot_be_drawn_is_magenta_and_says_why(pip, model, capfd):
    copy = shutil.copy(model, pip.folder / "hero.safetensors")
    bpy.ops.charactergan.change_model(filepath=str(copy))
    copy.unlink()
    render = pip.render()
    seen = render[render[..., 3] == 255]
    assert len(seen) > 0
    assert np.all(seen[:, 1] == 0)
    assert "hero.safetensors" in capfd.readouterr().err


def test_a_farm_needs_neither_the_model_nor_a_worker_for_a_fresh_bake(pip, model, look_alike):
    copy = shutil.copy(model, pip.folder / "hero.safetensors")
    bpy.ops.charactergan.change_model(filepath=str(copy))
    pip.wave()
    pip.bake()
    expected = pip.baked(3)
    bpy.ops.wm.save_as_mainfile(filepath=str(pip.folder / "shot.blend"))
    copy.unlink()
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    bpy.context.scene.frame_set(3)
    assert look_alike(pip.render(), expected)


def test_disabling_the_add_on_leaves_the_bake_to_render(addon, pip, look_alike):
    pip.wave()
    pip.bake()
    expected, package = pip.baked(3), addon.engine.__package__
    pip.hand.location.z += 0.1  # not keyed, so the plane is showing the live preview
    pip.preview()
    bpy.ops.preferences.addon_disable(module=package)
    try:
        bpy.context.scene.frame_set(3)
        assert look_alike(pip.render(), expected)
    finally:
        bpy.ops.preferences.addon_enable(module=package)


def test_with_time_stretching_every_engine_shows_the_frames_own_file(small, look_alike):
    scene, eevee = bpy.context.scene, "BLENDER_EEVEE_NEXT" if bpy.app.version < (5, 0) else "BLENDER_EEVEE"
    for stretched, engine in ((200, eevee), (200, "CYCLES"), (100, "CYCLES")):
        scene.render.frame_map_new = stretched
        small.bake()
        scene.frame_set(4)
        render = small.render(engine=engine)
        assert small.shown_image().source == "SEQUENCE"
        assert [look_alike(render, small.baked(frame)) for frame in (2, 4)] == [False, True]


def instance(plane):
    scene, (home,) = bpy.context.scene, plane.users_collection
    scene.collection.children.unlink(home)
    empty = bpy.data.objects.new("instance", None)
    empty.instance_type, empty.instance_collection = "COLLECTION", home
    scene.collection.objects.link(empty)


def background(plane):
    scene = bpy.context.scene
    bpy.ops.scene.new(type="EMPTY")
    bpy.context.scene.background_set, bpy.context.scene.camera = scene, scene.camera


@pytest.mark.parametrize("show_through", [instance, background])
def test_a_character_in_an_instance_or_a_background_scene_moves(addon, small, look_alike, show_through):
    expected, plane = small.render(animation=True), small.character.plane
    assert not look_alike(expected[0], expected[-1])
    show_through(plane)
    assert all(map(look_alike, small.render(animation=True), expected))

    small.save("shot.blend")
    assert not plane.charactergan.bake.fresh
    bpy.ops.charactergan.bake(character=plane.name)
    small.save("shot.blend")
    assert plane.charactergan.bake.fresh
    assert all(map(look_alike, small.render(animation=True), expected))
