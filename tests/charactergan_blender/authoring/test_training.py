import json
import os
import shutil
import time
from pathlib import Path

import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan


def only_character(addon):
    (character,) = addon("scene.characters").all_characters(bpy.context.scene)
    return character


def shown(addon):
    addon("preview.watch").update(bpy.context, wait=True)
    return addon("preview.live").shown_frame(only_character(addon))


def trainers(folder):
    lines = (path.read_bytes() for path in Path("/proc").glob("[0-9]*/cmdline") if path.exists())
    return [line for line in lines if os.fsencode(folder) in line]


def test_the_character_can_be_posed_early_and_keeps_its_keys_through_cancel_and_resume(addon, labelled):
    folder, scene = labelled.desk.folder, bpy.context.scene
    scene.charactergan_folder.minutes = 0.1
    steps = addon("authoring.training").train(scene, resume=False)
    while not addon("scene.characters").all_characters(scene):
        next(steps)
        time.sleep(0.05)
    assert only_character(addon).model == folder / "Pip.early.safetensors"
    hand, rest = bpy.data.objects["Right-Hand"], shown(addon)
    hand.location.z += 0.05
    hand.keyframe_insert("location")
    posed = shown(addon)
    assert not np.array_equal(posed.pixels, rest.pixels)
    assert trainers(folder)

    steps.close()
    assert not trainers(folder)
    assert not (folder / "Pip.safetensors").exists()

    scene.charactergan_folder.minutes = 0.02
    operators.train(resume=True)
    assert only_character(addon).model == folder / "Pip.safetensors"
    assert not (folder / "Pip.early.safetensors").exists()
    assert np.allclose(shown(addon).pose.points, posed.pose.points, atol=1)


def test_each_missing_step_is_named(studio, art):
    def refused(words):
        with pytest.raises(RuntimeError, match=words):
            operators.train()

    refused("Import drawings first")
    operators.open_folder(directory=str(art))
    refused("Choose a skeleton first")
    operators.use_template(template="bird")
    refused("Label a drawing")
    operators.toggle_bone(start="Beak", end="Head")
    refused("Join the skeleton")


def test_why_training_failed_stays_in_the_panel(addon, labelled):
    broken = labelled.desk.folder / labelled.desk.drawing
    broken.write_bytes(b"")
    with pytest.raises(RuntimeError, match="Training failed"):
        operators.train()
    assert broken.name in addon("ui.failures").failures["charactergan.train"]


def test_a_file_of_the_models_name_that_is_no_model_is_not_overwritten(labelled):
    theirs = labelled.desk.folder / "Pip.safetensors"
    theirs.write_text("someone's weights")
    with pytest.raises(RuntimeError, match="not a CharacterGAN model"):
        operators.train()
    assert theirs.read_text() == "someone's weights"


def test_a_repainted_drawing_or_a_moved_label_is_named_until_it_is_trained_on(addon, labelled):
    def changes():
        model = labelled.desk.folder / "Pip.safetensors"
        panel = addon("authoring.training_panel")
        return panel.untrained_changes(model, addon("scene.characters").model_info(model), labelled.desk)

    operators.train()
    assert changes() == ""
    x, y = labelled.desk.pose.points[labelled.desk.skeleton.index_of("Head")]
    operators.place_keypoint(keypoint="Head", x=x + 1, y=y)
    assert changes() == "the labels"
    (labelled.desk.folder / labelled.desk.drawing).touch()
    assert changes() == labelled.desk.drawing
    operators.train(resume=True)
    assert changes() == ""


def test_one_drawing_gives_a_sheet_of_a_walk(addon, studio, source, read_png, tmp_path):
    folder = shutil.copytree(source, tmp_path / "One", ignore=shutil.ignore_patterns("0[2-9].png"))
    rows = (folder / "keypoints.csv").read_text().splitlines()
    (folder / "keypoints.csv").write_text("\n".join(row for row in rows if row.endswith("01.png")))
    operators.open_folder(directory=str(folder))
    operators.train()
    assert list(only_character(addon).info.poses) == ["01.png"]
    operators.add_preset(name="walk")
    operators.export_sheet(filepath=str(tmp_path / "walk.png"))

    sheet, frames = (
        read_png(tmp_path / "walk.png"),
        json.loads((tmp_path / "walk.json").read_text())["frames"],
    )
    boxes = [each["frame"] for each in (frames.values() if isinstance(frames, dict) else frames)]
    cells = [sheet[box["y"] : box["y"] + box["h"], box["x"] : box["x"] + box["w"], 3] for box in boxes]
    assert len({cell.tobytes() for cell in cells}) > 10
    drawn = read_png(folder / "01.png")[..., 3].sum()
    assert all(0.85 < cell.sum() / drawn < 1.1 for cell in cells)
