from dataclasses import replace

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from charactergan.character.character import Character, Drawing
from charactergan.character.folder import read_character
from charactergan.character.layered.formats import read_document
from charactergan.character.pictures import read_picture, write_png
from charactergan.character.poses_file import write_poses
from charactergan.commands.app import app
from charactergan.errors import CharacterGANError
from charactergan.parts.parts_file import write_parts
from charactergan.parts.repainting import repaint
from charactergan.parts.skins import write_skin
from charactergan.training.loop import train
from tests.engine import decibels
from tests.parts.painting import PURPLE, area_of, frame, layers_of, save, swapped, write_folder
from tests.puppet.figures import COAT, DOLL, HOSE, REST, SLEEVE, doll, paint, turned

RAISED = turned(REST, Right_Shoulder=110)
PARTS = {"Trunk", "Head", "Right-Arm", "Left-Arm", "Right-Leg", "Left-Leg"}


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def with_dot(model, part, spot, radius=4):
    write_parts(model, file := model.with_name("parts.ora"))
    layers = layers_of(file)
    cv2.circle(layers[part], spot, radius, (*PURPLE, 255), -1)
    return save(file, layers)


@pytest.mark.parametrize("name", ["parts.ora", "Teile ü.psd"])
def test_the_layers_are_whole_parts_that_add_up_to_the_drawing(model, name):
    run("parts", model, "-o", file := model.with_name(name))
    document, layers = read_document(file), layers_of(file)
    assert {node.name for node in document.root.leaves()} == PARTS
    assert decibels(document.picture(document.root.leaves(), document.root.box), paint(REST)) > 32
    under_the_arm, in_sight = (92, 85), (100, 104)
    assert np.abs(layers["Trunk"][under_the_arm].astype(int) - (*COAT, 255)).max() < 30
    assert layers["Made up: Trunk"][under_the_arm].any() and not layers["Made up: Trunk"][in_sight].any()
    assert "Nothing" in run("repaint", model, model.parent, file)


def test_a_drawing_that_faces_the_other_way_is_written_and_repainted_as_it_is(tmp_path):
    drawing = Drawing("0.png", paint(REST)[:, ::-1], REST.flipped(100))
    train(
        read_character(write_folder(tmp_path, Character(DOLL, (drawing,)))),
        model := tmp_path / "m.safetensors",
    )
    repaint(model, tmp_path, with_dot(model, "Trunk", (92, 110)))
    assert tuple(frame(model, drawing.pose)[150, 132]) == (*PURPLE, 255)


def test_hidden_paint_shows_once_the_arm_is_raised_and_outlasts_training(model):
    before = frame(model, REST)
    assert "Trunk" in run("repaint", model, model.parent, with_dot(model, "Trunk", (84, 92), 3))
    assert decibels(frame(model, REST), before) > 40
    assert area_of(PURPLE, frame(model, RAISED)) > 15
    # The new first drawing has another pose and place, and the part another name.
    moved = turned(REST, Chest=12)
    write_folder(model.parent, doll(moved.with_points(np.add(moved.points, (9, 0)))))
    for table in model.parent.glob("*.csv"):
        table.write_text(table.read_text().replace("Left-Hand", "Left-Paw"))
    train(read_character(model.parent), model)
    assert np.abs(frame(model, RAISED)[132, 124].astype(int) - (*PURPLE, 255)).max() < 30


def test_paint_beyond_a_part_moves_with_it_and_can_be_taken_back(model):
    file = with_dot(model, "Right-Arm", (62, 148), 14)
    repaint(model, model.parent, file)
    for pose in (REST, RAISED):
        assert area_of(PURPLE, frame(model, pose)) == pytest.approx(np.pi * 14**2, rel=0.12)
    assert area_of(PURPLE, frame(model, RAISED)[160:]) == 0
    layers = layers_of(file)
    layers["Right-Arm"][142:] = 0
    repaint(model, model.parent, save(file, layers))
    left = area_of(PURPLE, frame(model, RAISED))
    assert 0 < left < 200
    train(read_character(model.parent), model)
    assert area_of(PURPLE, frame(model, RAISED)) == pytest.approx(left, abs=10)


def test_a_loose_piece_is_not_taken_for_a_tear(model):
    repaint(model, model.parent, with_dot(model, "Head", (100, 11), 3))
    assert area_of(PURPLE, frame(model, RAISED)) > 20


def test_a_second_file_adds_to_the_first(model):
    repaint(model, model.parent, with_dot(model, "Trunk", (104, 100)))
    one = area_of(PURPLE, frame(model, REST))
    repaint(model, model.parent, with_dot(model, "Head", (95, 35)))
    train(read_character(model.parent), model)
    assert area_of(PURPLE, frame(model, REST)) == 2 * one > 0


def test_an_old_file_brings_only_what_was_painted_in_it(model):
    file = with_dot(model, "Trunk", (104, 100))
    write_png(model.with_name("0.png"), swapped(paint(REST), COAT, HOSE))
    train(read_character(model.parent), model)
    repaint(model, model.parent, file)
    assert area_of(COAT, frame(model, REST)) < 20 < area_of(PURPLE, frame(model, REST))


