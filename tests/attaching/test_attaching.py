"""From the pictures that artists save to a model that shows them."""

import sys

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from charactergan.attaching.adding import add_attachments
from charactergan.attaching.attach import attach
from charactergan.attaching.removing import remove_attachment
from charactergan.character.folder import read_character
from charactergan.character.importing import import_drawings
from charactergan.character.pictures import read_picture, write_png
from charactergan.character.poses_file import write_poses
from charactergan.commands.app import app
from charactergan.core import pace
from charactergan.core.switches import Switch
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.model.versions import versions_of
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.sheets.clip_folder import read_clip
from charactergan.training.loop import train
from samples.draw_pip import SKELETON, clip_poses, drawn_poses
from tests.engine import picture, point, trained

BLUE = (0, 0, 255, 255)
DRAWN, UNSEEN = drawn_poses(5, 64), clip_poses("jump", 64)["jump_026"]


def listing(folder, *rows):
    (folder / "attachments.csv").write_text("\n".join(["kind,label,file,drawing,keypoint,x,y,turn", *rows]))


def spotted(pixels, pose, label="Head"):
    x, y = point(pose, label).astype(int)
    pixels[y - 2 : y + 2, x - 2 : x + 2] = BLUE
    return pixels


def overlay(folder, name="a/spot.png", pose=DRAWN["02.png"], label="Head"):
    write_png(folder / name, spotted(np.zeros((64, 64, 4), np.uint8), pose, label))


def blue(pixels):
    """Where it is, as x and y."""
    return (
        np.argwhere((pixels[..., 3] > 127) & (pixels[..., 2] > pixels[..., :2].max(2) + 110.0))[:, ::-1] + 0.5
    )


def assert_spot(renderer, pose, switch="Spot", label="Head", settings=RenderSettings()):  # noqa: B008
    assert not len(blue(picture(renderer, pose, settings)))
    spot = blue(picture(renderer, pose.switched(switch, "on"), settings))
    assert 9 <= len(spot) <= 25
    assert spot.mean(0) == pytest.approx(point(pose, label), abs=1.6)


@pytest.mark.parametrize("saved_as", ["overlay", "whole", "on white", "JPEG"])
def test_a_patch_rides_on_its_part_however_it_was_saved(folder, model, saved_as):
    whole = Image.fromarray(spotted(read_picture(folder / "02.png"), DRAWN["02.png"]))
    flat = Image.alpha_composite(Image.new("RGBA", whole.size, "white"), whole).convert("RGB")
    overlay(folder)
    whole.save(folder / "a/whole.png")
    flat.save(folder / "a/flat.png")
    flat.save(folder / "a/flat.jpg", quality=92, subsampling=0)
    files = {
        "overlay": "A\\Spot.PNG,02",
        "whole": "a/whole.png",
        "on white": "a/flat.png",
        "JPEG": "a/flat.jpg",
    }
    listing(folder, f"Patch,Spot:on,{files[saved_as]}")
    before = picture(Renderer.load(model), UNSEEN)
    attach(model, folder)
    renderer = Renderer.load(model)
    assert np.array_equal(picture(renderer, UNSEEN), before)
    assert_spot(renderer, UNSEEN)
    assert_spot(renderer, UNSEEN.flipped(32))


def test_pictures_painted_over_a_mirrored_drawing_keep_their_places(folder, model):
    mirrored = DRAWN["02.png"].flipped(32)
    write_png(folder / "left.png", read_picture(folder / "02.png")[:, ::-1].copy())
    write_poses(folder / "keypoints.csv", SKELETON, DRAWN | {"left.png": mirrored})
    overlay(folder, pose=mirrored)
    stick = np.zeros((64, 64, 4), np.uint8)
    stick[5:30, 50:53] = BLUE
    write_png(folder / "a/stick.png", stick)
    listing(folder, "patch,Spot:on,a/spot.png,left.png", "prop,Tool@3,a/stick.png,left.png,Right-Hand")
    attach(model, folder)
    renderer = Renderer.load(model)
    assert_spot(renderer, UNSEEN)
    assert np.array_equal(blue(picture(renderer, mirrored.switched("Tool", "stick"))), blue(stick))


