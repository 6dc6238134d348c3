"""The files here were saved by Krita 5.1.5, GIMP 2.10 and MyPaint 2.0.1. The PNGs show their three poses."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from psd_tools import PSDImage
from psd_tools.constants import BlendMode, Clipping, Tag
from psd_tools.psd.descriptor import Bool, Descriptor, Double
from psd_tools.psd.vector import ClosedKnotLinked, ClosedPath
from psd_tools.psd.vector import Path as VectorPath

from charactergan.character.layered import openraster
from charactergan.character.layered.layer_names import identities
from charactergan.character.pictures import encode_png, read_picture, write_png
from charactergan.core.canvas import Canvas
from charactergan.errors import CharacterGANError
from samples.layered import psd_of

HERE = Path(__file__).parent
NAMES = ["stand.png", "stride.png", "wave.png"]


def patch(group, colour, box, name="patch", **options):
    image = Image.new("RGBA", box[2:], colour)
    return group.create_pixel_layer(image, name, top=box[1], left=box[0], **options)


def write_ora(path, stack, size=(8, 8), **pictures):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("stack.xml", f'<image w="{size[0]}" h="{size[1]}"><stack>{stack}</stack></image>')
        for name, pixels in pictures.items():
            archive.writestr(f"{name}.png", encode_png(pixels))
    return path


def test_hidden_groups_are_poses_and_the_background_and_sketches_are_not(take, psd, flats, layers):
    patch(psd[1], "blue", (5, 5, 80, 3), "sketch").visible = False
    patch(rough := psd.create_group(name="rough"), "blue", (20, 20, 3, 70))
    rough.visible = False
    patch(psd, "black", (2, 2, 12, 3), "title")
    psd[2].opacity = 80  # an onion skin
    assert take(psd) == NAMES
    assert all(take.difference(f"{name}.png", flat) <= 2 for name, flat in flats.items())
    assert take.notes == ['hero.psd: left out, as no part of a pose: "rough", "title", "Background".']
    far_arm, stored = layers["stand"][2], take.layers("stand.png")
    assert list(stored) == [layer.name for layer in layers["stand"]]
    assert stored["far arm"].box == far_arm.box
    np.testing.assert_array_equal(stored["far arm"].pixels[..., 3], far_arm.pixels[..., 3])


@pytest.mark.parametrize("file", ["krita.ora", "krita.psd", "krita_16_bit.psd", "gimp.psd"])
def test_files_of_real_programs_give_what_those_showed(take, file):
    """Krita's have a shade that inherits alpha and hangs off the canvas. GIMP's has masks."""
    names = take(HERE / file)
    shown = np.hsplit(read_picture((HERE / file).with_suffix(".png")), 3)
    assert max(take.difference(name, pixels) for name, pixels in zip(names, shown, strict=True)) <= 4
    assert len({tuple(identities(take.layers(name))) for name in names}) == 1
    assert len(take.layers(names[0])) >= 8
    if "krita" in file:
        assert names == ["стоит.png", "走る.png", "wave copy 2.png"]


def test_mypaints_pigment_layers_are_paint(take, flats):
    assert take(HERE / "mypaint.ora") == ["mypaint.png"]
    assert take.difference("mypaint.png", np.pad(flats["stand"], ((20, 12), (10, 22), (0, 0)))) <= 8
    assert len(take.layers("mypaint.png")) == 2
    assert len(take.notes) == 1  # of the background


def test_a_clipped_folder_stays_inside_its_base(take, psd, flats):
    shading = psd.create_group(name="shading")
    psd[1].append(shading)
    patch(shading, "red", (0, 0, 96, 96))
    shading.low_level.clipping = Clipping.NON_BASE  # as Clip Studio saves it
    assert take(psd) == NAMES
    np.testing.assert_allclose(take.picture("stand.png")[..., 3], flats["stand"][..., 3], atol=2)
    arm = take.layers("stand.png")["near arm"].pixels
    assert not arm[arm[..., 3] == 255, 1:3].any()


@pytest.mark.parametrize("hidden", ["shape", "group", "nothing"])
def test_a_shape_that_cannot_be_drawn_matters_only_where_it_shows(take, psd, hidden):
    psd[1].append(guides := psd.create_group(name="guides"))
    shape = patch(guides, "blue", (0, 0, 0, 0), "star")
    black = Descriptor({key: Double(0) for key in (b"Rd  ", b"Grn ", b"Bl  ")}, classID=b"RGBC")
    content = Descriptor({b"Clr ": black}, classID=b"solidColorLayer")
    stroke = Descriptor(
        {b"strokeEnabled": Bool(True), b"strokeStyleContent": content}, classID=b"strokeStyle"
    )
    knots = [ClosedKnotLinked(spot, spot, spot) for spot in ((0.1, 0.1), (0.2, 0.1), (0.1, 0.2))]
    shape.tagged_blocks.set_data(Tag.VECTOR_MASK_SETTING2, path=VectorPath([ClosedPath(knots)]))
    shape.tagged_blocks.set_data(Tag.VECTOR_STROKE_DATA, stroke, classID=stroke.classID)
    shape.tagged_blocks.set_data(Tag.SOLID_COLOR_SHEET_SETTING, content, classID=content.classID)
    shape.visible, guides.visible = hidden != "shape", hidden != "group"
    if hidden == "nothing":
        with pytest.raises(CharacterGANError, match='"star" is a shape'):
            take(psd)
    else:
        assert take(psd) == NAMES


def test_hidden_openraster_layers_need_not_be_readable(take, tmp_path):
    stack = """<layer src="a.svg" visibility="hidden"/><layer src="red.png" x="2" y="2"/>
        <stack visibility="hidden"><layer src="red.png" composite-op="krita:gleam"/></stack>"""
    take(write_ora(tmp_path / "a.ora", stack, red=np.full((4, 4, 4), 255, np.uint8)), poses="file")
    assert np.count_nonzero(take.picture("a.png")[..., 3]) == 16


def test_a_pale_drawing_on_the_only_layer_is_not_taken_for_paper(take):
    psd = PSDImage.new("RGB", (32, 32))
    picture = Image.new("RGB", (32, 32), "white")
    picture.paste((225, 225, 215), (8, 8, 24, 24))
    psd.create_pixel_layer(picture, "Background")
    take(psd)
    assert np.count_nonzero(take.picture("hero.png")[..., 3]) == 16 * 16
    assert not take.notes


def test_line_art_keeps_the_paper_inside_it(take):
    psd = PSDImage.new("RGBA", (200, 200))
    patch(psd, "white", (0, 0, 200, 200), "Background")
    lines = Image.new("RGBA", (200, 200))
    ImageDraw.Draw(lines).ellipse((40, 20, 160, 180), outline="black", width=2)
    psd.create_pixel_layer(lines, "ink")
    take(psd)
    assert take.picture("hero.png")[100, [10, 100]].tolist() == [[0] * 4, [255] * 4]


def test_a_file_whose_groups_are_limbs_is_one_pose(take, layers, flats):
    parts = psd_of({layer.name: [layer] for layer in layers["stand"]}, 96)
    for group in parts:
        group.visible = True
    assert take(parts) == ["hero.png"]
    assert take.difference("hero.png", flats["stand"]) <= 2
    assert len(take(parts, poses="groups")) == 8


def test_the_whole_file_can_be_asked_for(take, psd, flats):
    assert take(psd, poses="file") == ["hero.png"]
    assert take.difference("hero.png", flats["wave"]) <= 2


def test_hidden_groups_that_are_not_taken_for_poses_are_pointed_out(take, psd):
    for group, colour in zip(psd[1:3], ("lime", "blue"), strict=True):
        group.clear()
        patch(group, colour, (9, 9, 60, 60))
    assert take(psd) == ["hero.png"]
    assert "--poses groups" in take.notes[0]


def test_poses_may_be_single_layers_and_sorted_into_groups(take, flats):
    psd = PSDImage.new("RGBA", (96, 96))
    walk = psd.create_group(name="walk")
    for group, name, pose in ((walk, "1", "stand"), (walk, "2", "stride"), (psd, "hello", "wave")):
        group.create_pixel_layer(Image.fromarray(flats[pose]), name).visible = False
    assert take(psd) == ["walk 1.png", "walk 2.png", "hello.png"]
    assert not (take.folder / "layers").exists()


def test_poses_side_by_side_are_cut_from_their_sheet(take, layers, flats):
    spread = {name: [each.moved(100 * n, 0) for each in layers[name]] for n, name in enumerate(layers)}
    assert take(psd_of(spread, 300)) == NAMES
    assert max(take.picture("wave.png").shape) < 120
    assert take.picture("wave.png")[..., 3].sum() == pytest.approx(flats["wave"][..., 3].sum(), 0.001)
    assert len(take.layers("wave.png")) == 8


def test_clipping_and_shading_go_into_the_layers_that_they_act_on(take, psd, layers):
    stand = psd[1]
    dye = patch(stand, "red", (-50, -50, 300, 300), "dye")
    dye.clipping = True  # to the near arm
    body = layers["stand"][4].box
    patch(stand, (0, 255, 255, 255), (body.left + 5, body.top + 5, 6, 6), blend_mode=BlendMode.MULTIPLY)
    take(psd)
    stored = take.layers("stand.png")
    assert "dye" not in stored
    arm = stored["near arm"].pixels
    assert not arm[arm[..., 3] == 255, 1:3].any()
    assert stored["body"].pixels[7, 7].tolist() == [0, *layers["stand"][4].pixels[7, 7, 1:]]


@pytest.mark.parametrize("mode", ["CMYK", "L"])
def test_print_and_grey_files_keep_their_colours_and_transparency(take, mode):
    psd = PSDImage.new(mode, (32, 32), color=255)
    ink = Image.new(mode, (8, 8), (255, 0, 255, 0) if mode == "CMYK" else 60)
    psd.create_pixel_layer(ink, top=4, left=4)
    take(psd)
    assert take.picture("hero.png")[6, 6].tolist() == (
        [0, 255, 0, 255] if mode == "CMYK" else [60, 60, 60, 255]
    )
    assert take.picture("hero.png")[20, 20, 3] == 0


def test_a_drawing_on_the_background_itself_is_cut_out(take, flats):
    on_lime = Image.alpha_composite(Image.new("RGBA", (96, 96), "lime"), Image.fromarray(flats["stand"]))
    take(PSDImage.frompil(on_lime.convert("RGB")))
    assert np.mean((take.picture("hero.png")[..., 3] > 127) != (flats["stand"][..., 3] > 127)) < 0.01


def test_a_folder_of_one_file_per_pose_passes_over_their_exports(take, layers, flats, tmp_path):
    write_png(tmp_path / "art" / "stand.png", flats["stand"])
    for name in layers:
        (tmp_path / "art" / f"{name}.ORA").write_bytes(openraster.encode(flats[name], layers[name]))
    assert take(tmp_path / "art") == NAMES
    first, take.folder = take.folder, tmp_path / "copy"
    assert take(first) == NAMES
    assert len(take.layers("stand.png")) == 8


def test_any_name_of_a_group_gives_a_file_inside_the_folder(take, psd):
    for group, name in zip(psd[1:], ("../a:b?", "NUL", "é" * 200), strict=True):
        group.name = name
    assert take(psd) == ["_a_b_.png", "_NUL.png", "é" * 75 + ".png"]


def test_copies_are_known_by_their_originals_names():
    assert identities(["arm copy 2", "Kopie von Bein", "頭 のコピー 3", "ARM", "eye.001", "copy"]) == [
        ("arm", 0), ("bein", 0), ("頭", 0), ("arm", 1), ("eye", 0), ("copy", 0),
    ]  # fmt: skip


def test_an_eraser_layer_and_a_faded_group_in_openraster(take, tmp_path):
    red = np.full((4, 4, 4), (255, 0, 0, 255), np.uint8)
    stack = """<stack opacity="0.5"><layer src="red.png" x="4" y="2" composite-op="svg:dst-out"/>
        <layer src="red.png" x="2" y="2"/></stack>"""
    take(write_ora(tmp_path / "a.ora", stack, red=red))
    assert take.picture("a.png")[3, :, 3].tolist() == [0, 0, 128, 128, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("stack", "size", "cause"),
    [
        ('<layer src="gone.png"/>', (8, 8), r"damaged.*gone\.png"),
        ('<layer src="red.png"/>', (60000, 8), "60000 x 8"),
        ('<layer src="red.png"/>' * 2001, (8, 8), "limit is 2000"),
        ("<stack>" * 21 + '<layer src="red.png"/>' + "</stack>" * 21, (8, 8), "20 deep"),
        ('<layer name="ink" src="a.svg"/>', (8, 8), '"ink" is a vector'),
        (
            '<layer name="glow" src="red.png" composite-op="krita:gleam"/>',
            (8, 8),
            '"glow" has the blend mode',
        ),
        ("<layer", (8, 8), "damaged"),
        ("", (8, 8), "blank"),
    ],
    ids=range(8),
)
def test_openraster_that_cannot_be_read_says_why(take, tmp_path, stack, size, cause):
    with pytest.raises(CharacterGANError, match=rf"a\.ora: .*{cause}"):
        take(write_ora(tmp_path / "a.ora", stack, size, red=np.full((4, 4, 4), 255, np.uint8)))
    assert not take.folder.exists()


@pytest.mark.parametrize(
    ("name", "length", "cause"),
    [
        ("a.kra", 99, "File > Export"),
        ("a.psd", 0, "damaged"),
        ("a.psd", 30000, "damaged"),
        ("a.ora", 99, "damaged"),
    ],
)
def test_other_files_that_cannot_be_read_say_why(take, tmp_path, name, length, cause):
    (tmp_path / name).write_bytes((HERE / "krita.psd").read_bytes()[:length])
    with pytest.raises(CharacterGANError, match=rf"{name}: .*{cause}"):
        take(tmp_path / name)


def test_stored_layers_open_in_the_same_place(layers, flats, tmp_path):
    (tmp_path / "a.ora").write_bytes(openraster.encode(flats["wave"], layers["wave"]))
    root = openraster.read(tmp_path / "a.ora").root
    assert root.box == Canvas(0, 0, 96, 96)
    assert [(n.name, n.box) for n in root.children] == [(each.name, each.box) for each in layers["wave"]]
