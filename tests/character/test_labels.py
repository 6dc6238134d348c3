import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from charactergan.character.label_warnings import label_warnings, left_right_pairs, skeleton_errors
from charactergan.character.labels import Labels, read_labels, save_labels
from charactergan.character.templates import TEMPLATES
from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError

BOX = Canvas(10, 10, 100, 200)


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_labelling_can_stop_at_any_point_and_go_on_later(tmp_path, template):
    for name in ("frame 10.png", "frame 2.png"):
        (tmp_path / name).touch()
    labels = read_labels(tmp_path).with_skeleton(template.skeleton)
    pose = template.pose_in(BOX)
    pose.points[2:] = np.nan
    pose = replace(pose, states=("angry", *pose.states[1:]))
    unplaced = set(range(3, len(pose.points)))  # so keypoint 2 is hidden on purpose
    save_labels(tmp_path, labels.with_pose("frame 10.png", pose, unplaced))

    again = read_labels(tmp_path)
    assert replace(again.skeleton, states=template.skeleton.states) == template.skeleton
    assert not skeleton_errors(again.skeleton)
    assert (list(again.poses), list(again.labelled)) == (["frame 2.png", "frame 10.png"], ["frame 10.png"])
    assert again.unplaced == {"frame 2.png": set(range(len(pose.points))), "frame 10.png": unplaced}
    assert again.poses["frame 10.png"].states == pose.states
    np.testing.assert_array_equal(again.poses["frame 10.png"].points, pose.points)


def test_editing_the_skeleton_keeps_the_points_by_name(pip):
    labels = read_labels(pip)
    skeleton = Skeleton(("Hat", "Chest", "Head"), ((0, 2), (1, 2)), (2, 0, 1), (("",),) * 3)
    save_labels(pip, labels.with_skeleton(skeleton, renamed={"Torso": "Chest"}))
    kept = [labels.skeleton.keypoints.index(name) for name in ("Torso", "Head")]
    again = read_labels(pip)
    for name, pose in again.poses.items():
        np.testing.assert_array_equal(pose.points[1:], labels.poses[name].points[kept])
        assert (again.unplaced[name], pose.layers) == ({0}, (2, 0, 1))


def test_labels_outlive_a_picture_that_is_away_for_a_while(pip):
    name = next(iter(read_labels(pip).poses))
    away = (pip / name).rename(pip.parent / name)
    save_labels(pip, read_labels(pip))
    away.rename(pip / name)
    assert name in read_labels(pip).labelled


def test_a_name_that_could_not_be_read_back_is_refused_before_anything_is_written(pip):
    labels = read_labels(pip)
    skeleton = replace(labels.skeleton, keypoints=("rig:Head", *labels.skeleton.keypoints[1:]))
    with pytest.raises(CharacterGANError, match="rig:Head"):
        save_labels(pip, labels.with_skeleton(skeleton))
    assert read_labels(pip).skeleton == labels.skeleton


