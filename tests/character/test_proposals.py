from dataclasses import replace

import numpy as np
import pytest

from charactergan.character.labels import read_labels, save_labels
from charactergan.character.pictures import read_picture, write_png
from charactergan.character.proposals import propose_pose
from charactergan.errors import CharacterGANError

TOLERANCE = 0.03 * 105  # of Pip's height at this size


def forget(folder, name, **changes):
    """Take a drawing's keypoints away, and return its pose as it was."""
    labels = read_labels(folder)
    pose = labels.poses[name]
    save_labels(folder, labels.with_pose(name, replace(pose.with_points(pose.points * np.nan), **changes)))
    return pose


def share_right(proposal, truth):
    return np.mean(np.linalg.norm(proposal.points - truth.points, axis=1) < TOLERANCE)


def test_most_keypoints_of_the_next_drawing_need_no_correction(pip):
    names = list(read_labels(pip).poses)
    shares = []
    for name in reversed(names[2:]):
        truth = forget(pip, name)
        shares.append(share_right(propose_pose(pip, name), truth))
    assert np.mean(shares) > 0.75


def test_a_drawing_marked_as_mirrored_is_matched_facing_the_other_way(pip):
    name = list(read_labels(pip).poses)[-1]
    write_png(pip / name, read_picture(pip / name)[:, ::-1])
    truth = forget(pip, name, mirrored=True).flipped(64)
    proposal = propose_pose(pip, name)
    assert proposal.mirrored
    assert share_right(proposal, truth) > 0.7


@pytest.mark.parametrize("with_bones", [True, False])
def test_only_keypoints_that_no_drawing_shows_stay_hidden(pip, with_bones):
    labels = read_labels(pip)
    for index, pose in enumerate(labels.poses.values()):
        pose.points[[index, -1]] = np.nan
    save_labels(pip, labels if with_bones else labels.with_skeleton(replace(labels.skeleton, bones=())))
    hidden = propose_pose(pip, next(iter(labels.poses))).hidden
    assert np.flatnonzero(hidden).tolist() == [len(hidden) - 1]


def test_a_proposal_needs_a_figure_and_a_labelled_drawing(pip):
    first, *rest = read_labels(pip).poses
    write_png(pip / first, np.zeros((128, 128, 4), np.uint8))
    with pytest.raises(CharacterGANError, match="blank"):
        propose_pose(pip, first)
    for name in rest:
        forget(pip, name)
    with pytest.raises(CharacterGANError, match="label one drawing first"):
        propose_pose(pip, first)
