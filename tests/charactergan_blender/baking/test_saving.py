import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest

RENDER = """
import sys, bpy
for blend in sys.argv[1:]:
    bpy.ops.wm.open_mainfile(filepath=blend)
    assert not hasattr(bpy.types.Object, "charactergan")
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.render.filepath = "CYCLES", 1, blend + ".png"
    scene.frame_set(3)
    bpy.ops.render.render(write_still=True)
"""


@pytest.fixture
def project(pip, model):
    """A folder with the model and a bake, and a scene that has not been saved yet."""
    folder = pip.folder / "my project é"
    folder.mkdir()
    bpy.ops.charactergan.change_model(filepath=str(shutil.copy(model, folder)))
    pip.wave()
    pip.bake(directory=str(folder / "frames"))
    return folder


def save(path, **options):
    path.parent.mkdir(exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), **options)
    return path


def assert_whole(pip, folder):
    assert pip.character.model == folder / "pip.safetensors"
    assert Path(bpy.path.abspath(pip.settings.bake.image.filepath)).resolve().parent == folder / "frames"
    assert (pip.stale_frame(), pip.view.problem, pip.view.baked) == (None, "", True)


def test_the_preview_comes_back_after_reopening(pip):
    pip.hand.location.z += 0.1
    before = pip.preview()
    bpy.ops.wm.open_mainfile(filepath=str(save(pip.folder / "shot.blend")))
    assert np.array_equal(pip.preview(), before)
    pip.hand.location.z += 0.1
    assert not np.array_equal(pip.preview(), before)


@pytest.mark.parametrize("names", [["shot.blend"], ["shot.blend", "scenes/again.blend"]])
def test_the_whole_project_can_be_moved_after_save_and_save_as(pip, project, names):
    for name in names:
        save(project / name)
        assert_whole(pip, project)
    moved = project.rename(pip.folder / "moved")
    bpy.ops.wm.open_mainfile(filepath=str(moved / names[-1]))
    assert_whole(pip, moved)


@pytest.mark.parametrize("saved_before", [False, True])
def test_save_copy_leaves_both_files_whole(pip, project, saved_before):
    if saved_before:
        save(project / "shot.blend")
    copy = save(project / "backups/copy.blend", copy=True)
    assert_whole(pip, project)
    moved = project.rename(pip.folder / "moved")
    bpy.ops.wm.open_mainfile(filepath=str(moved / copy.relative_to(project)))
    assert_whole(pip, moved)


def test_a_blend_that_is_moved_alone_still_finds_its_model(pip, project):
    bpy.ops.wm.open_mainfile(filepath=str(save(project / "shot.blend").rename(pip.folder / "shot.blend")))
    assert pip.preview().any()


def test_without_the_add_on_a_fresh_bake_renders_and_a_stale_one_is_magenta(
    pip, project, look_alike, monkeypatch
):
    expected = pip.baked(3)
    pip.hand.location.z += 0.1  # not keyed, so the plane is showing the live preview
    pip.preview()
    fresh = save(project / "fresh.blend")
    pip.hand.keyframe_insert("location", frame=2)
    stale = save(project / "stale.blend")
    monkeypatch.setenv("BLENDER_USER_RESOURCES", str(pip.folder))
    subprocess.run([sys.executable, "-c", RENDER, fresh, stale], check=True)
    assert look_alike(pip.read_png(f"{fresh}.png"), expected)
    assert look_alike(pip.read_png(f"{stale}.png"), expected * np.uint8([1, 0, 1, 1]))

    bpy.ops.wm.open_mainfile(filepath=str(stale))
    assert pip.render()[..., 1].any()


def test_a_file_from_a_newer_release_says_so(pip):
    pip.settings.version += 1
    pip.settle()
    assert "newer CharacterGAN" in pip.view.problem


def test_a_file_of_the_first_format_still_opens(pip, model):
    """Blender 4.2 wrote it: the sample on bones, reaching 10 pixels and smiling by frame 3."""
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).with_name("format_1.blend")))
    bpy.ops.charactergan.change_model(filepath=str(model))
    labels, poses = pip.character.info.skeleton.keypoints, []
    for frame in (1, 3):
        bpy.context.scene.frame_set(frame)
        poses.append(pip.pose())
    assert [pose.states[labels.index("Head")] for pose in poses] == ["", "smile"]
    assert (poses[1].points - poses[0].points)[labels.index("Right-Hand")] == pytest.approx((10, 0), abs=0.02)
    assert [(clip.name, clip.loop) for clip in pip.settings.clips] == [("reach", True)]
    assert pip.settings.sheet.format == "phaser"
    assert pip.preview().any()


@pytest.mark.parametrize(
    "elsewhere",
    [
        "/home/ada/.config/blender/4.2/extensions/user_default/charactergan/sample/pip.safetensors",
        r"C:\Users\Ada\Blender\4.2\extensions\user_default\charactergan\sample\pip.safetensors",
    ],
)
def test_the_samples_model_is_found_on_another_computer(pip, model, elsewhere):
    pip.settings.model = pip.settings.model_last_seen = elsewhere
    assert pip.character.model == model
    assert pip.preview().any()