def test_blender_can_read_labels_with_numpy_alone(pip):
    code = (
        "import sys, pathlib; sys.modules.update(cv2=None, PIL=None, torch=None)\n"
        "from charactergan.character import labels, label_warnings, templates\n"
        "print(len(labels.read_labels(pathlib.Path(sys.argv[1])).poses))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, pip], text=True).strip() == "6"


FRONT = TEMPLATES["biped_front"]


def warnings_after(change, unplaced=()):
    """The warnings for five slightly different poses, of which `change` alters the last."""
    rest, random = FRONT.pose_in(BOX), np.random.default_rng(0)
    poses = {
        str(n): rest.with_points(rest.points + random.normal(0, 1.5, rest.points.shape)) for n in range(5)
    }
    labels = Labels(FRONT.skeleton, poses, dict.fromkeys(poses, frozenset()))
    return [(w.drawing, w.text) for w in label_warnings(labels.with_pose("4", change(poses["4"]), unplaced))]


def exchanged(pose, joints):
    order = np.arange(len(pose.points))
    for left, right in left_right_pairs(FRONT.skeleton):
        if FRONT.skeleton.keypoints[left].removeprefix("Left-") in joints:
            order[[left, right]] = right, left
    return pose.with_points(pose.points[order])


@pytest.mark.parametrize(
    "joints", [["Hand"], ["Elbow", "Hand"], ["Shoulder", "Elbow", "Hand"], ["Hip", "Knee", "Foot"]]
)
def test_swapped_sides_are_pointed_out(joints):
    names = ", ".join(f"{side}-{joint}" for joint in joints for side in ("Left", "Right"))
    assert warnings_after(lambda pose: exchanged(pose, joints)) == [
        ("4", f"Left and right may be swapped: {names}.")
    ]


def test_a_mirrored_or_upside_down_pose_is_no_slip():
    assert warnings_after(lambda pose: pose.flipped(60)) == []
    assert warnings_after(lambda pose: pose.with_points(200 - pose.points)) == []


def test_knees_that_cross_are_no_slip_even_with_no_hips():
    names = ("Torso", "Left-Knee", "Left-Foot", "Right-Knee", "Right-Foot")
    skeleton = Skeleton(names, ((0, 1), (0, 3), (1, 2), (3, 4)), (0,) * 5, (("",),) * 5)
    poses = {
        str(n): Pose.of(skeleton, np.array([(0, 0), (x, 40), (2 * x, 80), (-x, 40), (-2 * x, 80)], float))
        for n, x in enumerate((10, 12, 14, 16, -12))
    }
    assert label_warnings(Labels(skeleton, poses, dict.fromkeys(poses, frozenset()))) == []


def test_a_stray_click_and_a_missing_point_are_pointed_out():
    def slip(pose):
        pose.points[0] -= (0, 60)
        pose.points[5] = np.nan
        return pose

    missing, stray = (text for _, text in warnings_after(slip, unplaced={5}))
    assert missing == "Not placed: Right-Hand."
    assert stray == "Head to Neck is 79 px long, but usually 23 px."


def test_sides_are_paired_in_the_usual_spellings():
    names = ("hand.L", "hand.R", "L_foot", "R_foot", "leftEar", "rightEar", "Tail", "Tair")
    assert left_right_pairs(Skeleton(names, (), (0,) * 8, (("",),) * 8)) == [(0, 1), (2, 3), (4, 5)]


def test_transforms_and_stated_layers_outlive_saving_and_a_changed_skeleton(pip):
    labels = read_labels(pip)
    assert not any(pose.pinned for pose in labels.poses.values())
    name, old = next(iter(labels.poses)), labels.skeleton
    hand, head = old.index_of("Right-Hand"), old.index_of("Head")
    pose = replace(labels.poses[name], pinned=(head,), squash=(1.1, 0.9)).with_end(hand, 30, (2, 2))
    save_labels(pip, labels.with_pose(name, pose))
    again = read_labels(pip)
    assert (again.skeleton, again.poses[name].key()) == (old, pose.key())

    layer = old.layers[head]
    small = Skeleton(("Right-Hand", "Head"), ((0, 1),), (0, layer + 1), (("",),) * 2)
    moved = again.with_skeleton(small)
    assert (moved.poses[name].end_at(0).turn, moved.poses[name].squash) == (30, (1.1, 0.9))
    assert (moved.poses[name].layers[1], moved.poses[name].pinned) == (layer, ())
    assert moved.with_skeleton(replace(small, layers=(0, layer))).poses[name].pinned == (1,)


def test_a_layer_in_another_tools_label_pins_only_where_drawings_differ(tmp_path):
    (tmp_path / "a.png").touch()
    (tmp_path / "b.png").touch()
    (tmp_path / "keypoints_skeleton.csv").write_text("Head,Hand")
    (tmp_path / "points.csv").write_text(
        "Head@0,1,1,a.png,64,64\nHand@0,9,9,a.png,64,64\nHead@0,1,1,b.png,64,64\nHand,9,9,b.png,64,64\n"
    )
    assert [pose.pinned for pose in read_labels(tmp_path).poses.values()] == [(1,), ()]
