import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan
KEYS = (1, 7, 13, 19)


@pytest.fixture
def keyed(rig):
    bpy.context.scene.frame_end = 40
    rig.make("FK").key(rig.clip("jump")[::9], KEYS)
    return rig


def influences(rig, frames):
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        found.append(rig.bones["Right-Knee"].constraints["IK"].influence)
    return found


def all_keys(rig):
    curves = rig.curves(rig.pip.settings.armature)
    return {(c.data_path, c.array_index, *key.co) for c in curves for key in c.keyframe_points}


def test_keys_made_by_turning_bones_outlast_ik_and_the_way_back(rig):
    rig.make("FK")
    for frame in KEYS:
        for name in ("Right-Hip", "Right-Knee", "Left-Elbow"):
            rig.bones[name].rotation_euler.z = np.sin(frame)
            rig.bones[name].keyframe_insert("rotation_euler", frame=frame)
    before, keys = rig.points(range(1, 20)), all_keys(rig)
    operators.switch_ik(use_ik=True)
    assert np.allclose(rig.points(KEYS), before[::6], 0, 0.1)
    assert all_keys(rig) > keys
    operators.switch_ik(use_ik=False)
    assert np.allclose(rig.points(range(1, 20)), before, 0, 0.1)
    assert all_keys(rig) > keys


def test_keys_made_with_ik_outlast_fk_and_an_unkeyed_edit_stays(keyed):
    operators.switch_ik(use_ik=True)
    handle = keyed.bones["IK Right-Foot"]
    bpy.context.scene.frame_set(7)
    handle.location.y += 0.1
    handle.rotation_euler.z += 0.5
    operators.key_pose()
    before = keyed.points(KEYS)
    bpy.context.scene.frame_set(13)
    keyed.bones["Neck"].rotation_euler.z += 0.3
    now = keyed.pip.pose().points
    operators.switch_ik(use_ik=False)
    assert keyed.moved(now) == set()
    assert np.allclose(keyed.points(KEYS), before, 0, 0.1)


def test_one_limb_switches_alone_and_only_in_the_clip_under_the_playhead(keyed):
    keyed.addon("rig.clips").add_clip(keyed.pip.character, "jump", range(1, 20))
    keyed.key(keyed.clip("walk")[::8], (20, 30, 40))
    before = keyed.points(range(1, 41))
    bpy.context.scene.frame_set(10)
    operators.switch_ik(use_ik=True, limb="Right-Foot")
    assert influences(keyed, (1, 19, 20, 40)) == [1, 1, 0, 0]
    assert keyed.bones["Left-Knee"].constraints["IK"].influence == 0
    same = [frame - 1 for frame in (*KEYS, 10, *range(20, 41))]
    assert np.allclose(keyed.points(range(1, 41))[same], before[same], 0, 0.1)
    with pytest.raises(RuntimeError, match=r'No limb ends in "Tail", only in .*Right-Foot'):
        operators.switch_ik(limb="Tail")


def test_with_auto_keying_it_is_keyed_from_this_frame_on(keyed):
    before, scene = keyed.points(range(1, 20)), bpy.context.scene
    scene.tool_settings.use_keyframe_insert_auto = True
    for frame, use_ik in ((5, True), (13, False)):
        scene.frame_set(frame)
        operators.switch_ik(use_ik=use_ik)
    assert influences(keyed, (1, 4, 5, 12, 13, 19)) == [0, 0, 1, 1, 0, 0]
    same = [frame - 1 for frame in (1, 2, 3, 4, 5, 7, 13, 19)]
    assert np.allclose(keyed.points(range(1, 20))[same], before[same], 0, 0.1)


@pytest.mark.parametrize("earlier", ["action", "strip", "cycle"])
def test_other_actions_strips_and_cycles_play_as_they_did(keyed, earlier):
    armature, scene = keyed.pip.settings.armature, bpy.context.scene
    for curve in keyed.curves(armature):
        if "IK " in curve.data_path:  # as if only the FK bones had been keyed
            curve.mute = True
        elif earlier == "cycle":
            curve.modifiers.new("CYCLES")
    if earlier == "action":
        operators.add_action_clips()
        armature.animation_data.action = None
        operators.key_pose()
    elif earlier == "strip":
        keyed.push_down(armature)
    for curves in keyed.addon("rig.keyframes").curve_lists(bpy.data.actions[0]):
        for curve in [curve for curve in curves if curve.mute]:
            curves.remove(curve)

    def played():
        poses = keyed.addon("rig.clips").sample_clips(keyed.pip.character, scene)[0].poses
        return np.array([pose.points for pose in poses])[:: 6 if earlier == "cycle" else 1]

    before = played()
    operators.switch_ik(use_ik=True)
    assert np.allclose(played(), before, 0, 0.2)
    assert influences(keyed, [3]) == [1]
