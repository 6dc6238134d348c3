import json

import numpy as np
import pytest
from PIL import Image

from charactergan.errors import CharacterGANError
from charactergan.sheets.export import export_sheet
from charactergan.sheets.settings import SheetSettings
from tests.sheets.playback import ENGINES, play, save_clip
from tests.sheets.test_clip_folder import sheet


def figure(left=20, top=10, width=10, height=30, size=(60, 50), colour=(255, 0, 0)):
    """With a white pixel in its top left corner, which shows which way it faces."""
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    pixels[top : top + height, left : left + width] = *colour, 255
    pixels[top, left] = 255
    return pixels


def about_pivot(pixels, pivot):
    """The left, top, right and bottom of what is seen."""
    left, top, right, bottom = Image.fromarray(pixels).getbbox()
    return left - pivot[0], top - pivot[1], right - pivot[0], bottom - pivot[1]


@pytest.fixture
def export(make_clip, tmp_path):
    """Gives the cell, the pivot, each clip's first frame about the pivot, and the warnings."""

    def run(*pictures, **options):
        settings = SheetSettings(**options)
        done = export_sheet([make_clip("a", pictures, origin=(0, 0))], tmp_path / "s.png", settings)
        firsts = [frames[0][0] for frames in play(tmp_path / "s.png", settings.format).values()]
        assert {first.shape[1::-1] for first in firsts} == {done.frame_size}
        return (
            done.frame_size,
            done.pivot,
            [about_pivot(first, done.pivot) for first in firsts],
            done.warnings,
        )

    return run


@pytest.mark.parametrize("format", ENGINES)
def test_the_last_cell_and_pivot_stay_while_the_frames_fit(export, format):
    assert export(figure(), crop=True, format=format)[:2] == ((10, 30), (5, 30))
    for _ in range(2):
        smaller = export(figure(left=22, width=8, height=29), crop=True, format=format)
        assert smaller == ((10, 30), (5, 30), [(-3, -30, 5, -1)], ())


def test_a_character_that_was_moved_keeps_its_cell_and_its_feet_on_the_pivot(export):
    first = export(figure(), mirror=True)
    assert export(figure(left=35, top=15), mirror=True) == first


def test_frames_that_no_longer_fit_get_a_new_cell_and_a_warning(export):
    export(figure(), crop=True)
    size, _, seen, warnings = export(figure(top=9, height=31), crop=True)
    assert (size, seen) == ((10, 31), [(-5, -31, 5, 0)])
    assert "10 x 30" in warnings[0]


@pytest.mark.parametrize("options", [{"keep_cell": False}, {"scale": 2}, {"in_place": True}])
def test_other_options_start_afresh(export, options):
    export(figure(), crop=True)
    size, _, _, warnings = export(figure(height=20), crop=True, **options)
    assert (size[1], warnings) == (20 * options.get("scale", 1), ())


def test_a_set_cell_holds_the_frames_and_a_set_pivot_gets_the_feet(export):
    assert export(figure(), cell=(60, 50))[:2] == ((60, 50), (25, 40))
    assert export(figure(left=2), cell=(16, 32))[::2] == ((16, 32), [(-5, -30, 5, 0)])
    assert export(figure(), cell=(32, 64), pivot=(0.5, 0.75))[:3] == ((32, 64), (16, 48), [(-5, -30, 5, 0)])


@pytest.mark.parametrize("options", [{"cell": (24, 29)}, {"cell": (64, 64), "pivot": (0.5, 0.25)}])
def test_a_set_cell_never_clips(export, options):
    with pytest.raises(
        CharacterGANError, match="cover 10 x 30: from the feet, 5 pixels left, 5 right, 30 up"
    ):
        export(figure(), **options)


def test_a_set_cell_has_room_for_mirrored_copies_too(export):
    frames = figure(), figure(left=30)
    assert export(*frames, cell=(30, 30), mirror=True)[1] == (15, 30)
    with pytest.raises(CharacterGANError, match="do not fit"):
        export(*frames, cell=(29, 30), mirror=True)


def test_a_set_cell_stays_a_grid_on_a_larger_page(export, tmp_path):
    export(*[figure()] * 3, cell=(1030, 1030))
    frames = json.loads((tmp_path / "s.json").read_text())["frames"].values()
    assert [frame["frame"]["w"] for frame in frames] == [1030] * 3


def test_views_share_clip_names_a_cell_and_a_pivot(tmp_path, capsys):
    for clip in ("walk", "idle"):
        save_clip(tmp_path / "front" / clip, "", [figure(), figure(top=5)])
    save_clip(tmp_path / "side" / "walk", "", [figure(70, 3, 6, 20, (90, 80), (0, 0, 255))] * 2)
    views = "--view", f"down={tmp_path / 'front'}", "--view", f"right={tmp_path / 'side' / 'walk'}"
    sheet(*views, "--mirror-view", "left=right", "--loop", "walk", "--crop", "-o", tmp_path / "s.png")
    played, data = play(tmp_path / "s.png"), json.loads((tmp_path / "s.clips.json").read_text())
    assert {name: about_pivot(frames[0][0], data["pivot"]) for name, frames in played.items()} == {
        "idle_down": (-5, -30, 5, 0),
        "walk_down": (-5, -30, 5, 0),
        "walk_right": (-3, -20, 3, 0),
        "walk_left": (-3, -20, 3, 0),
    }
    assert data["size"] == [10, 35]
    np.testing.assert_array_equal(played["walk_left"][0][0], played["walk_right"][0][0][:, ::-1])
    assert [(c["clip"], c["view"], c["loop"]) for c in data["clips"].values()][::3] == [
        ("idle", "down", False),
        ("walk", "left", True),
    ]
    assert "The view 'right' has no clip 'idle'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "at least one"),
        (["--view", "front"], "NAME=DIR"),
        (["--mirror-view", "left=right"], "at least one"),
    ],
)
def test_mistakes_in_views_are_named(tmp_path, arguments, message):
    with pytest.raises(CharacterGANError, match=message):
        sheet(*arguments, "-o", tmp_path / "s.png")