def test_any_change_to_a_picture_or_its_row_makes_frames_stale(folder, model):
    overlay(folder)
    overlay(folder, "a/other.png", label="Torso")
    prints = [read_info(model).fingerprint]
    for rows in [
        ("prop,P:a,a/spot.png,,Head,1,1", "prop,P:b,a/other.png,,Head,1,1"),
        ("prop,P:b,a/spot.png,,Head,1,1", "prop,P:a,a/other.png,,Head,1,1"),
        ("prop,P:b,a/spot.png,,Head,1,2", "prop,P:a,a/other.png,,Head,1,1"),
        ("prop,P:b,a/spot.png,,Head,1,2", "prop,P:a,a/other.png,,Head,1,1"),
        (),
    ]:
        listing(folder, *rows)
        attach(model, folder)
        prints.append(read_info(model).fingerprint)
    assert [prints.index(each) for each in prints] == [0, 1, 2, 3, 3, 0]


def test_attachments_survive_training_stay_out_of_it_and_keep_pixel_art_hard(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(pace, "REPORT_SECONDS", -1)
    for name in DRAWN:
        pixels = read_picture(folder / name)
        write_png(folder / name, np.where(pixels > 127, 255, 0).astype(np.uint8) | np.uint8([160, 64, 0, 0]))
    overlay(folder)
    write_png(folder / "a/bar.png", np.full((20, 3, 4), (10, 200, 30, 255), np.uint8))
    rows = ["patch,Spot:on,a/spot.png,02.png", "prop,Tool,a/bar.png,,Right-Hand", "frame,back,a/spot.png"]
    listing(folder, *rows)

    def spoil(progress):
        listing(folder, "nonsense")

    train(read_character(folder, ["02.png"]), tmp_path / "m.safetensors", report=spoil)
    assert "nonsense" in (folder / "attachments.csv").read_text()
    renderer = Renderer.load(tmp_path / "m.safetensors")
    assert list(renderer.info.poses) == ["01.png", "03.png", "04.png", "05.png"]
    assert_spot(renderer, UNSEEN, settings=RenderSettings(refine=True))
    frame = renderer.render(UNSEEN.switched("Spot", "on").switched("Tool", "bar", turn=33)).pixels
    allowed = {(*colour, 255) for colour in renderer.model.palette.tolist()} | {(0, 0, 0, 0)}
    assert set(map(tuple, frame.reshape(-1, 4).tolist())) - allowed == {BLUE, (10, 200, 30, 255)}
    for pose in (UNSEEN, UNSEEN.with_points(UNSEEN.points * np.nan)):
        assert np.array_equal(
            picture(renderer, pose.switched("Frame", "back")), read_picture(folder / "a/spot.png")
        )


def test_a_model_with_no_guide_shows_them_too(folder):
    overlay(folder)
    overlay(folder, "a/held.png", label="Right-Hand")
    listing(folder, "patch,Spot:on,a/spot.png,02.png", "prop,Tool:on,a/held.png,02.png,Right-Hand")
    renderer = trained(read_character(folder), without=("guide",))
    for switch, label in [("Spot", "Head"), ("Tool", "Right-Hand")]:
        assert_spot(renderer, UNSEEN, switch, label, RenderSettings(fix=False))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("hat,Spot:b,a/spot.png", 'the kind is "hat"'),
        ("patch,Spot:b,a/gone.png,02.png", "gone.png: there is no such file"),
        ("patch,Spot:b,../m.safetensors", "inside the character folder"),
        ("patch,Spot:b,keypoints.csv", "not a picture"),
        ("patch,Spot:b,a/spot.png", "Name the drawing"),
        ("patch,Spot:b,a/spot.png,09.png", 'no labelled drawing "09.png"'),
        ("patch,Spot:b,a/small.png,02.png", "is 8 x 9, and 02.png 64 x 64"),
        ("patch,Spot:b,02.png", "changes nothing"),
        ("patch,Spot:b,01.png,02.png", "nearly everywhere"),
        ("patch,spot:ON,a/spot.png,02.png", "given twice, first at .* line 2"),
        ("patch,:b,a/spot.png,02.png", "Write a label such as"),
        ("prop,Spot:b,a/spot.png,,Head", "Spot is a patch"),
        ("prop,Tool,a/spot.png", "needs the keypoint"),
        ("prop,Tool,a/spot.png,,Paw", 'no keypoint "Paw"'),
        ("prop,Tool,a/spot.png,,Head,3", "both x and y"),
        ("prop,Tool,a/spot.png,,Head,3,left", 'y is "left"'),
        ("frame,b@2,a/spot.png", "no prop"),
    ],
)
def test_a_row_that_cannot_be_used_is_named_and_the_model_stays(folder, model, row, cause, tmp_path):
    overlay(folder)
    write_png(folder / "a/small.png", np.zeros((9, 8, 4), np.uint8))
    listing(folder, "patch,Spot:on,a/spot.png,02.png", row)
    before = model.read_bytes()
    with pytest.raises(CharacterGANError, match=rf"attachments\.csv, line 3: .*{cause}") as error:
        attach(model, folder)
    assert model.read_bytes() == before
    assert (
        str(error.value) in CliRunner().invoke(app, ["check", str(folder), "-o", f"{tmp_path}/s.png"]).output
    )


