import bpy
import numpy as np
import pytest

PIXEL = 1 / 256


def hand_point(pip):
    return pip.pose().points[pip.character.info.skeleton.keypoints.index("Right-Hand")]


def new_empty():
    empty = bpy.data.objects.new("Mine", None)
    bpy.context.scene.collection.objects.link(empty)
    return empty


def test_empties_bones_and_the_command_line_give_the_same_frame(addon, pip, command_line, read_png):
    from charactergan.character.poses_file import read_poses, write_poses

    info, posing = pip.character.info, addon("rig.posing")
    pose = list(read_poses(addon.locations.SAMPLE / "clips/wave.csv", info.skeleton).values())[9]
    write_poses(pip.folder / "poses.csv", info.skeleton, {"wave": pose})
    command_line("render", pip.character.model, "--poses", pip.folder / "poses.csv", "-o", pip.folder / "out")
    expected, at_rest = read_png(pip.folder / "out/wave.png"), pip.preview()
    assert not np.array_equal(expected, at_rest)

    posing.apply_pose(pip.character, pose)
    assert np.array_equal(pip.preview(), expected)

    posing.apply_pose(pip.character, info.rest)
    bpy.ops.charactergan.add_armature()
    assert np.array_equal(pip.preview(), at_rest)
    posing.apply_pose(pip.character, pose)
    assert pip.hand.type == "ARMATURE"
    assert np.array_equal(pip.preview(), expected)
    pip.bake()
    assert np.array_equal(pip.baked(1), expected)


def test_up_and_right_in_the_viewport_are_up_and_right_in_the_picture(pip):
    before = hand_point(pip)
    pip.hand.location.x += 10 * PIXEL
    pip.hand.location.z += 4 * PIXEL
    assert hand_point(pip) - before == pytest.approx((10, -4))


def test_constraints_parents_and_drivers_on_the_animators_own_object_count(pip):
    before, parent, mine = hand_point(pip), new_empty(), new_empty()
    mine.parent = parent
    mine.constraints.new("COPY_LOCATION").target = pip.hand
    mine.constraints[0].use_offset = True
    parent.driver_add("location", 0).driver.expression = "frame / 256"
    pip.settings.keypoints["Right-Hand"].target = mine
    bpy.context.scene.frame_set(7)
    assert hand_point(pip) - before == pytest.approx((7, 0), abs=0.011)


def test_a_keypoint_can_follow_the_tail_of_any_bone(pip):
    keypoint, before = pip.settings.keypoints["Right-Hand"], hand_point(pip)
    bpy.ops.object.armature_add(location=pip.hand.location, radius=8 * PIXEL)
    keypoint.target, keypoint.bone, keypoint.end = bpy.context.object, "Bone", "TAIL"
    assert hand_point(pip) - before == pytest.approx((0, -8), abs=0.011)


def test_moving_turning_and_scaling_the_character_does_not_change_its_pose(pip):
    before, plane = pip.pose().points, pip.character.plane
    plane.location, plane.rotation_euler, plane.scale = (300, 2, -7), (0.3, 1, 2), (0, 0, 0)
    assert np.array_equal(pip.pose().points, before)


def test_a_rig_that_is_disabled_in_the_viewport_still_moves(pip):
    pip.wave()
    before = hand_point(pip)
    pip.hand.hide_viewport = True
    bpy.context.scene.frame_set(3)
    assert hand_point(pip)[0] - before[0] == pytest.approx(0.1 / PIXEL, abs=0.011)


def test_states_layers_hiding_and_mirroring_can_be_keyframed(pip):
    scene, head = bpy.context.scene, pip.settings.looks["Head"]
    bpy.ops.charactergan.key_pose()
    first = pip.pose()
    scene.frame_set(3)
    head.state, head.layer, pip.settings.mirrored = "smile", "5", True
    pip.settings.looks["Scarf"].hidden = True
    bpy.ops.charactergan.key_pose()
    labels = pip.character.info.skeleton.keypoints
    scene.frame_set(2)
    pose = pip.pose()
    assert (pose.states, pose.layers, pose.mirrored, pose.hidden.any()) == (
        first.states,
        first.layers,
        False,
        False,
    )
    scene.frame_set(3)
    pose, index = pip.pose(), labels.index("Head")
    assert (pose.states[index], pose.layers[index], pose.mirrored) == ("smile", 5, True)
    assert np.flatnonzero(pose.hidden).tolist() == [labels.index("Scarf")]


def test_renaming_a_keypoints_object_or_the_plane_changes_nothing(pip):
    before = pip.preview()
    pip.hand.name, pip.character.plane.name = "Paw", "Hero"
    assert np.array_equal(pip.preview(), before)


def test_a_deleted_keypoint_is_named_and_comes_back_with_its_keyframes(addon, pip):
    pip.wave()
    bpy.context.scene.frame_set(3)
    before = pip.preview()
    addon("scene.selection").select_only(bpy.context, pip.hand)
    bpy.ops.object.delete()
    pip.settle()
    assert "Right-Hand" in pip.view.problem
    with pytest.raises(RuntimeError, match="no object or bone for Right-Hand"):
        pip.bake()
    bpy.context.scene.frame_set(1)
    bpy.ops.charactergan.restore_keypoints()
    bpy.context.scene.frame_set(3)
    assert np.array_equal(pip.preview(), before)


def test_a_keypoint_whose_object_was_purged_gets_a_new_one(pip):
    before = pip.preview()
    bpy.data.objects.remove(pip.hand)
    bpy.ops.charactergan.restore_keypoints()
    assert np.array_equal(pip.preview(), before)


@pytest.mark.parametrize("far", [1e9, float("nan")])
def test_a_keypoint_at_an_impossible_place_is_named(pip, far):
    pip.hand.location.x = far
    with pytest.raises(RuntimeError, match="Right-Hand is more than"):
        pip.bake()
