import bpy
import pytest

operators = bpy.ops.charactergan


@pytest.fixture(params=["empties", "armature"])
def speech(pip, request, tmp_path):
    if request.param == "armature":
        operators.add_armature()
    (tmp_path / "line.tsv").write_text("0.00\tX\n0.10\tD\n0.25\tA\n0.50\tX\n")
    options = pip.character.plane.charactergan_speech
    options.filepath, options.start = str(tmp_path / "line.tsv"), 3
    bpy.context.scene.render.fps = 12
    return options


def shown(pip, switch, frames=range(1, 13)):
    poses = pip.addon("rig.sampling").sample_poses(pip.character, bpy.context.scene, frames)
    return "".join(
        (pose.states[0] if switch == "Head" else pose.state_of(switch))[:1] or "-" for pose in poses
    )


def test_a_line_is_stepped_and_replaces_only_the_keys_beneath_it(pip, speech):
    operators.key_lip_sync()
    assert (shown(pip, "Mouth"), bpy.context.scene.frame_end) == ("--XDDAAAX---", 9)
    assert shown(pip, "Mouth", [3.9, 5.9]) == "XD"
    speech.start, speech.table["D"].state = 1, "F"
    operators.key_lip_sync()
    assert shown(pip, "Mouth") == "XFFAAAXAX---"
    assert pip.pose().state_of("Mouth") == "X"


def test_eyes_blink_whatever_the_mouth_does(pip, speech):
    operators.key_lip_sync()
    for frame in (9, 4):
        bpy.context.scene.frame_set(frame)
        operators.key_blink()
    assert (shown(pip, "Eyes"), shown(pip, "Mouth")) == ("---bb---bb--", "--XDDAAAX---")


def test_eyes_that_were_left_shut_by_adding_the_patch_open_around_a_blink(pip, speech):
    pip.character.looks_owner.charactergan.switches["Eyes"].state = "blink"
    bpy.context.scene.frame_set(4)
    operators.key_blink()
    assert shown(pip, "Eyes") == "---bb-------"


def test_a_hidden_armature_with_no_other_keys_still_speaks(pip, speech):
    operators.key_lip_sync()
    pip.hand.hide_viewport = True
    bpy.context.scene.frame_set(6)
    assert (pip.pose().state_of("Mouth"), shown(pip, "Mouth")) == ("A", "--XDDAAAX---")


def test_a_keypoints_states_speak_too_and_corrections_outlast_the_line(pip, speech, tmp_path):
    speech.mouth = "Head"
    speech.table["A"].state = "smile"
    (tmp_path / "next.dat").write_text("MohoSwitch1\n1 X\n3 A\n5 growl\n7 D\n9 X\n")
    speech.filepath, speech.cue_fps = str(tmp_path / "next.dat"), 24
    with pytest.raises(RuntimeError, match="No state is known for growl"):
        operators.key_lip_sync()
    speech.table["growl"].state = "(default)"
    operators.key_lip_sync()
    assert (shown(pip, "Head"), shown(pip, "Mouth")) == ("---s-s------", "-" * 12)