def test_adding_keeps_the_artists_own_rows_columns_and_files(folder, model, tmp_path):
    overlay(folder, "attachments/Spot/on.png")
    first = (folder / "attachments/Spot/on.png").read_bytes()
    rows = "Pip's things;;;;\nFile;Notes;Kind;Label;Drawing\nattachments/Spot/on.png;mine;patch;Dot;02.png\n"
    (folder / "attachments.csv").write_text(rows)
    overlay(tmp_path, "on.png", label="Torso")
    add_attachments(
        model, folder, [{"kind": "patch", "label": "Spot", "file": str(tmp_path / "on.png"), "drawing": "02"}]
    )
    assert (folder / "attachments/Spot/on.png").read_bytes() == first
    assert all(word in (folder / "attachments.csv").read_text() for word in ("Pip's things", "mine"))
    attach(model, folder)
    assert_spot(Renderer.load(model), DRAWN["02.png"], "Dot")
    assert_spot(Renderer.load(model), DRAWN["02.png"], "Spot", "Torso")


def test_an_imported_folder_is_attached_animated_and_read_back_from_the_command_line(folder, model, tmp_path):
    overlay(folder)
    listing(folder, "prop,Tool:on,a/spot.png,,Right-Hand,0,0")
    import_drawings([folder], tmp_path / "copy")
    keys = {"a": UNSEEN.switched("Tool", "on"), "b": UNSEEN.switched("Tool", "on", turn=180)}
    write_poses(tmp_path / "keys.csv", SKELETON, keys)
    for command in (
        ["attach", model, tmp_path / "copy"],
        ["animate", model, "--poses", tmp_path / "keys.csv", "--between", 1, "-o", tmp_path / "clip"],
    ):
        assert CliRunner().invoke(app, list(map(str, command))).exit_code == 0
    clip = read_clip(tmp_path / "clip")[0]
    assert [pose.switches[0].turn for pose in clip.poses] == [0, 90, 180]
    first, middle, last = (blue(read_picture(frame)).mean(0) @ (1, 1j) for frame in clip.frames)
    assert (middle - (first + last) / 2) / ((first - last) / 2) == pytest.approx(1j, abs=0.1)


def test_attaching_keeps_the_model_that_it_changes_and_no_other(folder, model):
    first = model.read_bytes()
    overlay(folder)
    listing(folder, "patch,Spot:on,a/spot.png,02")
    for _ in range(2):
        add_attachments(model, folder, [])
        assert [path.read_bytes() for path in versions_of(model).values()] == [first, model.read_bytes()]


