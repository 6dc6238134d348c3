import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan
FEET = {f"{side}-{part}" for side in ("Left", "Right") for part in ("Foot", "Toe")}
pytestmark = pytest.mark.parametrize("kind", ["empties", "IK"])


def lengths(rig):
    points = rig.pip.pose().points
    return [np.linalg.norm(points[a] - points[b]) for a, b in rig.pip.character.info.skeleton.bones]


def drag(rig, label, shift):
    """Returns the keypoints that moved. No bone may change its length."""
    before, bones = rig.pip.pose().points, lengths(rig)
    operators.drag(keypoint=label, shift=shift)
    assert np.allclose(lengths(rig), bones, 0, 0.1)
    return rig.moved(before)


def test_a_hand_bends_its_arm_and_a_foot_stays_flat(rig, kind):
    hand, foot, toe = map(rig.make(kind).point, ("Right-Hand", "Left-Foot", "Left-Toe"))
    assert drag(rig, "Right-Hand", (60, -50)) == {"Right-Elbow", "Right-Hand"}
    assert np.allclose(rig.point("Right-Hand") - hand, (60, -50), 0, 0.1)
    assert drag(rig, "Left-Foot", (20, -40)) == {"Left-Knee", "Left-Foot", "Left-Toe"}
    assert np.allclose([rig.point("Left-Foot") - foot, rig.point("Left-Toe") - toe], (20, -40), 0, 0.1)
    assert drag(rig, "Right-Hand", (900, 0)) == {"Right-Elbow", "Right-Hand"}
    assert drag(rig, "Left-Elbow", (30, -30)) == {"Left-Elbow", "Left-Hand"}


@pytest.mark.parametrize("forward", [1, -1])
def test_the_hips_crouch_on_planted_feet_with_the_knees_forward_and_lift_them_in_a_jump(rig, kind, forward):
    rig.make(kind)
    if forward < 0:
        operators.turn_around()
    assert not drag(rig, "Torso", (0, 40)) & FEET
    for side in ("Left", "Right"):
        assert (rig.point(f"{side}-Knee") - rig.point(f"{side}-Foot"))[0] * forward > 20
    assert not drag(rig, "Neck", (20, 0)) & {*FEET, "Torso", "Left-Knee"}
    assert drag(rig, "Right-Hip", (0, -120)) > FEET


def test_it_is_keyed_with_auto_keying_and_not_without(rig, kind):
    keyed_frames = rig.make(kind).addon("rig.timeline").keyed_frames
    drag(rig, "Head", (10, 0))
    assert keyed_frames(rig.pip.character) == []
    bpy.context.scene.tool_settings.use_keyframe_insert_auto = True
    drag(rig, "Head", (10, 0))
    assert keyed_frames(rig.pip.character) == [1]


def test_the_pointer_takes_the_keypoint_that_it_is_on_and_nothing_far_from_the_character(rig, kind):
    character, pose = rig.make(kind).pip.character, rig.pip.pose()
    keypoint_at = rig.addon("posing.drag").keypoint_at
    taken = [keypoint_at(character, pose, complex(*point) + 2)[1] for point in pose.points]
    assert (taken, keypoint_at(character, pose, 480 + 40j)) == (list(range(len(pose.points))), None)
    rig.pip.preview()
    assert keypoint_at(character, pose, 345 + 215j)[1] == rig.index("Head")  # a cheek, far from any bone
