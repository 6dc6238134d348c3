from dataclasses import replace

import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan


def test_keypoints_are_asked_for_in_order_and_each_is_saved_at_once(unlabelled):
    operators.use_template(template="biped_side")
    operators.place_keypoint(x=40, y=10.5)
    assert unlabelled.point("Head") == (40, 10.5)
    operators.hide_keypoint()
    operators.place_keypoint(keypoint="Head", x=41, y=11)
    operators.place_keypoint(x=42, y=40)
    assert (unlabelled.point("Head"), unlabelled.point("Torso")) == ((41, 11), (42, 40))
    assert np.isnan(unlabelled.point("Neck")).all()
    assert unlabelled.saved.unplaced[unlabelled.desk.drawing] == set(range(3, 17))


def test_undo_and_redo_change_the_files_and_return_to_the_drawing(labelled):
    drawing, head = labelled.desk.drawing, labelled.point("Head")
    operators.place_keypoint(keypoint="Head", x=1, y=2)
    operators.show_drawing(step=1)
    operators.undo_labels()
    assert (labelled.desk.drawing, labelled.point("Head")) == (drawing, head)
    operators.undo_labels(redo=True)
    assert labelled.point("Head") == (1, 2)


def test_what_another_program_saved_is_neither_overwritten_nor_undone(labelled):
    from charactergan.character.labels import save_labels

    operators.place_keypoint(keypoint="Head", x=1, y=2)
    labels, last = labelled.saved, list(labelled.saved.poses)[-1]
    save_labels(labelled.desk.folder, labels.with_pose(last, replace(labels.poses[last], mirrored=True)))
    operators.undo_labels()
    operators.place_keypoint(keypoint="Neck", x=3, y=4)
    assert labelled.saved.poses[last].mirrored


def test_a_damaged_labels_file_is_reported_and_left_alone(labelled):
    file = labelled.desk.folder / "keypoints.csv"
    damaged = file.read_text() + "Head,left,3,x.png\n"
    file.write_text(damaged)
    with pytest.raises(RuntimeError, match=r"keypoints\.csv.*not a number"):
        operators.place_keypoint(x=1, y=2)
    assert file.read_text() == damaged


def test_the_next_drawing_is_proposed_and_saved_only_once_accepted(labelled):
    first, second, *_ = labelled.saved.poses
    truth = labelled.saved.poses[second].points
    operators.show_drawing(drawing=second)
    operators.clear_drawing()
    operators.show_drawing(drawing=first)
    operators.accept_drawing()
    assert labelled.desk.drawing == second
    assert np.median(np.hypot(*(labelled.desk.proposal.points - truth).T)) < 5
    assert second not in labelled.saved.labelled

    proposal = labelled.desk.proposal
    operators.place_keypoint(keypoint="Head", x=1, y=2)
    assert np.array_equal(labelled.saved.poses[second].points, [(1, 2), *proposal.points[1:]])
    operators.undo_labels()
    operators.accept_drawing()
    assert np.array_equal(labelled.saved.poses[second].points, proposal.points)


def test_a_swapped_limb_is_warned_of_and_swapped_back(labelled):
    hands, foot = (labelled.point("Left-Hand"), labelled.point("Right-Hand")), labelled.point("Left-Foot")
    labelled.select("Left-Shoulder")
    operators.swap_sides()
    assert (labelled.point("Right-Hand"), labelled.point("Left-Hand"), labelled.point("Left-Foot")) == (
        *hands,
        foot,
    )
    assert "swapped" in " ".join(warning.text for warning in labelled.desk.warnings)
    operators.swap_sides()
    assert not labelled.desk.warnings


def test_a_state_in_the_first_drawing_does_not_spread_to_the_next(labelled):
    first, second, third, *_ = names = list(labelled.saved.poses)
    for name in names[1:]:
        labelled.desk.turn_to(name)
        operators.clear_drawing()
    operators.show_drawing(drawing=first, keypoint="Head")
    labelled.fields.state = "wink"
    operators.show_drawing(drawing=second)
    assert labelled.desk.proposal.states[0] == ""
    labelled.desk.turn_to(third)
    operators.place_keypoint(keypoint="Head", x=40, y=40)
    assert labelled.saved.poses[third].states[0] == ""


def test_a_drawing_keeps_its_own_layers_and_facing(labelled):
    labelled.select("Left-Hand")
    labelled.fields.layer, labelled.fields.mirrored = 2, True
    changed, other, *_ = labelled.saved.poses.values()
    hand = labelled.desk.keypoint
    assert (changed.layers[hand], changed.mirrored, other.layers[hand], other.mirrored) == (2, True, 0, False)


def test_the_labels_of_a_deleted_picture_are_kept_until_they_are_forgotten(labelled):
    gone = labelled.desk.drawing
    (labelled.desk.folder / gone).unlink()
    operators.place_keypoint(keypoint="Head", x=1, y=2)
    assert list(labelled.saved.orphans) == [gone]
    with pytest.raises(RuntimeError, match="pictures are gone"):
        operators.train()
    operators.forget_orphans()
    assert not labelled.saved.orphans


def test_a_dismissed_warning_stays_away_until_its_keypoints_move(labelled):
    desk, (x, y) = labelled.desk, labelled.point("Left-Foot")
    operators.place_keypoint(keypoint="Left-Toe", x=x, y=y)
    assert ["no length" in warning.text for warning in desk.warnings] == [True]
    operators.dismiss_warning()
    operators.place_keypoint(keypoint="Head", x=labelled.point("Head")[0] + 1, y=labelled.point("Head")[1])
    assert not desk.warnings
    operators.place_keypoint(keypoint="Left-Toe", x=x + 60, y=y)
    assert desk.warnings
    operators.undo_labels()
    assert not desk.warnings


def test_the_character_appears_in_the_pose_of_the_chosen_rest_drawing(addon, labelled):
    _, chosen, *others = labelled.saved.poses
    for name in others:
        (labelled.desk.folder / name).unlink()
    operators.forget_orphans()
    operators.show_drawing(drawing=chosen)
    labelled.fields.rest = True
    operators.train()
    character = addon("scene.characters").active_character(bpy.context)
    pose = addon("rig.reading").read_pose(character, bpy.context.evaluated_depsgraph_get())
    assert np.allclose(pose.points, labelled.saved.poses[chosen].points, atol=0.01)
    changes = addon("authoring.training_panel").untrained_changes
    assert not changes(character.model, character.info, labelled.desk)
    operators.show_drawing(step=1)
    labelled.fields.rest = True
    assert changes(character.model, character.info, labelled.desk) == "the rest drawing"
