import math
import shutil
from dataclasses import astuple
from pathlib import Path

import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan


@pytest.fixture
def own(addon, pip, tmp_path):
    """The sample, with a copy of its folder open."""
    operators.open_folder(directory=str(shutil.copytree(addon.locations.SAMPLE / "pip", tmp_path / "Pip")))
    return pip


def switch(pip, name):
    return pip.character.looks_owner.charactergan.switches[name]


def timeline(pip, frames):
    return pip.addon("rig.sampling").sample_poses(pip.character, bpy.context.scene, frames)


def picture_file(path, colour, size=(20, 90)):
    image = bpy.data.images.new("picture", *size, alpha=True)
    image.generated_color = colour
    image.filepath_raw, image.file_format = str(path), "PNG"
    image.save()
    return str(path)


def count(pixels, colour):
    return (pixels == colour).all(2).sum()


def test_keyed_switches_reach_preview_bake_and_sheet_as_the_command_line_draws_them(
    pip, model, command_line, read_png, tmp_path
):
    operators.key_pose()
    bpy.context.scene.frame_set(2)
    switch(pip, "Mouth").state, sword = "D", switch(pip, "Weapon")
    sword.state, sword.layer, sword.turn = "sword", "3", math.radians(-20)
    operators.key_pose()
    pip.addon("rig.switches").key_stretch(pip.character, "Frame", "smear", range(3, 4))
    assert [len(pose.switches) for pose in timeline(pip, [1, 2, 3])] == [0, 2, 3]
    operators.export_poses(filepath=str(tmp_path / "poses.csv"))
    command_line(
        "render", model, "--poses", tmp_path / "poses.csv", "--canvas=drawings", "-o", tmp_path / "drawn"
    )

    bpy.context.scene.frame_set(2)
    pip.preview()
    shown = pip.view.channel.frame
    pip.bake()
    for frame in (1, 2, 3):
        assert np.array_equal(pip.baked(frame), read_png(tmp_path / "drawn" / f"poses_{frame:04}.png"))
    assert np.array_equal(shown.on(pip.character.info.canvas), pip.baked(2))
    bake = pip.addon("baked.record").Bake.of(pip.character)
    assert bake.canvas.holds(shown.box)
    assert not pip.character.info.canvas.holds(shown.box)

    operators.export_sheet(filepath=str(tmp_path / "sheet.png"))
    frames = [read_png(bake.sequence.path(frame)) for frame in (1, 2, 3)]
    assert read_png(tmp_path / "sheet.png")[..., 3].sum() == sum(frame[..., 3].sum() for frame in frames)
    pip.addon("rig.switches").key_state(pip.character, "mouth", "a", 2)
    assert pip.stale_frame() == 2


def test_switch_keys_pass_to_the_armature_and_survive_posing_and_saving(pip, tmp_path):
    keys = pip.addon("rig.switches")
    for frame, state in [(1, ""), (4, "B"), (6, "X")]:
        keys.key_state(pip.character, "Mouth", state, frame)
    sword = switch(pip, "Weapon")
    sword.state = "sword"
    for frame, turn in [(1, 0), (7, 3)]:
        sword.turn = turn
        sword.keyframe_insert("turn", frame=frame)
    before = [pose.switches for pose in timeline(pip, range(1, 8))]
    assert len(set(before)) == 7
    operators.add_armature()
    bpy.context.scene.frame_set(5)
    bpy.context.scene.tool_settings.use_keyframe_insert_auto = True
    operators.use_drawing(drawing="05.png")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert [pose.switches for pose in timeline(pip, range(1, 8))] == before


def test_a_poses_file_keys_its_switches(pip, tmp_path):
    from charactergan.character.poses_file import write_poses

    info = pip.character.info
    armed = info.rest.switched("Weapon", "sword", 1, 200).switched("Eyes", "blink")
    poses = {"a": info.rest, "b": armed, "c": info.rest.switched("Weapon", "sword"), "d": info.rest}
    write_poses(tmp_path / "clip.csv", info.skeleton, poses)
    operators.import_poses(filepath=str(tmp_path / "clip.csv"))
    assert [pose.switches for pose in timeline(pip, range(1, 5))] == [
        pose.switches for pose in poses.values()
    ]


def test_a_prop_is_added_swapped_and_repainted_with_no_training(own, model, tmp_path):
    sample = model.read_bytes()
    red = picture_file(tmp_path / "staff.png", (1, 0, 0, 1))
    operators.add_prop(filepath=red, switch="Weapon", keypoint="Right-Hand")
    assert count(own.preview(), (255, 0, 0, 255)) > 1000
    assert (model.read_bytes(), own.character.model.parent) == (sample, tmp_path / "Pip")
    own.bake()
    assert own.stale_frame() is None

    picture_file(tmp_path / "Pip/attachments/Weapon/staff.png", (0, 1, 0, 1))
    operators.update_attachments()
    assert own.stale_frame() is not None
    assert count(own.preview(), (0, 255, 0, 255)) > 1000
    switch(own, "Weapon").state = "sword"
    assert count(own.preview(), (0, 255, 0, 255)) == 0


