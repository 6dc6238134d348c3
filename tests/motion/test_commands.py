import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from charactergan.character.poses_file import read_poses, read_timed_poses, write_poses
from charactergan.commands.app import app
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from tests.motion.performer import as_bvh, walk
from tests.sheets.playback import assert_frames, play, visible

MODEL = Path(__file__).parents[2] / "samples" / "pip.safetensors"


def run(*arguments):
    app(list(map(str, arguments)), standalone_mode=False)


@pytest.fixture
def keys(tmp_path):
    def write(shift):
        info = read_info(MODEL)
        first, second, *_ = info.poses.values()
        write_poses(
            tmp_path / "keys.csv", info.skeleton, {"a": first, "b": second.with_points(second.points + shift)}
        )
        return tmp_path / "keys.csv"

    return write


def test_animate_draws_its_keys_as_render_does_and_sheet_takes_its_poses_and_timing(keys, tmp_path):
    poses = keys(0)
    run("animate", MODEL, "--poses", poses, "--between", 1, "--loop", "--fps", 10, "-o", tmp_path / "sway")
    run("render", MODEL, "--poses", poses, "-o", tmp_path / "keys")
    run("sheet", tmp_path / "sway", "-o", tmp_path / "pip.png")
    played = play(tmp_path / "pip.png")["sway"]
    assert_frames(played[::2], [tmp_path / "keys" / "a.png", tmp_path / "keys" / "b.png"])
    assert [duration for _, duration in played] == [100] * 4
    data = json.loads((tmp_path / "pip.clips.json").read_text())
    head, info = data["clips"]["sway"]["frames"][0]["keypoints"]["Head"], read_info(MODEL)
    drawn = read_poses(poses, info.skeleton)["a"].points[info.skeleton.keypoints.index("Head")]
    np.testing.assert_allclose(np.add(data["pivot"], (head["x"], head["y"])), drawn, atol=0.01)
    assert data["clips"]["sway"]["loop"]


def test_an_animation_clips_no_pose(keys, tmp_path):
    poses = keys((-400, -300))
    run("animate", MODEL, "--poses", poses, "--between", 1, "-o", tmp_path / "leap.webp")
    run("render", MODEL, "--poses", poses, "--canvas", "fit", "-o", tmp_path / "keys")
    with Image.open(tmp_path / "leap.webp") as animation:
        assert animation.n_frames == 3
        animation.seek(2)
        assert np.array(animation)[..., 3].sum() == visible(tmp_path / "keys" / "b.png")[..., 3].sum()


def test_a_film_is_refused_rather_than_written_as_a_folder(keys, tmp_path):
    with pytest.raises(CharacterGANError, match="a folder of frames"):
        run("animate", MODEL, "--poses", keys(0), "-o", tmp_path / "walk.mp4")


def test_motion_writes_poses_and_obeys_a_corrected_table(tmp_path):
    (tmp_path / "walk.bvh").write_text(as_bvh(walk(seconds=1)))
    table, skeleton = tmp_path / "joints.csv", read_info(MODEL).skeleton
    run("motion", MODEL, tmp_path / "walk.bvh", "-o", tmp_path / "a.csv", "--fps", 12, "--save-joints", table)
    table.write_text(table.read_text().replace("RightForeArm", ""))
    run("motion", MODEL, tmp_path / "walk.bvh", "-o", tmp_path / "b.csv", "--fps", 12, "--joints", table)
    hand, shoulder = (skeleton.keypoints.index(f"Right-{part}") for part in ("Hand", "Shoulder"))
    swinging, still = (
        np.array(
            [p.points[hand] - p.points[shoulder] for p in read_poses(tmp_path / name, skeleton).values()]
        )
        for name in ("a.csv", "b.csv")
    )
    assert len(swinging) == 13
    assert np.ptp(swinging[:, 0]) > 50 > 1 > np.ptp(still[:, 0])


def test_a_presets_loop_and_footsteps_reach_the_clip_folder_and_typed_events_stay(tmp_path):
    poses, record = tmp_path / "run.csv", tmp_path / "run" / "clip.json"
    run("preset", MODEL, "Run", "-o", poses, "--fps", 6)
    run("animate", MODEL, "--poses", poses, "-o", record.parent)
    written = json.loads(record.read_text())
    assert written["loop"] and written["events"] == [{"name": "footstep", "frame": frame} for frame in (0, 2)]
    record.write_text(json.dumps(written | {"events": [*written["events"], {"name": "dust", "frame": 1}]}))
    run("preset", MODEL, "run", "-o", poses, "--fps", 3)
    run("animate", MODEL, "--poses", poses, "-o", record.parent)
    events = sorted((event["frame"], event["name"]) for event in json.loads(record.read_text())["events"])
    assert events == [(0, "footstep"), (1, "dust"), (1, "footstep")]


def test_key_poses_saved_as_a_preset_are_played_again(tmp_path):
    skeleton = read_info(MODEL).skeleton
    run("preset", MODEL, "hurt", "-o", tmp_path / "a.csv")
    run("save-preset", MODEL, "--poses", tmp_path / "a.csv", "-o", tmp_path / "ouch.json")
    run("preset", MODEL, tmp_path / "ouch.json", "-o", tmp_path / "b.csv")
    (first, timing), (second, again) = (read_timed_poses(tmp_path / f, skeleton) for f in ("a.csv", "b.csv"))
    assert timing == again and timing.events == ((1, "hurt"),)
    np.testing.assert_allclose(first["0004"].points[:17], second["0004"].points[:17], atol=1)
