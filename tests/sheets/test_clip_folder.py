import json

import numpy as np
import pytest
from PIL import Image

from charactergan.commands.app import app
from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame import Frame
from charactergan.sheets.clip import Event
from charactergan.sheets.clip_folder import read_clip, write_frames
from tests.sheets.playback import AWKWARD_NAMES, assert_frames, play, visible

SKELETON = Skeleton(("Head", "Tail"), ((0, 1),), (0, 0), (("",), ("",)))


def frame(number):
    pose = Pose.of(SKELETON, [(number, 1), (np.nan, np.nan)])
    return Frame(np.full((2, 2, 4), 200, np.uint8), Canvas(number, 0, 2, 2), pose, True, (0, 0))


def write(folder, names, frames=None, **options):
    frames = frames or map(frame, range(len(names)))
    return write_frames(folder, names, frames, Canvas(-2, 0, 20, 4), SKELETON, **options)


def edit(folder, **entries):
    record = json.loads((folder / "clip.json").read_text())
    (folder / "clip.json").write_text(json.dumps(record | entries), encoding="utf-8-sig")


def sheet(*arguments):
    app(["sheet", *map(str, arguments)], standalone_mode=False)


def test_a_folder_carries_order_timing_and_poses(tmp_path):
    paths = write(tmp_path / "walk", ["b (1).JPG", "a.2"], loop=True, fps=12)
    clip, _ = read_clip(tmp_path / "walk")
    assert [path.name for path in paths] == ["b (1).png", "a.2.png"]
    assert (clip.name, clip.frames, clip.loop, clip.fps, clip.origin) == (
        "walk",
        tuple(paths),
        True,
        12,
        (-2, 0),
    )
    np.testing.assert_array_equal(clip.poses[1].points, frame(1).pose.points)
    assert visible(paths[1])[:2, 3:5].all()


def test_a_shorter_run_leaves_no_stale_frames_but_keeps_the_users_files_and_events(tmp_path):
    write(tmp_path, ["1", "2", "3"])
    edit(tmp_path, events=[{"name": "step", "frame": 1}])
    Image.new("RGB", (1, 1)).save(tmp_path / "notes.png")
    write(tmp_path, ["1", "2"])
    clip, strays = read_clip(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"1.png", "2.png", "notes.png", "clip.json"}
    assert (len(clip.frames), clip.events, strays) == (2, (Event("step", 1),), [tmp_path / "notes.png"])


def test_a_deleted_frame_takes_its_pose_with_it(tmp_path):
    write(tmp_path, ["1", "2", "3"])[0].unlink()
    edit(tmp_path, events=[{"name": "step", "frame": 2}])
    clip, _ = read_clip(tmp_path)
    assert ([pose.points[0, 0] for pose in clip.poses], clip.events) == ([1, 2], (Event("step", 1),))


def test_an_interrupted_run_is_not_taken_for_a_clip_and_can_be_run_again(tmp_path):
    def interrupted():
        yield frame(0)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, ["1", "2"], interrupted())
    with pytest.raises(CharacterGANError, match="did not finish"):
        read_clip(tmp_path)
    write(tmp_path, ["1", "2"])
    assert len(read_clip(tmp_path)[0].frames) == 2


def test_drawings_are_never_overwritten(tmp_path):
    (tmp_path / "1.png").write_text("a drawing")
    with pytest.raises(CharacterGANError, match="in the way"):
        write(tmp_path, ["0", "1.png"])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a drawing"]


@pytest.mark.parametrize("names", [["a.png", "a.jpg"], ["Walk", "walk"], ["a/b", "a_b"], ["é", "e\u0301"]])
def test_names_that_collide_are_refused(tmp_path, names):
    with pytest.raises(CharacterGANError, match="would both be written"):
        write(tmp_path, names)


def test_no_name_leads_outside_the_folder(tmp_path):
    names = [*AWKWARD_NAMES, str(tmp_path / "absolute"), "..", ".png", "C:\\x", "NUL", "é" * 300]
    paths = write(tmp_path / "a" / "b", names)
    assert set(tmp_path.rglob("*.png")) == set(paths) == set(read_clip(tmp_path / "a" / "b")[0].frames)
    assert {path.parent for path in paths} == {tmp_path / "a" / "b"}


@pytest.mark.parametrize(
    "entry",
    [
        {"frames": ["../outside.png"]},
        {"charactergan_clip": 2},
        {"loop": "false"},
        {"events": [{"name": "late", "frame": 7}]},
        {"events": ["step"]},
        {"fps": 0},
        {"poses": [{}]},
    ],
)
def test_a_wrong_record_is_named(tmp_path, entry):
    write(tmp_path, ["1"])
    edit(tmp_path, **entry)
    with pytest.raises(CharacterGANError, match=r"clip\.json"):
        read_clip(tmp_path)


def test_the_command_plays_frame_2_before_frame_10_and_makes_the_missing_folder(make_clip, tmp_path):
    clip = make_clip("", 11)
    folder = clip.frames[0].parent.rename(tmp_path / "Walk")
    (folder / "._frame 1.png").write_text("left by macOS")
    sheet(folder, "-o", tmp_path / "new" / "s.png", "--fps", 10, "--step", "walk=5", "--loop", "walk")
    played = play(tmp_path / "new" / "s.png")["Walk"]
    assert_frames(played, [folder / f"frame {number}.png" for number in (1, 6, 11)])
    assert [duration for _, duration in played] == [500, 500, 100]


def test_a_sheet_among_its_frames_is_not_packed_into_the_next(make_clip):
    clip = make_clip("", 3)
    folder = clip.frames[0].parent
    for _ in range(2):
        sheet(folder, "-o", folder / "sheet.png")
    assert_frames(play(folder / "sheet.png")[folder.name], clip.frames)


def test_the_command_names_what_is_wrong(make_clip, tmp_path):
    folder = make_clip("", 1).frames[0].parent
    for arguments, message in (
        ([tmp_path / "nowhere"], "no such folder"),
        ([tmp_path], "no frames"),
        ([folder, "--step", "wlak=2"], 'No clip is called "wlak"'),
        ([folder, "--step", "two"], "takes a number"),
    ):
        with pytest.raises(CharacterGANError, match=message):
            sheet(*arguments, "-o", tmp_path / "s.png")


def test_an_animation_is_not_taken_for_a_single_frame(tmp_path):
    first, second = (Image.new("L", (4, 4), level) for level in (0, 255))
    first.save(tmp_path / "walk.gif", save_all=True, append_images=[second])
    with pytest.raises(CharacterGANError, match=r"walk\.gif is an animation"):
        sheet(tmp_path, "-o", tmp_path / "s.png")
