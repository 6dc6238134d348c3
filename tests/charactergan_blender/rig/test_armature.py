import bpy
import numpy as np
import pytest


def moved(pip, before):
    labels, distances = (
        pip.character.info.skeleton.keypoints,
        np.linalg.norm(pip.pose().points - before, axis=1),
    )
    return {label for label, distance in zip(labels, distances, strict=True) if distance > 0.1}


def test_bones_are_grouped_by_layer_and_turning_an_elbow_swings_the_hand(pip):
    before, skeleton = pip.pose().points, pip.character.info.skeleton
    bpy.ops.charactergan.add_armature()
    bones = pip.settings.armature.pose.bones
    for label, layer in zip(skeleton.keypoints, skeleton.layers, strict=True):
        assert [group.name for group in bones[label].bone.collections] == [f"Layer {layer}"]
    assert moved(pip, before) == set()
    bones["Right-Elbow"].rotation_euler.z += 1
    assert moved(pip, before) == {"Right-Hand"}


def test_the_bones_take_over_the_keyframes(pip):
    scene, poses = bpy.context.scene, {}
    pip.wave()
    scene.frame_set(3)
    pip.settings.looks["Head"].state = "smile"
    bpy.ops.charactergan.key_pose()
    for frame in (1, 3):
        scene.frame_set(frame)
        poses[frame] = pip.pose()
    bpy.ops.charactergan.add_armature()
    for frame, pose in poses.items():
        scene.frame_set(frame)
        assert (moved(pip, pose.points), pip.pose().states) == (set(), pose.states)
    with pytest.raises(RuntimeError, match="already has an armature"):
        bpy.ops.charactergan.add_armature()


def test_ik_bends_the_limb_to_its_handle_and_switching_keeps_the_pose(pip):
    bpy.ops.charactergan.add_armature()
    bpy.ops.charactergan.use_drawing(drawing=list(pip.character.info.poses)[3])
    before, bones = pip.pose().points, pip.settings.armature.pose.bones
    bpy.ops.charactergan.switch_ik(use_ik=True)
    assert moved(pip, before) == set()

    handle = bones["IK Right-Hand"]
    matrix = handle.matrix.copy()
    goal = matrix.translation = handle.head.lerp(bones["Right-Shoulder"].head, 0.3)
    handle.matrix = matrix
    assert moved(pip, before) == {"Right-Elbow", "Right-Hand"}
    assert (bones["Right-Hand"].head - goal).length < 0.5 / 256

    bent = pip.pose().points
    bpy.ops.charactergan.switch_ik(use_ik=False)
    assert moved(pip, bent) == set()


@pytest.mark.parametrize("bones", [False, True])
def test_the_pose_library_gives_every_drawings_pose(pip, bones):
    if bones:
        bpy.ops.charactergan.add_armature()
    for name, pose in pip.character.info.poses.items():
        bpy.ops.charactergan.use_drawing(drawing=name)
        assert np.allclose(pip.pose().points, pose.points, atol=0.011, equal_nan=True)
        assert (pip.pose().states, pip.pose().layers) == (pose.states, pose.layers)


@pytest.mark.parametrize("bones", [False, True])
def test_turning_around_mirrors_the_pose_in_place(pip, bones):
    if bones:
        bpy.ops.charactergan.add_armature()
    before = pip.pose()
    bpy.ops.charactergan.turn_around()
    assert pip.pose().mirrored
    assert np.allclose(pip.pose().points, before.flipped(before.points[:, 0].mean()).points, atol=0.011)


def test_deleting_the_armature_can_bring_the_empties_back(pip):
    pip.wave()
    empty = pip.hand
    bpy.ops.charactergan.add_armature()
    bpy.ops.object.delete()
    bpy.ops.charactergan.restore_keypoints()
    assert (pip.hand, empty.visible_get(), pip.view.problem) == (empty, True, "")
