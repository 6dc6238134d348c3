import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan
ON_WHITE = """
import sys
from pathlib import Path
from PIL import Image
folder = Path(sys.argv[1])
drawings = [Image.open(path) for path in sorted(folder.glob("*.png"))][:4]
flat = [Image.alpha_composite(Image.new("RGBA", d.size, "white"), d).convert("RGB") for d in drawings]
flat[0].save(folder / "walk.gif", save_all=True, append_images=flat[1:3])
flat[0].resize((140, 140)).save(folder / "large.jpg", quality=95)
sheet = Image.new("RGB", (192, 192))
for number, cell in enumerate(flat):
    sheet.paste(cell, (number % 2 * 96, number // 2 * 96))
sheet.save(folder / "sheet.bmp")
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def take(folder, *names, **options):
    operators.import_drawings(directory=str(folder), files=[{"name": name} for name in names], **options)


def test_a_folder_is_copied_and_left_as_it_was(studio, art, home):
    before = contents(art)
    take(art)
    operators.use_template(template="bird")
    assert studio.desk.folder == home / "CharacterGAN" / "Pip"
    assert list(studio.saved.poses) == sorted(before)
    assert contents(art) == before


@pytest.mark.parametrize(
    ("name", "grid", "count"), [("walk.gif", {}, 3), ("sheet.bmp", {"columns": 2, "rows": 2}, 4)]
)
def test_a_gif_or_a_sheet_on_white_becomes_cut_out_drawings(
    studio, art, engine_python, read_png, name, grid, count
):
    engine_python(ON_WHITE, art)
    take(art, name, **grid)
    alphas = [read_png(studio.desk.folder / drawing)[..., 3] for drawing in studio.saved.poses]
    assert len(alphas) == count
    assert all(alpha.shape == (96, 96) and alpha[0, 0] == 0 and alpha.max() == 255 for alpha in alphas)


def test_chosen_files_of_mixed_sizes_are_shown_as_they_were_cut_out(
    addon, studio, art, engine_python, read_png
):
    first = min(path.name for path in art.iterdir())
    engine_python(ON_WHITE, art)
    take(art, "large.jpg", first)
    from server_bridge.calls import CutOuts

    shown, problem = addon.engine.answer(addon.engine.ask(CutOuts(studio.desk.folder)))
    assert (set(shown), problem) == ({"large.png", first}, "")
    for name, (canvas, pixels, _) in shown.items():
        assert (canvas.width, canvas.height) == (140, 140)
        assert np.array_equal(pixels, read_png(studio.desk.folder / name))


def test_more_drawings_join_the_open_character_and_a_second_character_gets_its_own_folder(studio, art):
    names = sorted(path.name for path in art.iterdir())
    take(art, *names[:2])
    take(art, names[2])
    first = studio.desk.folder
    assert (list(studio.saved.poses), studio.desk.drawing) == (names[:3], names[2])
    operators.close_folder()
    take(art, *names[3:])
    assert studio.desk.folder != first
    assert list(studio.saved.poses) == names[3:]


def test_a_psd_gives_a_drawing_for_each_group_and_says_what_it_left_out(addon, studio):
    layered = Path(__file__).parents[2] / "character" / "layered"
    take(layered, "krita.psd")
    assert list(studio.saved.poses) == ["wave copy 2.png", "стоит.png", "走る.png"]
    assert '"Skizze"' in addon("authoring.folder").import_notes[-1]
    take(layered, "gimp.psd", poses="file")
    assert studio.desk.drawing == "gimp.png"


def test_a_file_that_is_no_picture_is_named_and_opens_nothing(art):
    (art / "notes.png").write_text("not a picture")
    with pytest.raises(RuntimeError, match=r"notes\.png: not a picture"):
        take(art)
    assert not bpy.context.scene.charactergan_folder.path


def test_the_sample_is_copied_with_its_labels_and_never_edited_in_place(addon, studio):
    sample = addon.locations.SAMPLE / "pip"
    with pytest.raises(RuntimeError, match="Import it instead"):
        operators.open_folder(directory=str(sample))
    take(sample)
    assert len(studio.desk.finished) == len(list(sample.glob("*.png")))


def test_the_folder_is_found_after_save_as_and_after_the_project_has_moved(studio, art, tmp_path):
    project = tmp_path / "project"
    (project / "shots").mkdir(parents=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(project / "first.blend"))
    take(art)
    bpy.ops.wm.save_as_mainfile(filepath=str(project / "shots" / "second.blend"))
    assert studio.desk.folder == project / "Characters" / "Pip"
    copy = shutil.copytree(project, tmp_path / "elsewhère")
    bpy.ops.wm.open_mainfile(filepath=str(copy / "shots" / "second.blend"))
    assert studio.desk.folder == copy / "Characters" / "Pip"


def test_the_folder_is_found_when_only_the_blend_has_moved(labelled, tmp_path):
    folder = labelled.desk.folder
    bpy.ops.wm.save_as_mainfile(filepath=str(folder.parent / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=shutil.move(str(folder.parent / "shot.blend"), str(tmp_path)))
    assert labelled.desk.folder == folder
