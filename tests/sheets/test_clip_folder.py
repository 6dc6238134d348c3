import json
import shutil

import numpy as np
import pytest
from PIL import Image

from charactergan.character.pictures import read_picture, write_png
from charactergan.commands.app import app
from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame import Frame
from charactergan.sheets.clip import Event
from charactergan.sheets.clip_folder import read_clip
from charactergan.sheets.clip_record import Source
from charactergan.sheets.clip_writing import Job, write_frames
from tests.sheets.playback import AWKWARD_NAMES, assert_frames, play, retouch, visible

SKELETON = Skeleton(("Head", "Tail"), ((0, 1),), (0, 0), (("",), ("",)))


def frame(number):
    pose = Pose.of(SKELETON, [(number, 1), (np.nan, np.nan)])
    return Frame(np.full((2, 2, 4), 200, np.uint8), Canvas(number, 0, 2, 2), pose, True, (0, 0))


def write(folder, names, frames=None, source=("walk.csv", "1"), recipe="", **options):
    sources = (Source(folder.parent / source[0], source[1]),)
    job = Job(sources, dict.fromkeys(names, recipe), Canvas(-2, 0, 20, 4), SKELETON, **options)
    write_frames(folder, job, frames or map(frame, range(len(names))))
    return list(read_clip(folder)[0].frames)


def as_release_2_wrote_it(folder):
    record = json.loads((folder / "clip.json").read_text())
    del record["sources"], record["drawn"]
    (folder / "clip.json").write_text(json.dumps(record))
    for path in folder.glob("*.png"):
        write_png(path, read_picture(path))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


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


def test_a_retouched_frame_stays_in_the_clip_while_its_pose_is_the_same(tmp_path):
    painted = retouch(write(tmp_path, ["1", "2"])[1])
    for _ in range(2):
        paths = write(tmp_path, ["1", "2", "3"], map(frame, [5, 1, 2]))
    assert paths[1].read_bytes() == painted
    assert visible(paths[0])[0, 7].all()


@pytest.mark.parametrize("change", [retouch, lambda path: shutil.copy(path.with_stem("1"), path)])
def test_a_retouched_frame_whose_pose_has_changed_stops_the_run_before_it_writes(tmp_path, change):
    change(write(tmp_path, ["1", "2"])[1])
    before = contents(tmp_path)
    with pytest.raises(CharacterGANError, match=r"you have retouched 2\.png"):
        write(tmp_path, ["1", "2"], recipe="another")
    assert contents(tmp_path) == before


def test_a_retouched_frame_outlives_a_shorter_and_an_interrupted_run(tmp_path):
    def interrupted():
        raise KeyboardInterrupt
        yield

    paths = write(tmp_path, ["1", "2", "3"])
    painted = [retouch(path) for path in paths[1:]]
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, ["1", "2"], interrupted())
    assert write(tmp_path, ["1", "2"]) == paths[:2]
    assert [path.read_bytes() for path in paths[1:]] == painted


@pytest.mark.parametrize("names", [["1"], ["jump"]])
def test_another_clips_frames_are_left_alone(tmp_path, names):
    write(tmp_path, ["1", "2"])
    before = contents(tmp_path)
    with pytest.raises(CharacterGANError, match=r"another clip, drawn from walk\.csv"):
        write(tmp_path, names, source=("jump.csv", "2"))
    assert contents(tmp_path) == before


def test_a_clip_stays_itself_when_its_poses_file_is_edited_or_renamed_or_the_project_moves(tmp_path):
    write(tmp_path / "a" / "out", ["1"])
    folder = (tmp_path / "a").rename(tmp_path / "b") / "out"
    assert len(write(folder, ["1", "2"], source=("walk.csv", "edited"))) == 2
    assert len(write(folder, ["1"], source=("stroll.csv", "edited"))) == 1


def test_a_folder_from_before_frames_had_notes_is_replaced_unless_it_was_retouched(tmp_path):
    write(tmp_path, ["1", "2", "3"])
    as_release_2_wrote_it(tmp_path)
    painted = retouch(tmp_path / "2.png")
    assert len(read_clip(tmp_path)[0].poses) == 3
    for names, message in ((["1", "2"], "retouched"), (["jump"], "another clip")):
        with pytest.raises(CharacterGANError, match=message):
            write(tmp_path, names)
    write(tmp_path, ["1"])
    assert set(contents(tmp_path)) == {"1.png", "2.png", "clip.json"}
    assert (tmp_path / "2.png").read_bytes() == painted


def test_frames_can_be_added_and_reordered_in_the_record_and_typed_timing_survives(tmp_path):
    write(tmp_path, ["1", "2"])
    Image.new("RGBA", (20, 4)).save(tmp_path / "smear.png")
    edit(tmp_path, frames=["2.png", "smear.png", "1.png"], loop=True, fps=8)
    clip, strays = read_clip(tmp_path)
    assert ([pose.points[0, 0] for pose in clip.poses], strays) == ([1, 1, 0], [])
    write(tmp_path, ["1", "2"])
    clip, strays = read_clip(tmp_path)
    assert (clip.loop, clip.fps, strays) == (True, 8, [tmp_path / "smear.png"])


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
        {"sources": [3]},
        {"drawn": 3},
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