def test_a_patch_is_added_and_a_useless_one_changes_nothing(own, tmp_path):
    folder = tmp_path / "Pip"
    own.settings.switches["Mouth"].state = "D"
    shouting = own.preview()
    own.settings.switches["Mouth"].state = "(default)"
    overlay = shutil.copy(folder / "attachments/Mouth/D.png", tmp_path / "shout.png")
    operators.add_patch(filepath=str(overlay), switch="Voice", drawing="01.png")
    assert np.array_equal(own.preview(), shouting)

    files = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    with pytest.raises(RuntimeError, match="Name the drawing"):
        operators.add_patch(filepath=str(overlay), switch="Voice", state="again")
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == files


def test_a_drawn_frame_replaces_only_its_frame(own, read_png, tmp_path):
    own.wave()
    operators.turn_around()
    own.bake()
    before = [own.baked(frame) for frame in (1, 2, 3)]
    bpy.context.scene.frame_set(2)
    operators.paint_over_frame()
    own.bake()
    assert all(np.array_equal(own.baked(frame), picture) for frame, picture in enumerate(before, 1))
    assert [pose.state_of("Frame") for pose in timeline(own, [1, 2, 3])] == ["", "drawn_0002", ""]

    bpy.context.scene.frame_set(3)
    operators.add_drawn_frame(
        filepath=str(tmp_path / "Pip/attachments/Frame/smear.png"), state="back", follow=True
    )
    own.bake()
    assert np.array_equal(own.baked(3), read_png(tmp_path / "Pip/attachments/Frame/smear.png")[:, ::-1])
    assert [pose.state_of("Frame") for pose in timeline(own, [1, 2, 3, 4])] == ["", "drawn_0002", "back", ""]


def test_a_removed_picture_leaves_its_file_and_its_keyed_frames_show_nothing(own, tmp_path):
    plain = own.preview()
    own.addon("rig.switches").key_stretch(own.character, "Mouth", "D", range(1, 3))
    assert not np.array_equal(own.preview(), plain)
    operators.remove_attachment(switch="Mouth", state="D")
    operators.update_attachments()
    bpy.context.scene.frame_set(2)
    assert np.array_equal(own.preview(), plain)
    assert "".join(own.character.info.skeleton.switches[0].states) == "ABCEFGHX"
    operators.add_patch(filepath=str(tmp_path / "Pip/attachments/Mouth/D.png"), switch="Mouth", drawing="01")
    assert [pose.state_of("Mouth") for pose in timeline(own, [1, 2, 3])] == ["D", "D", ""]


def test_attaching_changes_neither_another_baked_file_nor_a_later_version(own, tmp_path, capfd):
    operators.update_attachments()
    model, approved = own.character.model, own.character.info.fingerprint
    own.bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "approved.blend"))
    operators.remove_attachment(switch="Eyes", state="blink")
    assert (own.character.model, own.character.is_behind) == (model, False)
    later = model.read_bytes()

    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "approved.blend"))
    assert (own.character.info.fingerprint, own.stale_frame()) == (approved, None)
    assert "earlier model" not in capfd.readouterr().out
    own.bake()
    assert "pip was drawn by an earlier model" in capfd.readouterr().out
    operators.add_drawn_frame(filepath=picture_file(tmp_path / "flash.png", (1, 0, 0, 1)))
    assert count(own.preview(), (255, 0, 0, 255)) > 1000
    assert model.read_bytes() == later
    operators.use_version(character=own.character.name)
    assert (own.character.model, own.character.is_behind) == (model, False)


def test_a_key_that_was_dragged_past_the_last_state_shows_nothing_and_can_be_keyed_around(pip):
    pip.addon("rig.switches").key_state(pip.character, "Eyes", "blink", 1)
    pip.addon("rig.keyframes").curves_on(pip.character.plane)[0].keyframe_points[0].co.y = 50
    bpy.context.scene.frame_set(2)
    operators.key_blink()
    assert [pose.state_of("Eyes") for pose in timeline(pip, [1, 2, 9])] == ["", "blink", ""]


def test_a_file_that_the_first_release_with_switches_saved_keeps_its_keys(pip, model):
    """Never replace the file."""
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).with_name("switches.blend")))
    operators.change_model(filepath=str(model))
    shown = [[astuple(choice) for choice in pose.switches] for pose in timeline(pip, [1, 2])]
    assert shown == [[], [("Mouth", "D", None, 0), ("Weapon", "sword", 3, -20)]]
