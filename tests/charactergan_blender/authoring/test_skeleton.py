import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan


@pytest.mark.parametrize("template", ["biped_side", "biped_front", "quadruped", "bird"])
def test_a_template_is_saved_in_the_character_folder(unlabelled, template):
    from charactergan.character.templates import TEMPLATES

    operators.use_template(template=template)
    assert unlabelled.saved.skeleton == TEMPLATES[template].skeleton


def test_a_skeleton_can_be_built_from_scratch(unlabelled):
    for name in ("Head", "Body", "Tail"):
        operators.add_keypoint(name=name)
    operators.toggle_bone(end="Head")
    operators.toggle_bone(start="Body", end="Tail")
    assert unlabelled.saved.skeleton.keypoints == ("Head", "Body", "Tail")
    assert unlabelled.bones() == {frozenset(("Head", "Body")), frozenset(("Head", "Tail"))}


def test_a_new_keypoint_hangs_from_the_selected_one_and_is_asked_for_in_every_drawing(labelled):
    bones, foot = labelled.bones(), labelled.point("Left-Foot")
    labelled.select("Right-Hand")
    operators.add_keypoint(name="Sword")
    saved = labelled.saved
    sword = saved.skeleton.keypoints.index("Sword")
    assert labelled.bones() == bones | {frozenset(("Right-Hand", "Sword"))}
    assert (saved.skeleton.layers[sword], labelled.desk.keypoint) == (2, sword)
    assert set(saved.unplaced.values()) == {frozenset([sword])}
    assert labelled.point("Left-Foot") == foot


def test_removing_any_keypoint_leaves_one_piece_and_can_be_undone(labelled):
    from charactergan.character.label_warnings import skeleton_errors

    before = labelled.saved
    for name in before.skeleton.keypoints:
        operators.remove_keypoint(keypoint=name)
        after = labelled.saved.skeleton
        assert name not in after.keypoints
        assert not skeleton_errors(after)
        operators.undo_labels()
    assert labelled.saved.skeleton == before.skeleton
    assert all(
        np.array_equal(pose.points, before.poses[name].points) for name, pose in labelled.saved.poses.items()
    )


@pytest.mark.parametrize("name", ["Tête, grande", '=1+1 "x"', "12"])
def test_renaming_and_relayering_keep_the_points(labelled, name):
    head, row = labelled.point("Head"), labelled.fields.keypoints[0]
    row.name, row.layer = name, 3
    assert (labelled.point(name), labelled.saved.skeleton.layers[0]) == (head, 3)
    assert {pose.layers[0] for pose in labelled.saved.poses.values()} == {3}


@pytest.mark.parametrize("name", ["neck", "", "Head:big"])
def test_a_name_that_could_not_be_read_back_is_refused(labelled, name):
    labelled.fields.keypoints[0].name = name
    assert "cannot be called" in labelled.desk.problem
    assert labelled.saved.skeleton.keypoints[0] == "Head"


def test_a_state_is_given_to_one_drawing_and_renamed_in_all(labelled):
    labelled.select("Right-Hand")
    hand, names = labelled.desk.keypoint, list(labelled.saved.poses)
    for name in names[:2]:
        operators.show_drawing(drawing=name)
        labelled.fields.state = "fist"
    operators.rename_state(state="fist", name="closed")
    assert [pose.states[hand] for pose in labelled.saved.poses.values()] == ["closed", "closed", "", "", ""]
    assert labelled.desk.skeleton.states[hand] == ("", "closed")
