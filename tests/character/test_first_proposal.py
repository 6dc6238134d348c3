"""With the real backbone and the shipped detector, which never saw Pip or these seeds."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from charactergan.character.folder import read_character
from charactergan.character.labels import read_labels, save_labels
from charactergan.character.pictures import read_picture, write_png
from charactergan.character.proposals import propose_pose
from charactergan.character.proposing.first_drawing import propose_first
from charactergan.character.templates import TEMPLATES
from charactergan.commands.propose import propose
from charactergan.core.alpha import faded
from charactergan.errors import CharacterGANError
from charactergan.motion.presets.rigging import figure_of
from pretraining.characters.figures import generated_figure
from tests.engine import SAMPLES

PIP = read_labels(SAMPLES / "pip")
NAME, TRUTH = next(iter(PIP.poses.items()))
PICTURE = read_picture(SAMPLES / "pip" / NAME)


def share_near(points, truth, pixels):
    size = np.sqrt(np.count_nonzero(pixels[..., 3] > 127))
    return np.mean(np.linalg.norm(points - truth, axis=1) <= 0.1 * size)


@pytest.mark.parametrize("faces_left", [False, True])
def test_a_skeleton_with_no_labels_gets_its_own_keypoints(tmp_path, faces_left):
    write_png(tmp_path / NAME, PICTURE[:, ::-1] if faces_left else PICTURE)
    for file in ("keypoints_skeleton.csv", "keypoints_layers.csv"):
        shutil.copy(SAMPLES / "pip" / file, tmp_path)
    propose(tmp_path, NAME, tmp_path / "keypoints.csv")
    labels = read_labels(tmp_path)
    truth = TRUTH.flipped(PICTURE.shape[1] / 2) if faces_left else TRUTH
    assert labels.skeleton.keypoints == PIP.skeleton.keypoints
    assert share_near(labels.poses[NAME].points, truth.points, PICTURE) >= 0.8
    assert figure_of(labels.skeleton, labels.poses[NAME], []).direction == (-1 if faces_left else 1)


def test_a_bare_picture_that_faces_left_is_ready_to_train_and_to_walk_left(tmp_path, capsys):
    write_png(tmp_path / NAME, PICTURE[:, ::-1])
    propose(tmp_path, NAME, tmp_path / "keypoints.csv")
    assert "Biped, from the side, facing left" in capsys.readouterr().out
    character = read_character(tmp_path)
    skeleton, pose = character.skeleton, character.drawings[0].pose
    hand = skeleton.index_of("Left-Hand")
    near_hand = TRUTH.flipped(PICTURE.shape[1] / 2).points[PIP.skeleton.index_of("Right-Hand")]
    assert share_near(pose.points[[hand]], near_hand, PICTURE) == 1
    assert pose.layers[hand] == max(pose.layers)
    figure = figure_of(skeleton, pose, [])
    assert (figure.kind, figure.direction) == ("biped_side", -1)


def test_a_ghost_is_proposed_and_another_output_leaves_the_folder_as_it_was(tmp_path):
    write_png(tmp_path / "hero" / NAME, faded(PICTURE, 0.4))
    propose(tmp_path / "hero", NAME, tmp_path / "poses.csv")
    assert [path.name for path in (tmp_path / "hero").iterdir()] == [NAME]
    assert "Left-Toe" in (tmp_path / "poses.csv").read_text()


@pytest.mark.parametrize("template", ["biped_front", "quadruped", "bird", "soft_body"])
def test_each_kind_of_body_gets_its_template(template):
    figure = next(each for each in map(generated_figure, range(500)) if each.design.template == template)
    drawing = figure.drawing(0, 0, 100)
    found = propose_first(drawing.pixels)
    assert found.template == template
    assert share_near(found.points, drawing.pose(found.skeleton).points, drawing.pixels) >= 0.6


def test_the_ends_of_lumpy_soft_bodies_are_found():
    figures = [each for each in map(generated_figure, range(400)) if each.design.template == "soft_body"]
    skeleton, shares = TEMPLATES["soft_body"].skeleton, []
    for drawing in (figure.drawing(0, 0, 100) for figure in figures[:8]):
        found = propose_first(drawing.pixels, skeleton)
        shares.append(share_near(found.points, drawing.pose(skeleton).points, drawing.pixels))
    assert np.mean(shares) > 0.75


def test_weights_that_cannot_be_fetched_are_named(tmp_path):
    write_png(tmp_path / NAME, PICTURE)
    command = [sys.executable, "-m", "charactergan", "propose", tmp_path, NAME, "-o", tmp_path / "out.csv"]
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "weights")}
    result = subprocess.run(command, env=os.environ | offline, capture_output=True, text=True)
    assert result.returncode == 1
    assert "needs the DINOv2 weights" in result.stderr and "Traceback" not in result.stderr


def test_names_that_say_nothing_are_refused(tmp_path):
    write_png(tmp_path / NAME, PICTURE)
    skeleton = replace(PIP.skeleton, keypoints=tuple(f"k{k}" for k in range(len(PIP.skeleton.keypoints))))
    save_labels(tmp_path, read_labels(tmp_path).with_skeleton(skeleton))
    with pytest.raises(CharacterGANError, match="named after parts of the body"):
        propose_pose(tmp_path, NAME)
