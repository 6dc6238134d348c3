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
