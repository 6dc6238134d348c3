import subprocess
import sys

import numpy as np
import pytest

from charactergan.character.poses_file import read_poses
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.motion.transfer.obj import read_vertices
from tests.motion.test_commands import MODEL, run
from tests.motion.transfer.mannequin import walking


@pytest.fixture
def transfer(tmp_path, lanky, stocky, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clip").mkdir()
    (tmp_path / "clip/rest.obj").write_text(lanky.obj())
    (tmp_path / "target.obj").write_text(stocky.obj())
    for name, share in (("9", 0), ("10", 0.5), ("11", 1)):
        (tmp_path / f"clip/step {name}.obj").write_text(lanky.obj(lanky.posed(share=share)))
    return lambda posed, output, *more: run(
        "transfer", "--rest", "clip/rest.obj", "--posed", posed, "--target", "target.obj", "-o", output, *more
    )


def test_one_pose_and_a_clip_keep_the_targets_vertex_order(transfer, stocky, tmp_path):
    transfer("clip/step 11.obj", "pose.obj")
    transfer("clip", "out")
    assert sorted(path.stem for path in (tmp_path / "out").iterdir()) == ["step 10", "step 11", "step 9"]
    for name, share in (("pose", 1), ("out/step 9", 0), ("out/step 10", 0.5), ("out/step 11", 1)):
        assert stocky.pmd(read_vertices(tmp_path / f"{name}.obj"), stocky.posed(share=share)) < 3


def test_a_clip_replaces_its_own_frames_and_nobody_elses(transfer, tmp_path):
    transfer("clip", "out")
    transfer("clip", "out")
    (tmp_path / "out/step 10.obj").write_text("v 1 2 3")
    with pytest.raises(CharacterGANError, match="not one of our frames"):
        transfer("clip", "out")
    with pytest.raises(CharacterGANError, match="holds the source's frames"):
        transfer("clip", "clip")
    assert (tmp_path / "out/step 10.obj").read_text() == "v 1 2 3"


def test_a_shorter_clip_leaves_none_of_the_longer_ones_frames(transfer, tmp_path):
    transfer("clip", "out")
    transfer("clip/step 11.obj", "out/pose 1.obj")
    (tmp_path / "out/step 12.obj").write_text("v 1 2 3")
    (tmp_path / "clip/step 11.obj").unlink()
    transfer("clip", "out")
    assert {path.stem for path in (tmp_path / "out").iterdir()} == {"step 9", "step 10", "step 12", "pose 1"}


def test_a_posed_mesh_that_is_not_the_rest_mesh_is_refused(transfer, lanky, tmp_path):
    for vertices, message in (
        (lanky.rest[1:], "must be the same mesh"),
        (lanky.rest * 100, "another scale"),
        (np.random.default_rng(0).permutation(lanky.rest), "another order"),
    ):
        (tmp_path / "other.obj").write_text(lanky.obj(vertices))
        with pytest.raises(CharacterGANError, match=message):
            transfer("other.obj", "pose.obj")
    assert not (tmp_path / "pose.obj").exists()


def test_a_cloud_of_points_is_no_target(transfer, tmp_path):
    (tmp_path / "target.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\n")
    with pytest.raises(CharacterGANError, match=r"target\.obj has no faces"):
        transfer("clip", "out")


def test_another_kind_of_model_is_not_taken_for_weights(transfer):
    with pytest.raises(CharacterGANError, match="not pose transfer weights"):
        transfer("clip", "out", "--weights", MODEL)


def test_a_walking_mesh_makes_a_drawn_character_walk(lanky, tmp_path):
    (tmp_path / "rest.obj").write_text(lanky.obj())
    for frame in range(13):
        (tmp_path / f"{frame}.obj").write_text(lanky.obj(lanky.posed(walking(frame / 12))))
    run(
        "motion", MODEL, tmp_path, "--rest", tmp_path / "rest.obj", "--mesh-fps", 12, "-o", tmp_path / "w.csv"
    )
    skeleton = read_info(MODEL).skeleton
    points = np.array([pose.points for pose in read_poses(tmp_path / "w.csv", skeleton).values()])
    left, right = (points[:, skeleton.keypoints.index(f"{side}-Knee"), 0] for side in ("Left", "Right"))
    assert len(points) == 25
    assert np.corrcoef(left - right, np.sin(np.linspace(0, 2 * np.pi, 25)))[0, 1] > 0.95


def test_those_who_never_use_it_do_not_wait_for_it():
    program = "import sys, charactergan.commands.app, server_bridge.jobs.table; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "server_bridge.jobs.transfer" in loaded
    assert not [
        name for name in loaded if name.startswith(("scipy.s", "torch", "charactergan.motion.transfer.model"))
    ]


def test_an_earlier_frame_that_is_now_the_target_is_neither_replaced_nor_removed(transfer, tmp_path):
    transfer("clip", "out")
    target = tmp_path / "out/step 11.obj"
    before = target.read_bytes()
    with pytest.raises(CharacterGANError, match="its own input"):
        transfer("clip", "out", "--target", target)
    (tmp_path / "clip/step 11.obj").unlink()
    transfer("clip", "out", "--target", target)
    assert target.read_bytes() == before
