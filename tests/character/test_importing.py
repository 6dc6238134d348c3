import numpy as np
import pytest
from PIL import Image

from charactergan.character.folder import read_character
from charactergan.character.importing import import_drawings
from charactergan.character.pictures import read_picture, write_png
from charactergan.errors import CharacterGANError


@pytest.fixture
def drawings(small_pip):
    return [drawing.pixels for drawing in read_character(small_pip).drawings]


@pytest.fixture
def sheet(drawings, tmp_path):
    cells = [*drawings[:5], np.zeros_like(drawings[0])]
    write_png(tmp_path / "sheet.png", np.vstack([np.hstack(cells[:3]), np.hstack(cells[3:])]))
    return tmp_path / "sheet.png"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_grid_sheet_gives_its_cells_in_reading_order_without_the_blank_one(sheet, drawings, tmp_path):
    names = import_drawings([sheet], tmp_path / "new", grid=(3, 2))
    assert names == [f"sheet_0{number}.png" for number in range(1, 6)]
    np.testing.assert_array_equal([read_picture(tmp_path / "new" / name) for name in names], drawings[:5])


@pytest.mark.parametrize(("grid", "cause"), [((2, 3), "cut through"), ((0, 2), "do not make a grid")])
def test_a_wrong_grid_is_refused_and_nothing_is_written(sheet, tmp_path, grid, cause):
    with pytest.raises(CharacterGANError, match=cause):
        import_drawings([sheet], tmp_path / "new", grid)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("name", ["walk.gif", "walk.webp", "walk.png"])
def test_an_animation_on_a_flat_colour_gives_each_different_frame_cut_out(drawings, tmp_path, name):
    ground = Image.new("RGBA", (128, 128), "lime")
    first, *rest = (
        Image.alpha_composite(ground, Image.fromarray(drawings[n])).convert("RGB") for n in (0, 1, 0, 2)
    )
    first.save(tmp_path / name, save_all=True, append_images=rest, lossless=True)
    names = import_drawings([tmp_path / name], tmp_path / "new")
    assert names == ["walk_01.png", "walk_02.png", "walk_04.png"]
    assert (
        np.mean((read_picture(tmp_path / "new" / names[2])[..., 3] > 127) != (drawings[2][..., 3] > 127))
        < 0.01
    )


def test_a_labelled_folder_of_mixed_sizes_keeps_its_labels_on_the_art(pip, tmp_path):
    source = read_character(pip)
    write_png(pip / source.drawings[0].name, np.pad(source.drawings[0].pixels, ((0, 30), (0, 20), (0, 0))))
    originals = contents(pip)
    import_drawings([pip], tmp_path / "new")
    imported = read_character(tmp_path / "new")
    assert contents(pip) == originals
    assert imported.skeleton == source.skeleton
    np.testing.assert_array_equal(imported.drawings[1].pixels[30:, 10:-10], source.drawings[1].pixels)
    np.testing.assert_array_equal(
        imported.drawings[1].pose.points, np.add(source.drawings[1].pose.points, (10, 30))
    )


def test_importing_again_adds_only_what_is_new_and_overwrites_nothing(drawings, tmp_path):
    source, folder = tmp_path / "a.png", tmp_path / "new"
    write_png(source, drawings[0])
    assert import_drawings([source], folder) == import_drawings([source], folder) == ["a.png"]
    write_png(source, drawings[1])
    assert import_drawings([source], folder) == ["a (2).png"]
    np.testing.assert_array_equal(read_picture(folder / "a.png"), drawings[0])


def test_a_folder_is_not_imported_into_itself(pip):
    with pytest.raises(CharacterGANError, match="another folder"):
        import_drawings([pip], pip)


def test_a_photo_too_large_for_a_drawing_is_halved(drawings, tmp_path):
    write_png(tmp_path / "a.png", np.pad(drawings[0], ((0, 0), (0, 4400 - 128), (0, 0))))
    import_drawings([tmp_path / "a.png"], tmp_path / "new")
    assert read_picture(tmp_path / "new" / "a.png").shape[:2] == (64, 2200)


def test_a_phones_heic_in_a_folder_is_not_passed_over_in_silence(drawings, tmp_path):
    write_png(tmp_path / "art" / "a.png", drawings[0])
    (tmp_path / "art" / "b.HEIC").write_bytes(b"ftypheic")
    notes = []
    import_drawings([tmp_path / "art"], tmp_path / "new", note=notes.append)
    assert "b.HEIC" in notes[0]
