import json

import numpy as np
import pytest

from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.sheets.clip import Event
from charactergan.sheets.export import export_sheet
from charactergan.sheets.settings import SheetSettings
from tests.sheets.playback import ENGINES, assert_frames, play, visible

ARM = Skeleton(("Body", "Hand", "Foot"), ((0, 1), (0, 2)), (0, 1, 0), (("",),) * 3)


def figure(x, hand, size=(120, 60)):
    """A red body that stands on y = 50, and a green hand `hand` pixels above its middle."""
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    pixels[10:50, x - 4 : x + 4] = 255, 0, 0, 255
    pixels[28 - hand : 32 - hand, x + 8 : x + 12] = 0, 255, 0, 255
    return pixels, Pose.of(ARM, [(x, 30), (x + 10, 30 - hand), (x, 50)])


@pytest.fixture
def posed(make_clip):
    def make(name, keys, **options):
        pictures, poses = zip(*(figure(*key) for key in keys), strict=True)
        return make_clip(name, pictures, origin=(0, 0), skeleton=ARM, poses=poses, **options)

    return make


@pytest.fixture
def export(tmp_path):
    def run(*clips, **options):
        settings = SheetSettings(**options)
        result = export_sheet(clips, tmp_path / "s.png", settings)
        data = tmp_path / "s.clips.json"
        return (
            play(tmp_path / "s.png", settings.format),
            result,
            data.exists() and json.loads(data.read_text()),
        )

    return run


def centre_of(pixels, channel):
    rows, columns = np.indices(pixels.shape[:2]) + 0.5
    weights = pixels[..., channel] * pixels[..., 3].astype(float)
    return np.average(columns, weights=weights), np.average(rows, weights=weights)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_any_number_of_clips_keeps_every_last_frame(make_clip, export, count):
    clips = [make_clip(f"clip{n}", n + 1, loop=n == 2) for n in range(count)]
    played, _, _ = export(*clips)
    for clip in clips:
        assert_frames(played[clip.name], clip.frames)


@pytest.mark.parametrize("format", ENGINES)
@pytest.mark.parametrize("fps", [24, 29.97])
def test_durations_do_not_drift(make_clip, export, format, fps):
    played, _, _ = export(make_clip("a", 90, size=(2, 2), fps=fps), format=format)
    ends = np.cumsum([duration for _, duration in played["a"]])
    np.testing.assert_allclose(ends, np.arange(1, 91) * 1000 / fps, atol=0.5)


def test_a_loop_does_not_repeat_its_first_frame(posed, export):
    keys = [(20, 0), (20, 5), (20, 9), (20, 0)]
    cycle, once = posed("cycle", keys, loop=True, events=(Event("end", 3),)), posed("once", keys)
    resting = posed("resting", [*keys, (20, 0)], loop=True)
    played, _, data = export(cycle, once, resting)
    assert [len(frames) for frames in played.values()] == [3, 4, 5]
    assert data["clips"]["cycle"]["events"] == [{"name": "end", "frame": 0, "time": 0}]


def test_on_twos_takes_as_long_and_ends_on_the_last_pose(make_clip, export):
    cycle, once = (make_clip(name, 6, step=2, fps=10, loop=name == "cycle") for name in ("cycle", "once"))
    played, _, _ = export(cycle, once)
    assert_frames(played["cycle"], cycle.frames[::2])
    assert_frames(played["once"], [*once.frames[::2], once.frames[-1]])
    assert [[duration for _, duration in frames] for frames in played.values()] == [
        [200] * 3,
        [200, 200, 100, 100],
    ]


def test_holds_merge_and_events_keep_their_time(posed, export):
    clip = posed("a", [(20, 0), (20, 5), (20, 5), (20, 5), (21, 5)], fps=10, events=(Event("hit", 3),))
    played, _, data = export(clip, merge_holds=True)
    assert [duration for _, duration in played["a"]] == [100, 300, 100]
    assert data["clips"]["a"]["events"] == [{"name": "hit", "frame": 1, "time": 300}]


@pytest.mark.parametrize("options", [{}, {"trim": True}, {"crop": True}, {"scale": 0.5}, {"scale": 1.7}])
def test_keypoints_stay_on_the_art_and_nothing_jitters(posed, export, options):
    played, result, data = export(posed("a", [(20, hand) for hand in (0, 10, 25)]), mirror=True, **options)
    for name, frames in played.items():
        for (pixels, _), frame in zip(frames, data["clips"][name]["frames"], strict=True):
            for channel, label in enumerate(("Body", "Hand")):
                keypoint = frame["keypoints"][label]
                expected = np.add(result.pivot, (keypoint["x"], keypoint["y"]))
                np.testing.assert_allclose(centre_of(pixels, channel), expected, atol=0.1)
            assert frame["keypoints"]["Foot"]["y"] == pytest.approx(0, abs=2)  # the pivot is the feet
    angles = [
        [frame["keypoints"]["Hand"]["angle"] for frame in c["frames"][:2]] for c in data["clips"].values()
    ]
    assert angles == [[0, -45], [180, -135]]


def test_root_motion_is_taken_out_and_recorded_but_swaying_stays(posed, export):
    walk = posed("walk", [(20, 0), (31, 5), (50, 9), (60, 0)], loop=True)
    sway = posed("sway", [(60, 0), (63, 0), (58, 0), (60, 0)])
    played, result, data = export(walk, sway, in_place=True)
    xs = {name: [centre_of(pixels, 0)[0] for pixels, _ in frames] for name, frames in played.items()}
    home = xs["walk"][0]
    assert xs == {"walk": [home] * 3, "sway": [home, home + 3, home - 2, home]}
    assert [frame["travel"] for frame in data["clips"]["walk"]["frames"]] == [0, 11, 30]
    assert result.frame_size[0] < 30


def test_clips_with_different_canvases_line_up_unclipped(make_clip, export):
    pixels, _ = figure(20, 0)
    wider = np.pad(pixels, ((7, 0), (30, 0), (0, 0)))
    wider[0, 0] = 255
    played, _, _ = export(make_clip("a", [pixels], origin=(0, 0)), make_clip("b", [wider], origin=(-30, -7)))
    assert_frames(played["b"], [wider])
    np.testing.assert_array_equal(played["a"][0][0][1:], wider[1:])


def test_frames_of_mixed_sizes_stand_on_one_floor(make_clip, export):
    played, result, _ = export(
        make_clip("a", [np.full((h, w, 4), 255, np.uint8) for w, h in ((4, 6), (10, 9))])
    )
    assert (result.frame_size, result.pivot) == ((10, 9), (5, 9))
    assert visible(played["a"][0][0])[3:, 3:7].all()


def test_the_pivot_can_be_chosen(make_clip, export):
    assert export(make_clip("a", 2), pivot=(0.5, 0.25))[1].pivot == (15, 6)
