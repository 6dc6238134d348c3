import json
import re
import shutil
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from charactergan.core.canvas import Canvas
from charactergan.errors import CharacterGANError
from charactergan.sheets.export import export_sheet
from charactergan.sheets.settings import SheetSettings
from samples.draw_pip import clip_poses, draw
from tests.sheets.playback import (
    AWKWARD_NAMES,
    ENGINES,
    assert_frames,
    blob,
    play,
    retouch,
    save_clip,
    visible,
)

LAYOUTS = st.builds(
    SheetSettings,
    format=st.sampled_from(ENGINES),
    trim=st.booleans(),
    padding=st.integers(0, 5),
    extrude=st.none() | st.integers(0, 2),
    bleed=st.booleans(),
    max_size=st.sampled_from([32, 50, 90, 2048]),
    power_of_two=st.booleans(),
)


def rects(sheet):
    frames = json.loads(sheet.with_suffix(".json").read_text())["frames"].values()
    return [Canvas(*(frame["frame"][key] for key in "xywh")) for frame in frames]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    LAYOUTS,
    st.lists(st.integers(1, 9), min_size=1, max_size=4),
    st.tuples(*[st.integers(1, 28)] * 2),
    st.integers(0, 999),
)
def test_every_frame_is_cut_back_out_exactly(tmp_path_factory, layout, lengths, size, seed):
    folder, rng = tmp_path_factory.mktemp("random"), np.random.default_rng(seed)
    # Drawing from a small stock gives repeats; the last is an empty frame.
    stock = [*(blob(rng, size) for _ in range(8)), np.zeros((size[1], size[0], 4), np.uint8)]
    clips = [
        save_clip(folder / str(n), f"clip {n}", [stock[i] for i in rng.integers(9, size=length)])
        for n, length in enumerate(lengths)
    ]
    export = export_sheet(clips, folder / "out" / "sheet.png", layout)
    played = play(export.files[0], layout.format)
    assert list(played) == [clip.name for clip in clips]
    for clip in clips:
        assert_frames(played[clip.name], clip.frames)
    for side in (side for page in export.files[: export.pages] for side in Image.open(page).size):
        assert side <= layout.max_size
        assert not layout.power_of_two or side.bit_count() == 1


