import bpy
import numpy as np

operators = bpy.ops.charactergan


def test_a_first_picture_arrives_with_a_skeleton_and_keypoints_that_outlast_its_edits(studio, source, art):
    from charactergan.character.labels import read_labels

    truth = read_labels(source)
    name = next(iter(truth.poses))
    operators.import_drawings(directory=str(art), files=[{"name": name}])
    desk = studio.desk
    assert "Right-Toe" in studio.saved.skeleton.keypoints
    assert not studio.saved.labelled

    studio.select("Torso")
    operators.add_keypoint(name="Tail-Tip")
    points = truth.with_skeleton(desk.skeleton).poses[name].points
    misses = np.hypot(*(desk.proposal.points - points).T)
    assert np.median(misses) < 3
    assert misses[desk.skeleton.index_of("Tail-Tip")] < 8

    row = studio.fields.keypoints[desk.keypoint]
    row.name, row.layer = "Tail", 0
    operators.place_keypoint(keypoint="Head", x=48, y=30)
    assert studio.saved.poses[name].layers == desk.skeleton.layers
    assert desk.finished == [name]


def test_undo_takes_the_proposed_skeleton_away(unlabelled):
    operators.show_drawing()
    assert unlabelled.desk.proposal
    operators.undo_labels()
    assert not unlabelled.saved.skeleton.keypoints


def test_nothing_is_downloaded_while_blender_is_offline(addon, unlabelled, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "weights"))
    addon("engine").stop()
    try:
        operators.show_drawing()
    finally:
        addon("engine").stop()
    assert "Allow Online Access" in unlabelled.desk.problem
    assert not (tmp_path / "weights").exists()
