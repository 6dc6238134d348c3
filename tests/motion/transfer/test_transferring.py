import numpy as np
import pytest
import torch
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

from charactergan.motion.transfer.mesh import Mesh, record
from charactergan.motion.transfer.rigged import TransferSettings, skinned
from charactergan.motion.transfer.rigid import fitted
from charactergan.motion.transfer.transferring import transfer
from tests.motion.transfer.mannequin import STRIDE, rotation


@pytest.fixture(scope="module")
def transferred(model, lanky, stocky):
    """The target's frames, and the warnings."""

    def run(frames, rest=stocky.rest, triangles=stocky.triangles, smoothing=1):
        recording = record(Mesh("source", lanky.rest, lanky.triangles), frames)
        rigged = transfer(model, recording, Mesh("target", rest, triangles), TransferSettings(smoothing))
        return np.array(
            [skinned(rest, rigged.weights, frame) for frame in rigged.transforms]
        ), rigged.warnings

    return run


@pytest.fixture(scope="module")
def poses(transferred, lanky):
    far = lanky.posed(STRIDE | {"hips": (0.4, 2.5, 0)}, travel=(30, 1, -10))
    frames, warnings = transferred([lanky.rest, lanky.posed(), far])
    assert not warnings
    return frames


def test_a_source_at_rest_leaves_the_target_at_rest(poses, stocky):
    np.testing.assert_allclose(poses[0], stocky.rest, atol=1e-3)


def test_a_target_of_another_build_takes_the_pose(poses, stocky):
    assert stocky.pmd(poses[1], stocky.posed()) < 3 < stocky.pmd(stocky.rest, stocky.posed()) / 3


def test_it_turns_with_the_source_and_short_legs_travel_less(poses, stocky):
    truth = stocky.posed(STRIDE | {"hips": (0.4, 2.5, 0)}, travel=(30, 1, -10))
    np.testing.assert_allclose(poses[2].mean(0), truth.mean(0), rtol=0.2)
    assert stocky.pmd(poses[2] - poses[2].mean(0), truth - truth.mean(0)) < 3


def test_loose_eyes_and_a_hat_stay_on_the_head(poses, stocky):
    skull = stocky.pieces["skull"]
    upper = skull[stocky.rest[skull, 1] > stocky.rest[skull, 1].mean()]
    head = np.concatenate([upper, *(stocky.pieces[name] for name in ("hat", "eye.L", "eye.R"))])
    assert np.abs(pdist(poses[1][head]) - pdist(stocky.rest[head])).max() < 0.005 * stocky.height


def test_a_mesh_of_separate_triangles_does_not_crack(transferred, lanky, stocky, poses):
    corners = stocky.triangles.ravel()
    (frame,), _ = transferred([lanky.posed()], stocky.rest[corners], np.arange(len(corners)).reshape(-1, 3))
    np.testing.assert_allclose(frame, poses[1][corners], atol=1e-4)


def test_a_target_in_other_axes_and_units_is_posed_in_its_own(transferred, lanky, stocky, poses):
    axes = 100 * rotation((np.pi / 2, 0, 0)).round()
    (frame,), warnings = transferred([lanky.posed()], stocky.rest @ axes.T + 500)
    assert stocky.pmd((frame - 500) @ np.linalg.inv(axes).T, poses[1]) < 0.5
    assert warnings == ("target was taken to have +Z as up and -Y as its front.",)


def test_a_target_in_an_a_pose_ends_in_the_same_pose(transferred, lanky, stocky):
    lowered = stocky.posed({"upper_arm.L": (0, 0, -0.8), "upper_arm.R": (0, 0, 0.8)})
    (frame,), _ = transferred([lanky.posed()], lowered)
    assert stocky.pmd(frame, stocky.posed()) < 3.5


def test_a_speck_far_away_does_not_spoil_the_character(transferred, lanky, stocky):
    rest = np.concatenate([stocky.rest, [(0, 9, 0), (0.03, 9, 0), (0, 9.03, 0)]])
    triangles = np.vstack([stocky.triangles, len(stocky.rest) + np.arange(3)])
    (frame,), _ = transferred([lanky.posed()], rest, triangles)
    assert stocky.pmd(frame[:-3], stocky.posed()) < 3


def test_what_is_no_character_is_pointed_out(transferred, lanky, stocky):
    trunk = stocky.pieces["trunk"]
    triangles = stocky.triangles[np.isin(stocky.triangles, trunk).all(1)]
    frames, warnings = transferred([lanky.posed()], stocky.rest[trunk], triangles)
    assert np.isfinite(frames).all()
    assert "target does not look like a character" in warnings[-1]


def test_the_mean_filter_calms_jitter_and_keeps_the_ends(transferred, lanky):
    shaky = [lanky.posed(share=0.5 + 0.1 * (-1) ** frame) for frame in range(6)]
    (raw, _), (calm, _) = transferred(shaky), transferred(shaky, smoothing=3)
    assert np.abs(np.diff(calm[1:-1], axis=0)).mean() < 0.4 * np.abs(np.diff(raw[1:-1], axis=0)).mean()
    np.testing.assert_allclose(calm[[0, -1]], raw[[0, -1]], atol=1e-4)


def test_flat_and_empty_parts_get_true_rotations():
    turns = torch.tensor(Rotation.random(50, 0).as_matrix()).float()
    flat = torch.randn(50, 30, 3, generator=torch.manual_seed(0)) * torch.tensor([0.1, 0.02, 0])
    weights = torch.tensor([1.0, 0]).expand(50, 30, 2)
    found = fitted(flat, flat @ turns.mT + 5, weights)[..., :3]
    np.testing.assert_allclose(found, turns[:, None].expand_as(found), atol=2e-3)