def test_the_default_is_a_plain_grid_in_reading_order(make_clip, tmp_path):
    clip = make_clip("walk", 12)
    export_sheet([clip], tmp_path / "sheet.png", SheetSettings())
    page = visible(tmp_path / "sheet.png")
    cells = [
        cell for row in np.split(page, len(page) // 24) for cell in np.split(row, page.shape[1] // 30, 1)
    ]
    assert_frames([(cell, 0) for cell in cells], clip.frames)


def test_the_samples_packed_clips_fill_their_sheet(make_clip, tmp_path):
    poses = {name: list(clip_poses(name, 128).values())[::2] for name in ("walk", "jump", "wave")}
    clips = [make_clip(name, [draw(pose, 128) for pose in clip]) for name, clip in poses.items()]
    export = export_sheet(clips, tmp_path / "pip.png", SheetSettings(trim=True))
    covered = sum(rect.width * rect.height for rect in set(rects(tmp_path / "pip.png")))
    assert export.fill == covered / np.prod(Image.open(tmp_path / "pip.png").size) >= 0.85


def test_identical_frames_are_stored_once_wherever_they_stand(make_clip, tmp_path):
    a = np.pad(blob(np.random.default_rng(1), (20, 20)), ((0, 0), (0, 5), (0, 0)))
    clips = [make_clip("one", [a, np.roll(a, 5, axis=1)]), make_clip("two", [a])]
    export_sheet(clips, tmp_path / "sheet.png", SheetSettings(trim=True))
    assert len(rects(tmp_path / "sheet.png")) == 3
    assert len(set(rects(tmp_path / "sheet.png"))) == 1


def test_edges_are_extruded_outside_the_frame_and_padding_keeps_neighbours_apart(make_clip, tmp_path):
    export_sheet([make_clip("a", 9)], tmp_path / "s.png", SheetSettings(trim=True, extrude=2, padding=3))
    page = np.array(Image.open(tmp_path / "s.png"))
    whole = Canvas(0, 0, page.shape[1], page.shape[0])
    for rect in rects(tmp_path / "s.png"):
        extruded = np.pad(page[rect.slices_in(whole)], ((2, 2), (2, 2), (0, 0)), "edge")
        np.testing.assert_array_equal(page[rect.grown(2).slices_in(whole)], extruded)
    for a, b in combinations(rects(tmp_path / "s.png"), 2):
        shared = a.grown(2 + 3).overlap(b.grown(2))
        assert shared.width * shared.height == 0


@pytest.mark.parametrize(("bleed", "beside"), [(True, (250, 200, 50, 0)), (False, (0, 0, 0, 0))])
def test_colour_bleeds_under_the_transparent_pixels(make_clip, tmp_path, bleed, beside):
    pixels = np.zeros((16, 16, 4), np.uint8)
    pixels[6:10, 6:10] = 250, 200, 50, 255
    export_sheet([make_clip("a", [pixels])], tmp_path / "s.png", SheetSettings(bleed=bleed))
    assert Image.open(tmp_path / "s.png").getpixel((4, 7)) == beside


def test_aseprite_pages_keep_clips_whole_and_warn_when_they_cannot(make_clip, tmp_path):
    small = SheetSettings(max_size=64, grid=True)  # four frames a page
    export = export_sheet([make_clip("a", 3), make_clip("b", 3)], tmp_path / "s.png", small)
    assert "'a' is in s.json, 'b' is in s-2.json" in export.warnings[0]
    assert "'long' is split" in export_sheet([make_clip("long", 5)], tmp_path / "s.png", small).warnings[0]


def test_a_grid_that_would_spill_is_trimmed_onto_one_page_unless_it_is_asked_for(make_clip, tmp_path):
    rng, sheet = np.random.default_rng(0), tmp_path / "s.png"
    clip = make_clip("walk", [np.pad(blob(rng, (12, 12)), ((9, 9), (9, 9), (0, 0))) for _ in range(9)])
    export = export_sheet([clip], sheet, SheetSettings(max_size=64))
    assert export.pages == 1
    assert "trimmed" in export.warnings[0]
    assert_frames(play(sheet)["walk"], clip.frames)
    assert export_sheet([clip], sheet, SheetSettings(max_size=64, grid=True)).pages == 3


def test_aseprites_one_data_file_has_every_frame_unless_a_limit_is_asked_for(make_clip, tmp_path):
    clip = make_clip("a", [np.full((8, 2040, 4), 255 - n, np.uint8) for n in range(2)])
    tall = make_clip("b", [np.full((2040, 8, 4), 200, np.uint8)])
    export = export_sheet([clip, tall], tmp_path / "s.png", SheetSettings())
    assert export.pages == 1
    assert "pixels long" in export.warnings[-1]
    played = play(tmp_path / "s.png")
    assert [len(played[name]) for name in "ab"] == [2, 1]
    for limited in (SheetSettings(max_size=2048), SheetSettings("phaser", trim=True)):
        assert export_sheet([clip, tall], tmp_path / "s.png", limited).pages == 2


def test_a_frame_that_is_larger_than_the_usual_page_gets_a_larger_one(make_clip, tmp_path):
    clip = make_clip("a", [np.full((4, 2100, 4), 255, np.uint8)])
    export_sheet([clip], tmp_path / "s.png", SheetSettings("phaser"))
    assert_frames(play(tmp_path / "s.png", "phaser")["a"], clip.frames)


def test_a_grid_stays_where_trimming_saves_no_page(make_clip, tmp_path):
    clip = make_clip("a", [np.full((32, 32, 4), 100 + level, np.uint8) for level in range(5)])
    for max_size, pages in ((64, 2), (32, 5)):
        assert export_sheet([clip], tmp_path / "s.png", SheetSettings(max_size=max_size)).pages == pages


@pytest.mark.parametrize("format", [*ENGINES, "gif", "webp", "png"])
def test_awkward_names_stay_text_and_inside_the_folder(make_clip, tmp_path, format):
    clips = [make_clip(name, 1) for name in (*AWKWARD_NAMES, "A_B_C", "x" * 400)]
    before, sheet = set(tmp_path.rglob("*")), tmp_path / "deep" / "down" / "it's é.png"
    export = export_sheet(clips, sheet, SheetSettings(format))
    assert set(tmp_path.rglob("*")) - before == {*export.files, sheet.parent, sheet.parent.parent}
    assert {file.parent for file in export.files} == {sheet.parent}
    if format in ENGINES:
        assert list(play(sheet, format)) == [clip.name for clip in clips]
    else:
        assert len({file.name.casefold() for file in export.files}) == len(clips)


def test_a_smaller_export_removes_its_own_old_pages_and_nothing_else(make_clip, tmp_path):
    out, clips = tmp_path / "out", [make_clip("a", 9)]
    export_sheet(clips, out / "s.png", SheetSettings("pixi", max_size=64, preview=True))
    export_sheet(clips, out / "s-old.png", SheetSettings())
    export_sheet(clips, out / "s.png", SheetSettings("gif"))
    (out / "s-9.png").write_text("mine")
    export_sheet(clips, out / "s.png", SheetSettings("pixi"))
    assert {p.name for p in out.iterdir()} == {
        "s.png",
        "s.json",
        "s-old.png",
        "s-old.json",
        "s-a.gif",
        "s-9.png",
    }


@pytest.mark.parametrize("name", ["s.json", "s-2.png"])
def test_a_file_of_the_users_is_never_overwritten(make_clip, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(CharacterGANError, match=f"{name} is in the way"):
        export_sheet([make_clip("a", 9)], tmp_path / "s.png", SheetSettings(max_size=64, grid=True))
    assert (tmp_path / name).read_text() == "mine"
    assert not (tmp_path / "s.png").exists()


@pytest.mark.parametrize("format", [*ENGINES, "gif", "png"])
def test_the_users_copies_of_an_export_are_not_taken_for_its_old_pages(make_clip, tmp_path, format):
    out, clips = tmp_path / "out", [make_clip("a", 2)]
    files = export_sheet(clips, out / "s.png", SheetSettings(format)).files
    copies = [shutil.copy(f, f.with_stem(f.stem + end)) for f in files for end in ("-approved", "-2")]
    export_sheet(clips, out / "s.png", SheetSettings(format))
    assert set(out.iterdir()) == {*files, *copies}


@pytest.mark.parametrize("format", ["aseprite", "png"])
def test_a_retouched_picture_is_never_replaced_though_it_kept_the_mark(make_clip, tmp_path, format):
    clips = [make_clip("a", 2)]
    picture = export_sheet(clips, tmp_path / "s.png", SheetSettings(format)).files[0]
    painted = retouch(picture)
    with pytest.raises(CharacterGANError, match=f"{picture.name} has been edited"):
        export_sheet(clips, tmp_path / "s.png", SheetSettings(format))
    assert picture.read_bytes() == painted


def test_mistakes_are_named(make_clip, tmp_path):
    clip, sheet = make_clip("a", 2), tmp_path / "s.png"
    for message, attempt in {
        "needs 30 pixels": lambda: export_sheet([clip], sheet, SheetSettings(max_size=20)),
        "2 clips are called 'a'": lambda: export_sheet([clip, clip], sheet, SheetSettings()),
        "one of the frames": lambda: export_sheet([clip], clip.frames[0], SheetSettings()),
        r"end in \.png": lambda: export_sheet([clip], tmp_path / "s.json", SheetSettings()),
        "scale must be between": lambda: SheetSettings(scale=float("nan")),
        "frame rate": lambda: make_clip("b", 1, fps=0),
    }.items():
        with pytest.raises(CharacterGANError, match=message):
            attempt()


def pixel_art(alphas=(0, 255, 255)):
    rng = np.random.default_rng(0)
    colours = [(*rng.integers(0, 256, 3), alpha) for alpha in alphas]
    return visible(np.array(colours, np.uint8)[rng.integers(len(colours), size=(12, 9))])


def scaled(make_clip, tmp_path, pictures, scale, **options):
    export_sheet([make_clip("a", pictures)], tmp_path / "s.png", SheetSettings(scale=scale, **options))
    return play(tmp_path / "s.png")["a"]


@pytest.mark.parametrize(("drawn", "wanted"), [(1, 4), (4, 1), (2, 3)])
def test_pixel_art_stays_sharp_at_any_whole_size(make_clip, tmp_path, drawn, wanted):
    art, sharp = (pixel_art((0, 90, 255)).repeat(size, 0).repeat(size, 1) for size in (drawn, wanted))
    assert_frames(scaled(make_clip, tmp_path, [art], wanted / drawn), [sharp])


@pytest.mark.parametrize(
    ("others", "scale", "filter", "blended"),
    [
        ([pixel_art(range(0, 256, 30))], 3, "auto", True),
        ([], 0.5, "auto", True),
        ([], 0.5, "nearest", False),
        ([], 3, "bicubic", True),
    ],
)
def test_soft_clips_and_dropped_pixels_are_blended_unless_asked(
    make_clip, tmp_path, others, scale, filter, blended
):
    first = scaled(make_clip, tmp_path, [pixel_art(), *others], scale, filter=filter)[0][0]
    assert (len(np.unique(first.reshape(-1, 4), axis=0)) > 3) == blended


def saved_by_godot(path):
    """What Godot 4.6 changes: the comments go, the resource gets a UID, and paths start at the project."""
    text = re.sub(r"^;.*\n\n", "", path.read_text(), flags=re.MULTILINE).replace('path="', 'path="res://')
    path.write_text(re.sub(r"load_steps=\d+ format=3", 'format=3 uid="uid://dtie66euvmwpe"', text))


@pytest.mark.parametrize("release", ["0.2.0", "now"])
def test_a_resource_that_godot_has_saved_is_still_ours_and_keeps_its_uid(make_clip, tmp_path, release):
    export_sheet([make_clip("a", 2)], tmp_path / "s.png", SheetSettings("godot"))
    resource = tmp_path / "s.tres"
    if release == "0.2.0":
        resource.write_text(resource.read_text().partition("metadata/exported_by")[0])
    saved_by_godot(resource)
    export_sheet([clip := make_clip("a", 3)], tmp_path / "s.png", SheetSettings("godot"))
    assert len(play(tmp_path / "s.png", "godot")["a"]) == len(clip.frames)
    assert resource.read_text().splitlines()[0].endswith(' uid="uid://dtie66euvmwpe"]')


def test_a_clip_may_leave_a_resource_but_one_that_was_added_in_godot_is_never_lost(make_clip, tmp_path):
    walk, resource = make_clip("walk", 1), tmp_path / "s.tres"
    for clips in ([walk, make_clip('say "hi"', 1)], [walk]):
        export_sheet(clips, tmp_path / "s.png", SheetSettings("godot"))
        saved_by_godot(resource)
    added = '[{\n"frames": [],\n"loop": true,\n"name": &"mine",\n"speed": 5.0\n}, {'
    resource.write_text(text := resource.read_text().replace("[{", added, 1))
    with pytest.raises(CharacterGANError, match='would be lost: "mine"'):
        export_sheet([walk], tmp_path / "s.png", SheetSettings("godot"))
    assert resource.read_text() == text
