"""Hitboxes in a sheet's data. tests/sheets/engines has Godot load their scene."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from charactergan.character.poses_file import by_frame, write_poses
from charactergan.commands.app import app
from charactergan.errors import CharacterGANError
from charactergan.sheets.export import export_sheet
from charactergan.sheets.hitbox import Hitbox
from charactergan.sheets.settings import SheetSettings
from tests.engine import SAMPLES, moved
from tests.sheets.playback import play


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def data_of(sheet):
    return json.loads(sheet.with_suffix(".clips.json").read_text())


def names_by_frame(sheet, clip):
    return [[box["name"] for box in frame["hitboxes"]] for frame in data_of(sheet)["clips"][clip]["frames"]]


def depth_in(polygon, point):
    return cv2.pointPolygonTest(np.array(polygon, np.float32), tuple(map(float, point)), measureDist=True)


@pytest.fixture(scope="module")
def swing(sample, tmp_path_factory):
    """Unarmed, then with a sword, then facing left."""
    folder, rest = tmp_path_factory.mktemp("hitboxes"), sample.info.rest
    armed = moved(rest, "Right-Hand", (40, -30)).switched("Weapon", "sword")
    write_poses(folder / "swing.csv", sample.info.skeleton, by_frame([rest, armed, armed.flipped(300)]))
    result = run(
        "render", SAMPLES / "pip.safetensors", "--poses", folder / "swing.csv", "-o", folder / "swing"
    )
    assert result.exit_code == 0
    return folder / "swing"


@pytest.mark.parametrize("options", [["box"], ["polygon", "--scale", "0.5", "--in-place", "--trim"]])
def test_each_part_has_a_shape_and_together_they_cover_the_figure(swing, sample, tmp_path, options):
    sheet = tmp_path / "pip.png"
    assert run("sheet", swing, "-o", sheet, "--mirror", "--hitboxes", *options).exit_code == 0
    parts, data = list(sample.model.puppet.part_names), data_of(sheet)
    for clip, played in play(sheet).items():
        assert names_by_frame(sheet, clip) == [parts, [*parts, "Weapon"], [*parts, "Weapon"]]
        for (pixels, _), frame in zip(played, data["clips"][clip]["frames"], strict=True):
            boxes, covered = {box["name"]: box for box in frame["hitboxes"]}, np.zeros(pixels.shape[:2], "u1")
            for name, box in boxes.items():
                corners = np.array(box["polygon"], np.float32)
                assert 3 <= len(corners) <= 8 and cv2.contourArea(corners, oriented=True) > 0
                assert box["group"] == ("hit" if name == "Weapon" else "hurt")
                cv2.fillConvexPoly(covered, (corners + data["pivot"]).round().astype(np.int32), 1)
            solid = pixels[..., 3] > 200
            assert covered[solid].mean() > 0.995
            assert solid[covered > 0].mean() > (0.5 if options[0] == "box" else 0.7)
            hand, head = ([frame["keypoints"][k][axis] for axis in "xy"] for k in ("Right-Hand", "Head"))
            assert (
                depth_in(boxes["Right-Arm"]["polygon"], hand)
                > 0
                > depth_in(boxes["Right-Arm"]["polygon"], head)
            )


def test_named_hitboxes_join_parts_and_are_on_only_when_asked(swing, tmp_path):
    options = ["--hitbox", "Body = trunk + Head", "--hitbox", "blow/Slash=Weapon", "--hitbox", "All"]
    options += ["--hitbox-on", "Slash=swing:0-1", "--hitbox-off", "body=Swing:1"]
    sheet = tmp_path / "pip.png"
    assert run("sheet", swing, "-o", sheet, "--crop", *options).exit_code == 0
    assert names_by_frame(sheet, "swing") == [["Body", "All"], ["Slash", "All"], ["Body", "All"]]
    first, second, _ = data_of(sheet)["clips"]["swing"]["frames"]
    assert second["hitboxes"][0]["group"] == "blow"
    for keypoint, inside in (("Head", True), ("Torso", True), ("Left-Toe", False)):
        place = [first["keypoints"][keypoint][axis] for axis in "xy"]
        assert (depth_in(first["hitboxes"][0]["polygon"], place) > 0) == inside


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--hitbox", "A=Wing"], '"Wing", which is no part or prop. The choices are Trunk'),
        (["--hitbox", "A", "--hitbox", "hit/a"], "Two hitboxes are called"),
        (["--hitbox", "hit/=Head"], "--hitbox takes"),
        (["--hitbox-on", "A=swing"], 'no --hitbox is called "A"'),
        (["--hitbox", "A", "--hitbox-on", "A=run:1"], 'no clip is called "run"'),
        (["--hitbox", "A", "--hitbox-off", "A=swing:1-3"], "from 0 to 2"),
    ],
)
def test_a_wrong_hitbox_is_refused_before_anything_is_written(swing, tmp_path, options, message):
    assert message in str(run("sheet", swing, "-o", tmp_path / "pip.png", *options).exception)
    assert not list(tmp_path.iterdir())


def test_a_hitbox_outlasts_twos_and_merged_holds(make_clip, tmp_path):
    picture, sheet = np.full((8, 6, 4), 255, np.uint8), tmp_path / "a.png"
    clip = make_clip("jab", [picture] * 8, loop=True, hitboxes=(Hitbox("Jab", off=(0, 1, 2, 4, 5, 6, 7)),))
    export_sheet([replace(clip, step=2)], sheet, SheetSettings(hitboxes="box"))
    assert names_by_frame(sheet, "jab") == [[], ["Jab"], [], []]
    export_sheet([clip], sheet, SheetSettings(hitboxes="box", merge_holds=True))
    assert names_by_frame(sheet, "jab") == [[], ["Jab"], []]
    assert data_of(sheet)["clips"]["jab"]["frames"][1]["hitboxes"][0]["box"] == [-3, -8, 6, 8]


def test_the_godot_scene_is_replaced_or_removed_only_while_unedited(make_clip, tmp_path):
    clips, sheet, scene = [make_clip("a", 2)], tmp_path / "a.png", tmp_path / "a-hitboxes.tscn"
    boxed, plain = SheetSettings("godot", hitboxes="box"), SheetSettings("godot")
    export_sheet(clips, sheet, boxed)
    scene.write_bytes(scene.read_bytes().replace(b"\n", b"\r\n"))
    export_sheet(clips, sheet, boxed)
    export_sheet(clips, sheet, plain)
    assert not scene.exists()
    export_sheet(clips, sheet, boxed)
    scene.write_text(edited := scene.read_text().replace("groups=", "collision_layer=2 groups="))
    with pytest.raises(CharacterGANError, match="has been edited"):
        export_sheet(clips, sheet, boxed)
    export_sheet(clips, sheet, plain)
    assert scene.read_text() == edited
