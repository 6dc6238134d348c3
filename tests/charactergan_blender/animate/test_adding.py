import shutil

import bpy
import numpy as np
import pytest


def test_each_keypoint_gets_an_empty_of_its_name_grouped_by_layer(pip):
    info = pip.character.info
    for label, layer in zip(info.skeleton.keypoints, info.skeleton.layers, strict=True):
        empty = bpy.data.objects[label]
        assert (empty.type, empty.users_collection[0].name) == ("EMPTY", f"pip Layer {layer}")
    assert np.allclose(pip.pose().points, info.rest.points, atol=0.01)


@pytest.mark.parametrize("saved", [False, True])
def test_f12_in_blenders_startup_scene_gives_the_frame_as_drawn(pip, model, look_alike, tmp_path, saved):
    bpy.ops.wm.read_homefile()
    if saved:
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "hero.blend"))
    bpy.ops.charactergan.add_character(filepath=str(model))
    assert look_alike(pip.render(), pip.preview())


def test_the_first_view_blends_soft_edges_in_one_pass_and_a_later_choice_is_kept(model):
    bpy.ops.wm.read_homefile()
    areas = bpy.context.window_manager.windows[0].screen.areas
    shading = next(area for area in areas if area.type == "VIEW_3D").spaces.active.shading
    bpy.ops.charactergan.add_character(filepath=str(model))
    assert (shading.type, bpy.context.scene.eevee.taa_samples) == ("MATERIAL", 1)
    shading.type = "SOLID"
    bpy.ops.charactergan.add_character(filepath=str(model))
    assert (shading.type, shading.color_type) == ("SOLID", "TEXTURE")


def test_the_scene_is_left_alone_on_request_and_for_a_second_character(model):
    scene = bpy.context.scene
    bpy.ops.charactergan.add_character(filepath=str(model), set_up_scene=False)
    bpy.ops.charactergan.add_character(filepath=str(model))
    assert (scene.camera, scene.render.resolution_x, scene.render.film_transparent) == (None, 1920, False)


@pytest.mark.parametrize("content", [None, b"", b"not a model at all", "cut off"])
def test_a_file_that_is_no_model_is_named_and_adds_nothing(model, tmp_path, content):
    path = tmp_path / "holiday.safetensors"
    if content is not None:
        path.write_bytes(model.read_bytes()[:100] if content == "cut off" else content)
    with pytest.raises(RuntimeError, match=r"holiday\.safetensors") as error:
        bpy.ops.charactergan.add_character(filepath=str(path))
    assert "Traceback" not in str(error.value)
    assert not bpy.data.objects


def test_a_worker_that_cannot_start_is_named_in_the_panel_and_by_the_bake(pip, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setenv("CHARACTERGAN_PYTHON", "/nowhere/python")
        pip.hand.location.z += 0.013
        pip.settle()
        assert "/nowhere/python" in pip.view.problem
        with pytest.raises(RuntimeError, match="cannot start with /nowhere/python: No such file"):
            pip.bake()
    assert pip.preview().any()


def test_processor_only_overrules_the_device(addon, pip, monkeypatch):
    preferences = bpy.context.preferences.addons[addon.preferences.__package__].preferences
    monkeypatch.setenv("CHARACTERGAN_DEVICE", "abacus")
    pip.settings.refine = True  # which runs on the device
    try:
        preferences.processor_only = True
        pip.hand.location.z += 0.017
        assert pip.preview().any()
        assert not pip.view.problem
        preferences.processor_only = False
        pip.hand.location.z += 0.017
        pip.settle()
        assert "abacus" in pip.view.problem
    finally:
        preferences.processor_only = False
        addon.engine.stop()


def test_the_sample_comes_with_its_clips(addon, pip):
    from charactergan.character.poses_file import read_poses

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.charactergan.add_sample()
    assert [clip.name for clip in pip.settings.clips] == ["walk", "jump", "wave", "attack"]
    for clip in pip.settings.clips:
        poses = read_poses(addon.locations.SAMPLE / f"clips/{clip.name}.csv", pip.character.info.skeleton)
        for frame, pose in zip(range(clip.start, clip.end + 1), poses.values(), strict=True):
            bpy.context.scene.frame_set(frame)
            assert np.array_equal(pip.pose().points, pose.points)
            assert (pip.pose().states, pip.pose().layers) == (pose.states, pose.layers)
            assert pip.pose().switches == pose.switches


def test_a_model_that_was_moved_can_be_found_again(pip, model):
    copy = pip.folder / "hero.safetensors"
    bpy.ops.charactergan.change_model(filepath=str(shutil.copy(model, copy)))
    before = pip.preview()
    moved = copy.rename(pip.folder / "moved.safetensors")
    pip.settle()
    assert "hero.safetensors" in pip.view.problem
    bpy.ops.charactergan.change_model(filepath=str(moved))
    assert np.array_equal(pip.preview(), before)


@pytest.mark.parametrize("how", ["our button", "shift d"])
def test_a_duplicate_has_its_own_pose_picture_and_bake(pip, how):
    pip.wave()
    original, files = pip.character.plane, pip.bake()
    if how == "our button":
        bpy.ops.charactergan.duplicate()
    else:
        for part in original.children_recursive:
            part.select_set(True)
        bpy.ops.object.duplicate()
    assert pip.character.plane != original
    pip.hand.animation_data_clear()
    pip.hand.location.z += 0.1
    copy = pip.preview()
    assert not set(pip.bake().values()) & set(files.values())

    bpy.ops.charactergan.select(character=original.name)
    assert pip.stale_frame() is None
    assert pip.shown_image() == pip.settings.bake.image
    assert not np.array_equal(pip.baked(1), copy)


def test_an_early_model_gives_way_to_the_finished_one(pip, model):
    early = pip.folder / "hero.early.safetensors"
    bpy.ops.charactergan.change_model(filepath=str(shutil.copy(model, early)))
    finished = early.rename(pip.folder / "hero.safetensors")
    assert pip.preview().any()
    assert pip.character.model == finished
