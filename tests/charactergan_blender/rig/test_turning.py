import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan


@pytest.mark.parametrize("armature", ["never", "first", "last"])
def test_a_turn_between_two_poses_has_no_melted_in_betweens_and_leaves_them_as_keyed(pip, armature):
    scene, drawings = bpy.context.scene, pip.character.info.poses
    if armature == "first":
        operators.add_armature()
    for frame, drawing in ((1, "01.png"), (9, "02.png"), (13, "03.png"), (5, "04.png")):
        scene.frame_set(frame)
        operators.use_drawing(drawing=drawing)
        if frame == 5:
            operators.turn_around()
            turned = pip.pose()
        operators.key_pose()
    if armature == "last":
        operators.add_armature()

    poses = pip.addon("rig.sampling").sample_poses(pip.character, scene, range(1, 12))
    for pose, held in zip(
        poses, [drawings["01.png"]] * 4 + [turned] * 4 + [drawings["02.png"]], strict=False
    ):
        assert pose.mirrored == held.mirrored
        assert np.allclose(pose.points, held.points, atol=0.1)
    assert not np.allclose(poses[10].points, poses[8].points, atol=1)

    scene.frame_set(3)
    operators.use_drawing(drawing="05.png")
    operators.key_pose()
    first, second, third, fourth = pip.addon("rig.sampling").sample_poses(pip.character, scene, range(1, 5))
    assert not np.allclose(first.points, second.points, atol=1)
    assert armature == "last" or np.allclose(third.points, fourth.points, atol=0.1)  # it has a key of its own
