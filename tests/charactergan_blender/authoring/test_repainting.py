import bpy
import numpy as np
import pytest

PAINT = """
import sys, pathlib
from tests.parts.painting import layers_of, save
layers = layers_of(file := pathlib.Path(sys.argv[1]))
layers[sys.argv[2]][..., :3] = (0, 0, 255)
save(file, layers)
"""


@pytest.mark.parametrize("kept", [False, True])
def test_what_is_painted_on_the_parts_reaches_the_bake(
    addon, labelled, engine_python, read_png, tmp_path, kept
):
    folder = labelled.desk.folder
    for name in list(labelled.desk.labels.poses)[1:]:
        (folder / name).unlink()
    bpy.ops.charactergan.forget_orphans()
    bpy.ops.charactergan.train()
    character = addon("scene.characters").active_character(bpy.context)
    if kept:
        from charactergan.model.versions import keep_version

        character.use_model(keep_version(character.model))
    bpy.context.scene.frame_end, areas = 1, []
    bpy.ops.charactergan.write_parts(filepath=str(file := tmp_path / "pärts.ora"))
    for part in ("Head", "Trunk"):
        engine_python(PAINT, file, part)
        bpy.ops.charactergan.repaint_parts()
        bpy.ops.charactergan.bake(directory=str(tmp_path / part))
        frame = read_png(next((tmp_path / part).glob("*.png")))
        areas.append(np.all(frame == (0, 0, 255, 255), 2).sum())
    assert 200 < areas[0] < areas[1] - 50


def test_each_skin_in_the_folder_gets_a_sheet_like_the_first(pip, engine_python, read_png, tmp_path):
    bpy.context.scene.frame_end = 1
    bpy.ops.charactergan.write_parts(filepath=str(file := tmp_path / "skins" / "blue.ora"))
    engine_python(PAINT, file, "Head")
    pip.settings.sheet.skins_folder = str(file.parent)
    bpy.ops.charactergan.export_sheet(filepath=str(tmp_path / "pip.png"))
    plain, blue = (read_png(tmp_path / name) for name in ("pip.png", "pip-blue.png"))
    assert np.mean((plain[..., 3] > 127) != (blue[..., 3] > 127)) < 0.002
    assert [np.all(each == (0, 0, 255, 255), 2).sum() > 10_000 for each in (plain, blue)] == [False, True]
