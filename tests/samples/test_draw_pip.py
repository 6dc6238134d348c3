from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from charactergan.character.folder import read_character
from charactergan.character.poses_file import read_poses
from samples.draw_pip import CLIPS, SKELETON, clip_poses, draw, drawn_poses, main, random_poses

SAMPLES = Path(__file__).parents[2] / "samples"
index = SKELETON.keypoints.index


def on_grey(pixels):
    alpha = pixels[..., 3:] / 255
    return pixels[..., :3] * alpha + 128 * (1 - alpha)


def test_the_stored_drawings_are_the_pictures_of_their_labels():
    character = read_character(SAMPLES / "pip")
    assert character.skeleton == SKELETON
    assert [drawing.name for drawing in character.drawings] == list(drawn_poses())
    for drawing in character.drawings:
        assert np.abs(on_grey(drawing.pixels) - on_grey(draw(drawing.pose))).mean() < 0.02


@pytest.mark.parametrize("name", CLIPS)
def test_the_stored_clips_are_the_scripted_ones(name):
    stored, scripted = read_poses(SAMPLES / "clips" / f"{name}.csv", SKELETON), clip_poses(name)
    assert list(stored) == list(scripted)
    for frame, pose in scripted.items():
        assert stored[frame].points == pytest.approx(pose.points, abs=0.02)
        assert stored[frame].states == pose.states


@pytest.mark.parametrize("name", ["walk", "wave"])
def test_loops_close_without_a_jump_or_a_repeated_frame(name):
    points = np.array([pose.points for pose in clip_poses(name).values()])
    steps = np.linalg.norm(np.roll(points, -1, axis=0) - points, axis=2).mean(axis=1)
    assert 0.5 * steps[:-1].min() < steps[-1] < 1.2 * steps[:-1].max()


def test_pip_is_in_one_piece_inside_the_canvas_and_under_every_keypoint():
    poses = drawn_poses(30, 96)
    for name in CLIPS:
        poses |= clip_poses(name, 96)
    for name, pose in poses.items():
        alpha = draw(pose, 96)[..., 3]
        x, y = pose.points.astype(int).T
        assert not alpha[[0, -1]].any() and not alpha[:, [0, -1]].any(), name
        assert cv2.connectedComponents(np.uint8(alpha > 64))[0] == 2, name
        assert alpha[y, x].min() > 64, name


def test_every_size_shows_the_same_picture():
    small, large = (on_grey(draw(drawn_poses(size=size)["03.png"], size)) for size in (96, 768))
    assert np.abs(small - cv2.resize(large, (96, 96), interpolation=cv2.INTER_AREA)).mean() < 1


def test_a_smile_changes_only_the_face():
    pose = drawn_poses(size=128)["01.png"]
    smiling = replace(pose, states=("smile", *pose.states[1:]))
    rows, columns = np.nonzero((draw(pose, 128) != draw(smiling, 128)).any(axis=2))
    assert len(rows) > 50
    assert np.abs(np.column_stack([columns, rows]) - pose.points[index("Head")]).max() < 20


def test_an_arm_in_the_back_layer_goes_behind_the_body():
    pose = drawn_poses(size=128)["10.png"]
    layers = list(pose.layers)
    layers[index("Right-Elbow")] = 0
    x, y = pose.points[index("Right-Elbow")].astype(int) + np.array([6, -1])
    sleeve, dungarees = (
        draw(p, 128)[y - 1 : y + 2, x - 1 : x + 2] for p in (pose, replace(pose, layers=tuple(layers)))
    )
    assert sleeve[..., 0].mean() > dungarees[..., 0].mean() + 50


def test_a_mirrored_pose_is_the_mirror_image():
    pose = drawn_poses(size=96)["02.png"]
    assert np.abs(on_grey(draw(pose.flipped(48), 96)) - on_grey(draw(pose, 96))[:, ::-1]).mean() < 0.02


def test_random_poses_depend_on_the_seed_alone():
    def points(count, seed):
        return np.array([pose.points for pose in random_poses(count, seed).values()])

    assert np.array_equal(points(3, seed=1), points(6, seed=1)[:3])
    assert not np.array_equal(points(3, seed=1), points(3, seed=2))


def test_the_command_writes_a_new_character_and_overwrites_none(tmp_path):
    main(["--size", "64", "--count", "16", "-o", str(tmp_path)])
    with pytest.raises(SystemExit):
        main(["--size", "32", "--count", "2", "-o", str(tmp_path)])
    character = read_character(tmp_path)
    assert (len(character.drawings), character.canvas.width) == (16, 64)
