import weakref

import numpy as np
import pytest
from PIL import Image, ImageSequence

from charactergan.sheets.animation_file import write_animation
from charactergan.sheets.export import export_sheet
from charactergan.sheets.settings import SheetSettings
from tests.sheets.playback import assert_frames, visible


def dot(index):
    pixels = np.zeros((6, 70, 4), np.uint8)
    pixels[1:5, index : index + 3] = 200, 40, 120, 255
    pixels[0, 0, 3] = 255  # black is a colour, not transparency
    return pixels


def dots(indices):
    return map(dot, indices)


def frames_of(path):
    with Image.open(path) as image:
        return [
            (visible(np.array(f.convert("RGBA"))), f.info["duration"]) for f in ImageSequence.Iterator(image)
        ]


@pytest.mark.parametrize("suffix", [".gif", ".webp"])
@pytest.mark.parametrize("fps", [24, 29.97])
def test_frames_leave_no_trail_and_time_does_not_drift(tmp_path, suffix, fps):
    write_animation(tmp_path / f"a{suffix}", dots, np.arange(61) / fps, loop=True)
    frames = frames_of(tmp_path / f"a{suffix}")
    assert_frames(frames, [dot(index) for index in range(60)])
    np.testing.assert_allclose(np.cumsum([d for _, d in frames]), np.arange(1, 61) * 1000 / fps, atol=5.01)


def test_a_fast_gif_skips_frames_rather_than_slowing_down(tmp_path):
    write_animation(tmp_path / "a.gif", dots, np.arange(61) / 120, loop=False)
    frames = frames_of(tmp_path / "a.gif")
    assert min(duration for _, duration in frames) >= 20
    assert sum(duration for _, duration in frames) == 500
    assert_frames(frames[-1:], [dot(59)])


@pytest.mark.parametrize(("suffix", "once"), [(".gif", None), (".webp", 1)])
@pytest.mark.parametrize("loop", [True, False])
def test_only_loops_repeat(tmp_path, suffix, once, loop):
    write_animation(tmp_path / f"a{suffix}", dots, [0, 0.1, 0.2], loop)
    assert Image.open(tmp_path / f"a{suffix}").info.get("loop") == (0 if loop else once)


def test_clips_export_as_webp_and_as_a_png_for_every_frame(make_clip, tmp_path):
    clip = make_clip("walk", 4, step=2, loop=True)
    (webp,) = export_sheet([clip], tmp_path / "walk.webp", SheetSettings("webp")).files
    assert webp == tmp_path / "walk.webp"
    assert_frames(frames_of(webp), clip.frames[::2])
    files = export_sheet([clip], tmp_path / "s.png", SheetSettings("png")).files
    assert_frames([(visible(file), 0) for file in files], [clip.frames[index] for index in (0, 0, 2, 2)])


def test_a_gif_joins_held_frames_and_keeps_empty_ones(tmp_path):
    pictures = [dot(9), dot(9), 0 * dot(0), dot(3)]
    write_animation(tmp_path / "a.gif", lambda wanted: (pictures[i] for i in wanted), np.arange(5) / 10, True)
    frames = frames_of(tmp_path / "a.gif")
    assert_frames(frames, pictures[1:])
    assert [duration for _, duration in frames] == [200, 100, 100]


def gif_of(tmp_path, pictures):
    times = np.arange(len(pictures) + 1) / 10
    write_animation(tmp_path / "a.gif", lambda wanted: (pictures[i] for i in wanted), times, True)
    return frames_of(tmp_path / "a.gif")


def test_a_gif_keeps_a_small_colour_of_a_single_frame_among_thousands_of_others(tmp_path):
    rng = np.random.default_rng(0)
    pictures = rng.integers((0, 60, 0, 255), (90, 256, 256, 256), (40, 48, 48, 4)).astype(np.uint8)
    pictures[17, :2, :2] = 255, 20, 0, 255
    frames = np.array([pixels for pixels, _ in gif_of(tmp_path, pictures)], int)
    assert frames[17, 0, 0].tolist() == [255, 20, 0, 255]
    assert np.abs(frames - pictures)[..., :3].mean() < 7


def test_a_gif_of_few_colours_is_exact_however_near_they_are(tmp_path):
    pictures = [np.full((2, 2, 4), (100, 100, level, 255), np.uint8) for level in range(255)]
    assert_frames(gif_of(tmp_path, pictures), pictures)


def test_a_gif_of_nothing_is_transparent(tmp_path):
    assert_frames(gif_of(tmp_path, [0 * dot(0)]), [0 * dot(0)])


def test_a_gif_draws_each_frame_once_and_holds_none_in_memory(tmp_path):
    drawn = []

    def draw(indices):
        for index in indices:
            assert sum(each() is not None for each in drawn) <= 1
            drawn.append(weakref.ref(pixels := dot(index)))
            yield pixels

    write_animation(tmp_path / "a.gif", draw, np.arange(21) / 10, True)
    assert len(drawn) == 20