def test_a_new_layer_joins_the_part_below_it_and_a_background_joins_none(model):
    write_parts(model, file := model.with_name("parts.ora"))
    layers = {"Paper": np.full((220, 200, 4), 255, np.uint8)}
    for name, pixels in layers_of(file).items():
        layers[name] = pixels
        if name == "Head":
            layers["Layer 2"] = cv2.circle(pixels * 0, (95, 35), 4, (*PURPLE, 255), -1)
    assert repaint(model, model.parent, save(file, layers)) == ("Head",)


def test_a_file_with_paint_that_the_model_lacks_is_not_replaced(model):
    painted = (file := with_dot(model, "Trunk", (104, 100))).read_bytes()
    with pytest.raises(CharacterGANError, match="in the way"):
        write_parts(model, file)
    assert file.read_bytes() == painted


def test_a_file_with_no_parts_is_refused(model):
    write_parts(model, file := model.with_name("parts.ora"))
    with pytest.raises(CharacterGANError, match="no layer has a part's name"):
        repaint(model, model.parent, save(file, {"Merged": paint(REST)}))
    with pytest.raises(CharacterGANError, match="has layers"):
        repaint(model, model.parent, model.with_name("0.png"))


def test_paint_is_not_kept_in_a_folder_that_training_would_never_read(model, tmp_path):
    with pytest.raises(CharacterGANError, match="none of the drawings"):
        repaint(model, tmp_path, with_dot(model, "Head", (95, 35)))


@pytest.mark.parametrize("pixel_art", [False, True])
def test_a_skin_wins_in_drawn_poses_in_states_and_refined(tmp_path, pixel_art):
    hand = DOLL.keypoints.index("Right-Hand")
    states = tuple("open" * (k == hand) for k in range(len(DOLL.keypoints)))
    skeleton = replace(DOLL, states=tuple(("", state) if state else ("",) for state in states))
    poses = [REST, turned(REST, Right_Shoulder=50, Left_Hip=-20), replace(RAISED, states=states)]
    drawings = doll(*poses).drawings
    if pixel_art:
        drawings = tuple(
            replace(d, pixels=(d.pixels // 64 * 85) * (d.pixels[..., 3:] > 191)) for d in drawings
        )
        drawings = tuple(replace(d, pixels=d.pixels * (d.pixels[..., 3:] == 255)) for d in drawings)
    sleeve, near_sleeve = ((255, 255, 0), (255, 235, 0)) if pixel_art else (SLEEVE, (240, 180, 60))
    folder, skin = write_folder(tmp_path, Character(skeleton, drawings)), tmp_path / "skin.safetensors"
    puppet = train(read_character(folder), model := folder / "m.safetensors").puppet
    assert (puppet.filter == "nearest") == pixel_art
    write_parts(model, file := folder / "parts.ora")
    # So near the old colour that refinement would take the one for the other.
    save(file, {name: swapped(pixels, sleeve, near_sleeve) for name, pixels in layers_of(file).items()})
    write_png(picture := tmp_path / "skins" / "red.png", swapped(drawings[1].pixels, sleeve, near_sleeve))
    for source in (file, picture):
        assert "Right-Arm" in run("skin", model, source, "-o", skin)
        for pose in (*poses, turned(REST, Right_Elbow=60)):
            old, new = frame(model, pose, refine=True), frame(skin, pose, refine=True)
            assert area_of(sleeve, new, 8) < 0.02 * area_of(sleeve, old, 8)
            assert area_of(near_sleeve, new, 8) > 0.85 * area_of(sleeve, old, 8)


@pytest.mark.parametrize("options", [[], ["--trim", "--mirror", "--scale", 2]])
def test_skins_share_a_sheets_layout_which_has_room_for_the_largest(model, tmp_path, options):
    write_poses(poses := tmp_path / "wave.csv", DOLL, {"1": REST, "2": RAISED})
    run("render", model, "--poses", poses, "-o", tmp_path / "wave")
    write_png(green := tmp_path / "green.png", swapped(paint(REST), COAT, HOSE))
    club = with_dot(model, "Right-Arm", (50, 150), 30)
    sheet = ["sheet", tmp_path / "wave", "-o", tmp_path / "doll.png", *options]
    run(*sheet, "--skin", green, "--skin", club)
    plain, *skins = (read_picture(tmp_path / f"doll{end}.png") for end in ("", "-green", "-parts"))
    for skin in skins:
        assert np.mean(skin[plain[..., 3] == 255, 3] > 127) > 0.999
    assert area_of(COAT, skins[0]) < 0.01 * area_of(COAT, plain)
    assert area_of(PURPLE, skins[1]) == pytest.approx(np.pi * 30**2 * (16 if options else 2), rel=0.08)
    run(*sheet)
    assert not list(tmp_path.glob("doll-*"))


def test_a_picture_of_another_pose_is_no_skin(model):
    write_png(picture := model.with_name("other.png"), paint(turned(RAISED, Left_Hip=-50)))
    with pytest.raises(CharacterGANError, match="outline is no drawing's"):
        write_skin(model, picture, model.with_name("skin.safetensors"))
