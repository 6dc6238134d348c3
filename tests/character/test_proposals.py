from dataclasses import replace

import cv2
import numpy as np
import pytest

from charactergan.character.character import Drawing
from charactergan.character.labels import read_labels, save_labels
from charactergan.character.pictures import read_picture, write_png
from charactergan.character.proposals import propose_points, propose_pose
from charactergan.core.plane import as_pairs
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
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
        shares.append(share_right(propose_pose(pip, name).pose, truth))
    assert np.mean(shares) > 0.75


def test_a_drawing_marked_as_mirrored_is_matched_facing_the_other_way(pip):
    name = list(read_labels(pip).poses)[-1]
    write_png(pip / name, read_picture(pip / name)[:, ::-1])
    truth = forget(pip, name, mirrored=True).flipped(64)
    proposal = propose_pose(pip, name).pose
    assert proposal.mirrored
    assert share_right(proposal, truth) > 0.7


@pytest.mark.parametrize("with_bones", [True, False])
def test_only_keypoints_that_no_drawing_shows_stay_hidden(pip, with_bones):
    labels = read_labels(pip)
    for index, pose in enumerate(labels.poses.values()):
        pose.points[[index, -1]] = np.nan
    save_labels(pip, labels if with_bones else labels.with_skeleton(replace(labels.skeleton, bones=())))
    hidden = propose_pose(pip, next(iter(labels.poses))).pose.hidden
    assert np.flatnonzero(hidden).tolist() == [len(hidden) - 1]


def test_a_proposal_needs_a_figure(pip):
    first = next(iter(read_labels(pip).poses))
    write_png(pip / first, np.zeros((128, 128, 4), np.uint8))
    with pytest.raises(CharacterGANError, match="blank"):
        propose_pose(pip, first)


def fencer(hand, tip):
    """A body with an arm, and a thin curved blade."""
    skeleton = Skeleton(("Head", "Hip", "Hand", "Tip"), ((0, 1), (1, 2), (2, 3)), (0, 0, 1, 1), (("",),) * 4)
    pixels, along = np.zeros((200, 240, 4), np.uint8), np.linspace(0, 1, 20)
    cv2.ellipse(pixels, (120, 110), (26, 60), 0, 0, 360, (40, 50, 90, 255), -1)
    cv2.circle(pixels, (120, 45), 14, (220, 180, 150, 255), -1)
    cv2.line(pixels, (120, 110), (int(hand.real), int(hand.imag)), (120, 40, 40, 255), 9)
    blade = hand + (tip - hand) * (along + 0.5j * along * (1 - along))
    cv2.polylines(pixels, [as_pairs(blade).astype(np.int32)], False, (210, 220, 250, 255), 3)
    points = as_pairs(np.array([120 + 45j, 120 + 110j, hand, tip]))
    return skeleton, Drawing("", pixels, Pose.of(skeleton, points))


@pytest.mark.parametrize(("hand", "tip"), [(85 + 100j, 15 + 120j), (150 + 85j, 190 + 25j)])
def test_the_tip_of_a_blade_that_first_lay_across_the_body_is_found(hand, tip):
    skeleton, first = fencer(98 + 125j, 175 + 140j)
    points = propose_points(skeleton, [first], fencer(hand, tip)[1].pixels)
    assert abs(complex(*points[-1]) - tip) < 5
