"""Normal maps: of a plain picture, whose true shape is known, and of the sample's parts."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from charactergan.character.poses_file import write_poses
from charactergan.commands.app import app
from charactergan.errors import CharacterGANError
from charactergan.rendering.inflation import inflated
from charactergan.rendering.normals import normal_map
from charactergan.sheets.clip_folder import model_that_drew
from charactergan.sheets.export import export_sheet
from charactergan.sheets.settings import SheetSettings
from tests.engine import SAMPLES, changed, point


def vectors(pixels):
    return np.asarray(pixels)[..., :3] / 127.5 - 1


def disc(x, radius=20):
    rows, columns = np.mgrid[:64, :96] + 0.5
    return np.full((64, 96, 4), 255, np.uint8) * (np.hypot(columns - x, rows - 32) < radius)[..., None]


def normals_of(sample, pose):
    """The frame, and a function from points on the canvas to their normals."""
    frame = sample.render(pose)
    normals = vectors(normal_map(frame.pixels, frame.box, sample, frame.pose))
    return frame, normals, lambda at: normals[int(at[1] - frame.box.top), int(at[0] - frame.box.left)]


def test_a_limb_is_a_half_cylinder():
    alpha = np.zeros((400, 80), np.uint8)
    alpha[:, 10:70] = 255
    np.testing.assert_allclose(inflated(alpha)[200, 14:66], (np.arange(14, 66) - 39.5) / 30, atol=0.06)


@pytest.mark.parametrize("options", [{}, {"trim": True, "max_size": 64, "format": "pixi"}, {"scale": 2}])
def test_every_frame_has_a_dome_in_its_own_place_lit_rightly_also_when_mirrored(make_clip, tmp_path, options):
    clip = make_clip("roll", [disc(30), disc(60, 24)])
    settings = SheetSettings(normals=True, mirror=True, **options)
    export = export_sheet([clip], tmp_path / "ball.png", settings)
    assert "No parts are known in 'roll'" in export.warnings[0]
    frames = 0
    for data in (json.loads(path.read_text()) for path in export.files if path.suffix == ".json"):
        alpha = np.array(Image.open(tmp_path / data["meta"]["image"]))[..., 3]
        normals = vectors(Image.open(tmp_path / data["meta"]["normalMap"]))
        assert normals.shape[:2] == alpha.shape
        for x, y, w, h in (frame["frame"].values() for frame in data["frames"].values()):
            rows, columns = np.nonzero(alpha[y : y + h, x : x + w] > 127)
            found = normals[y + rows, x + columns]
            assert np.corrcoef(found[:, 0], columns)[0, 1] > 0.98
            assert np.corrcoef(found[:, 1], rows)[0, 1] < -0.98
            np.testing.assert_allclose(np.linalg.norm(found, axis=1), 1, atol=0.05)
            frames += 1
    assert frames == 4


def test_an_export_without_normals_removes_the_earlier_ones_unless_they_were_edited(make_clip, tmp_path):
    clips, sheet, normals = [make_clip("roll", [disc(30)])], tmp_path / "a.png", tmp_path / "a-normal.png"
    export_sheet(clips, sheet, SheetSettings(normals=True))
    export_sheet(clips, sheet, SheetSettings())
    assert not normals.exists()
    export_sheet(clips, sheet, SheetSettings(normals=True))
    Image.fromarray(disc(1)).save(normals)
    export_sheet(clips, sheet, SheetSettings())
    with pytest.raises(CharacterGANError, match=r"a-normal\.png is in the way"):
        export_sheet(clips, sheet, SheetSettings(normals=True))


@pytest.mark.parametrize("way", [(0, 1), (1, 0)])
def test_an_arm_in_front_of_the_body_is_round_whichever_way_it_points(sample, way):
    pose, way = sample.info.rest, np.array(way)
    shoulder = point(pose, "Right-Shoulder")
    pose = changed(pose, "points", "Right-Elbow", shoulder + 42 * way + (5, 15))
    pose = changed(pose, "points", "Right-Hand", shoulder + 90 * way + (5, 15))
    frame, _, at = normals_of(sample, pose)
    middle, side = point(frame.pose, "Right-Elbow") + 10 * way, way[::-1]
    across = [at(middle + offset * side)[:2] @ (side * (1, -1)) for offset in (-9, 9)]
    assert across[0] < -0.3 and across[1] > 0.3


def test_a_pose_that_faces_left_has_the_mirror_image_of_the_normals(sample):
    pose = sample.info.rest.switched("Weapon", "sword")
    (frame, right, _), (_, left, _) = normals_of(sample, pose), normals_of(sample, pose.flipped(300))
    difference = np.abs(right - left[:, ::-1] * (-1, 1, 1))[frame.pixels[..., 3] == 255]
    assert np.quantile(difference, 0.99) < 0.03


def test_a_drawn_frame_is_rounded_by_its_own_outline(sample):
    frame, normals, _ = normals_of(sample, sample.info.rest.switched("Frame", "smear"))
    assert np.array_equal(normals, vectors(normal_map(frame.pixels, frame.box, None, None)))


def test_the_command_finds_the_model_that_drew_the_clip_or_says_that_it_is_gone(sample, tmp_path):

    model, poses = shutil.copy(SAMPLES / "pip.safetensors", tmp_path), tmp_path / "stand.csv"
    write_poses(poses, sample.info.skeleton, {"1": sample.info.rest})
    for arguments in (
        ["render", model, "--poses", poses, "-o", tmp_path / "stand"],
        ["sheet", tmp_path / "stand", "-o", tmp_path / "pip.png", "--normals", "--crop"],
    ):
        assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
    frame, normals, _ = normals_of(sample, sample.info.rest)
    written = vectors(Image.open(tmp_path / "pip-normal.png"))
    np.testing.assert_allclose(*(n[frame.pixels[..., 3] > 0] for n in (written, normals)), atol=0.05)
    (tmp_path / "pip.safetensors").unlink()
    with pytest.raises(CharacterGANError, match="has moved or changed"):
        model_that_drew(tmp_path / "stand")
