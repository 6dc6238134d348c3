import re
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from charactergan.character.folder import inspect_character, read_character
from charactergan.character.layout import picture_names
from charactergan.character.pictures import read_picture, write_png
from charactergan.character.problems import Problems
from charactergan.errors import CharacterGANError


def rewrite(path, pattern, replacement, count=0):
    path.write_text(re.sub(pattern, replacement, path.read_text(), count=count, flags=re.MULTILINE))


def claim_size(path, side):
    """Change the size in a PNG's header, and leave its few pixels as they are."""
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_the_sample_has_no_problems(pip):
    problems = Problems()
    assert len(inspect_character(pip, problems).drawings) == 6
    assert problems == Problems()


def test_a_data_set_opens_as_its_training_half(pip, tmp_path):
    pip.rename(tmp_path / "train")
    assert len(read_character(tmp_path).drawings) == 6


def test_skeleton_files_as_a_spreadsheet_saves_them_give_the_same_skeleton(pip):
    expected = read_character(pip).skeleton
    for name, header in (
        ("keypoints_skeleton.csv", "label;neighbour"),
        ("keypoints_layers.csv", "label;layer"),
    ):
        text = (pip / name).read_text().replace(",", "; ").replace("\n", ";;\r\n")
        (pip / name).unlink()
        (pip / name.upper()).write_text(f"Pip\n\n{header}\n{text}", "utf-8-sig")
    assert read_character(pip).skeleton == expected


def test_drawings_of_mixed_sizes_share_a_canvas_and_keep_their_coordinates(pip):
    before = read_character(pip).drawings
    write_png(pip / before[0].name, np.pad(before[0].pixels, ((0, 30), (0, 10), (0, 0))))
    character = read_character(pip)
    assert {drawing.pixels.shape for drawing in character.drawings} == {(158, 138, 4)}
    np.testing.assert_array_equal(character.drawings[1].pixels[:128, :128], before[1].pixels)


def test_a_drawing_saved_again_as_jpeg_keeps_its_labels_and_is_cut_out(pip):
    path = pip / picture_names(pip)[0]
    flat = Image.alpha_composite(Image.new("RGBA", (128, 128), "white"), Image.open(path).convert("RGBA"))
    flat.convert("RGB").save(path.with_suffix(".JPG"), quality=95)
    path.unlink()
    drawing = read_character(pip).drawings[0]
    assert (drawing.backdrop, drawing.pixels[0, 0, 3]) == ((255, 255, 255), 0)
    np.testing.assert_array_equal(drawing.uncut, read_picture(path.with_suffix(".JPG")))


def test_excluded_drawings_take_their_states_with_them(pip):
    character = read_character(pip)
    smiling = [drawing.name for drawing in character.drawings if "smile" in drawing.pose.states]
    rest = read_character(pip, exclude=smiling)
    assert ("", "smile") in character.skeleton.states
    assert set(rest.skeleton.states) == {("",)}
    assert len(rest.drawings) == 6 - len(smiling)


def test_excluding_a_drawing_that_is_not_there_is_refused(pip):
    with pytest.raises(CharacterGANError, match=r"no drawing nope\.png to exclude"):
        read_character(pip, exclude=["nope.png"])


NOISE = np.dstack([np.random.default_rng(0).integers(0, 256, (128, 128, 3)), np.full((128, 128), 255)])
FAULTS = {
    "on one spot": lambda f, first: rewrite(f / "keypoints.csv", r",[\d.]+,[\d.]+,", ",64,64,"),
    "lie off the figure": lambda f, first: rewrite(f / "keypoints.csv", r",([\d.]+),([\d.]+),", r",-\1,\2,"),
    "in pieces: no bone joins Scarf": lambda f, first: rewrite(
        f / "keypoints_skeleton.csv", r",Scarf|(?<=^Scarf),.*", ""
    ),
    "has no bones. Write this file": lambda f, first: (f / "keypoints_skeleton.csv").unlink(),
    "Scarf, which no drawing places": lambda f, first: rewrite(f / "keypoints.csv", r"^Scarf.*\n", ""),
    "there are no labels": lambda f, first: (f / "keypoints.csv").unlink(),
    "line 1: there is no picture": lambda f, first: first.unlink(),
    "is blank": lambda f, first: write_png(first, np.full((128, 128, 4), 255, np.uint8)),
    "neither transparent nor plain": lambda f, first: write_png(first, NOISE.astype(np.uint8)),
    "cannot be read": lambda f, first: first.write_bytes(first.read_bytes()[:300]),
    "not a picture": lambda f, first: first.write_text("hello"),
    "far larger than the limit": lambda f, first: claim_size(first, 32_000),
    "5000 x 5000 is larger": lambda f, first: claim_size(first, 5000),
    "pictures, and the limit is 500": lambda f, first: [(f / f"{n}.png").touch() for n in range(500)],
    "keypoints, and the limit is 128": lambda f, first: (f / "keypoints_skeleton.csv").write_text(
        "".join(f"Head,joint {n}\n" for n in range(200))
    ),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_bad_input_is_refused_with_its_cause(pip, cause):
    FAULTS[cause](pip, pip / picture_names(pip)[0])
    with pytest.raises(CharacterGANError, match=cause):
        read_character(pip)


def test_too_many_pixels_in_all_are_refused_before_any_is_decoded(pip):
    first = pip / picture_names(pip)[0]
    claim_size(first, 4096)
    with (pip / "keypoints.csv").open("a") as labels:
        for number in range(20):
            (pip / f"more {number}.png").write_bytes(first.read_bytes())
            labels.write(f"Head,1,1,more {number}.png\n")
    with pytest.raises(CharacterGANError, match="million pixels in all"):
        read_character(pip)
