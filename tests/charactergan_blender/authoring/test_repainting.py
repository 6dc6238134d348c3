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