def test_pictures_are_removed_one_by_one_even_after_their_files_were_deleted(folder, model):
    for name in ("on", "off", "hat"):
        overlay(folder, f"a/{name}.png")
    listing(folder, "patch,Spot,a/off.png,02", "patch,Spot,a/on.png,02", "prop,Hat,a/hat.png,,Head")
    attach(model, folder)
    for name in ("off", "hat"):
        (folder / f"a/{name}.png").unlink()
    for switch, state in (("spot", "OFF"), ("Hat", "hat")):
        remove_attachment(model, folder, switch, state)
    assert_spot(Renderer.load(model), UNSEEN)
    left = read_info(model)
    assert left.skeleton.switches == attach(model, folder) == (Switch("Spot", "patch", ("on",)),)
    assert read_info(model).fingerprint == left.fingerprint
    remove_attachment(model, folder, "Spot", "on")
    assert (attach(model, folder), (folder / "a/on.png").exists()) == ((), True)


def test_a_strangers_table_brings_only_pictures_from_inside_its_folder(folder, tmp_path):
    (tmp_path / "secret").write_text("a password")
    overlay(folder)
    (folder / "a/linked.png").symlink_to(tmp_path / "secret")
    (folder / "a/run.bat").write_text("echo")
    listing(folder, *(f"frame,,a/{name}" for name in ("linked.png", "run.bat", "C:/b.png", "spot.png")))
    import_drawings([folder], tmp_path / "mine", note=(notes := []).append)
    assert [path.name for path in (tmp_path / "mine/a").iterdir()] == ["spot.png"]
    assert any("C:/b.png" in note and "Name one inside" in note for note in notes)


@pytest.mark.skipif(sys.platform == "win32", reason="No file can have that name there")
def test_a_picture_whose_name_windows_forbids_is_listed_under_another(folder, model):
    overlay(folder, "a/b\\c?.png")
    add_attachments(model, folder, [{"kind": "frame", "label": "odd", "file": str(folder / "a/b\\c?.png")}])
    assert "attachments/Frame/odd.png" in (folder / "attachments.csv").read_text()
    assert attach(model, folder) == (Switch("Frame", "frame", ("odd",)),)


@pytest.mark.parametrize("kept_by", ["adding", "importing"])
def test_recolouring_a_drawing_leaves_the_patches_that_were_saved_with_all_of_it(folder, model, kept_by):
    drawing = read_picture(folder / "02.png")
    write_png(folder / "a/whole.png", spotted(drawing.copy(), DRAWN["02.png"]))
    if kept_by == "adding":
        add_attachments(
            model, folder, [{"kind": "patch", "label": "Spot:on", "file": str(folder / "a/whole.png")}]
        )
    else:
        listing(folder, "patch,Spot:on,a/whole.png")
        write_png(folder / "imports/02.png", drawing)
    x, y = point(DRAWN["02.png"], "Torso").astype(int)
    drawing[y : y + 8, x - 5 : x + 5, :3] = 255, 255, 0
    write_png(folder / "02.png", drawing)
    attach(model, folder)
    assert_spot(Renderer.load(model), UNSEEN)
    assert max(Renderer.load(model).model.attachments["Spot", "on"].pixels.shape[:2]) < 12

    write_png(folder / "02.png", np.where(spotted(drawing * 0, DRAWN["02.png"])[..., 3:], 255, drawing))
    with pytest.raises(CharacterGANError, match="Paint that patch again"):
        attach(model, folder)


def test_a_patch_on_a_drawing_that_is_left_out_with_its_state_still_shows(folder, tmp_path):
    smiling = next(name for name, pose in DRAWN.items() if "smile" in pose.states)
    write_png(
        folder / "a/spot.png",
        np.where(np.indices((64, 64, 4))[0] == 22, BLUE, 0).astype(np.uint8)
        * (read_picture(folder / smiling)[..., 3:] > 0),
    )
    listing(folder, f"patch,Spot:on,a/spot.png,{smiling}")
    renderer = trained(read_character(folder, list(DRAWN)[1:]))
    assert blue(picture(renderer, renderer.info.rest.switched("Spot", "on"))).any()
