import shutil
from types import SimpleNamespace

import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan


def state(pip):
    """The version that draws the character, and whether the bake is up to date."""
    from charactergan.model.versions import number_of

    pip.addon("preview.watch").note_edit()
    return number_of(pip.character.model), pip.stale_frame() is None


def test_a_baked_character_keeps_its_version_until_another_is_chosen(pip, labelled, tmp_path):
    pip.wave()
    baked = {path: path.read_bytes() for path in pip.bake().values()}
    approved = pip.character.info.fingerprint
    operators.train(character=pip.character.name)
    assert len(pip.addon("scene.characters").all_characters(bpy.context.scene)) == 1
    assert (state(pip), pip.character.info.fingerprint) == ((1, True), approved)

    operators.compare_versions(filepath=str(tmp_path / "changes.html"))
    assert (tmp_path / "changes.html").read_text().count("data:image/webp") == 3
    operators.use_version()
    assert (state(pip), pip.character.model) == ((2, False), labelled.desk.folder / "Pip.safetensors")
    operators.use_version(number=1)
    assert state(pip) == (1, True)
    tooltip = pip.addon("authoring.versions").UseVersion.description
    assert "Weapon: sword" in tooltip(bpy.context, SimpleNamespace(number=1))
    assert "5 drawings. Attached: nothing" in tooltip(bpy.context, SimpleNamespace(number=2))
    assert {path: path.read_bytes() for path in baked} == baked
    with pytest.raises(RuntimeError, match="no version 5, only 1, 2"):
        operators.use_version(number=5)

    operators.use_version(number=2)
    pip.bake()
    desk = labelled.desk
    desk.change_pose(desk.pose.with_points(desk.pose.points + 0.5), ())
    operators.train(resume=True)
    assert state(pip) == (2, True)
    operators.use_version()
    assert state(pip) == (3, False)


def test_training_on_the_command_line_changes_no_baked_file_but_reaches_an_unbaked_one(
    pip, model, source, command_line, look_alike, tmp_path
):
    ours = shutil.copy(model, tmp_path / "hero.safetensors")
    operators.change_model(filepath=str(ours))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "sketch.blend"))
    pip.bake()
    approved = pip.baked(1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "approved.blend"))
    command_line("train", source, "-o", ours, "--minutes", 0.02)

    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "approved.blend"))
    assert state(pip) == (1, True)
    assert look_alike(pip.render(), approved)
    pip.bake(directory=str(tmp_path / "again"))
    assert np.array_equal(pip.baked(1), approved)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "sketch.blend"))
    assert (pip.character.model, pip.character.info.canvas.width) == (ours, 96)


def test_a_keypoint_follows_its_new_layer_unless_the_animator_chose_one(pip, model, tmp_path):
    data, skeleton = model.read_bytes(), pip.character.info.skeleton
    layers = [str(layer) for layer in skeleton.layers]
    before, after = (f"[{', '.join(each)}]".encode() for each in (layers, ["7", "7", *layers[2:]]))
    (tmp_path / "moved.safetensors").write_bytes(data.replace(before, after))
    pip.settings.looks[skeleton.keypoints[1]].layer = "9"
    operators.change_model(filepath=str(tmp_path / "moved.safetensors"))
    assert pip.pose().layers == (7, 9, *skeleton.layers[2:])
    operators.change_model(filepath=str(model))
    assert pip.pose().layers == (skeleton.layers[0], 9, *skeleton.layers[2:])
