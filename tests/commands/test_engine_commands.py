import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from charactergan.character.pictures import read_picture, write_png
from charactergan.character.poses_file import write_poses
from charactergan.commands.app import main
from charactergan.core.device import best_device
from charactergan.model.info import read_info
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from samples.draw_pip import SKELETON, clip_poses, drawn_poses, random_poses, write_character
from tests.engine import SAMPLES, moved, picture

MODEL = SAMPLES / "pip.safetensors"
POSE = clip_poses("wave")["wave_005"]


@pytest.fixture
def run(monkeypatch, capsys):
    """Gives the exit code or message, and what was printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["charactergan", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, capsys.readouterr()

    return run


@pytest.fixture
def folder(tmp_path):
    return write_character(tmp_path / "héro", drawn_poses(5, 64), 64)


def test_train_leaves_out_what_it_is_told_to(run, folder, tmp_path):
    model = tmp_path / "new folder" / "m.safetensors"
    assert run("train", folder, "-o", model, "--minutes", 0.01, "--exclude", "02.png")[0] == 0
    assert list(read_info(model).poses) == ["01.png", "03.png", "04.png", "05.png"]


def test_train_never_replaces_a_file_that_is_no_model(run, folder):
    before = (folder / "01.png").read_bytes()
    assert "01.png" in run("train", folder, "-o", folder / "01.png", "--minutes", 0.01)[0]
    assert (folder / "01.png").read_bytes() == before


def test_train_leaves_a_file_of_the_early_models_name_alone(run, folder, tmp_path):
    (tmp_path / "m.early.safetensors").write_text("mine")
    assert "in the way" in run("train", folder, "-o", tmp_path / "m.safetensors", "--minutes", 0.01)[0]
    assert (tmp_path / "m.early.safetensors").read_text() == "mine"


def test_a_file_and_a_folder_mixed_up_are_named(run, folder, tmp_path):
    poses = folder / "keypoints.csv"
    assert "is a folder of frames" in run("render", MODEL, "--poses", poses, "-o", tmp_path / "one.png")[0]
    assert "is a file" in run("render", MODEL, "--poses", poses, "-o", folder / "keypoints_layers.csv")[0]
    assert "is a folder" in run("render", MODEL, "--poses", folder, "-o", tmp_path / "out")[0]
    assert "is a file" in run("train", poses, "-o", tmp_path / "m.safetensors")[0]
    assert "is a folder" in run("sheet", folder, "-o", ".", "--format", "png")[0]


def test_one_drawing_is_too_few_to_leave_one_out(run, tmp_path):
    assert "2 drawings" in run("evaluate", write_character(tmp_path / "one", drawn_poses(1, 32), 32))[0]


def test_training_ends_with_the_blender_that_started_it(folder, tmp_path):
    model = tmp_path / "m.safetensors"
    command = [sys.executable, "-m", "charactergan", "train", folder, "-o", model, "--progress-json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as training:
        assert json.loads(training.stdout.readline())["done"] < 1
        # On Windows a library that loads would wait for the thread that reads the pipe.
        assert sys.platform != "linux" or Path(f"/proc/{training.pid}/fd/0").resolve() == Path(os.devnull)
        training.stdin.close()  # which is all that a killed parent does
        training.stdout.read()
    assert (training.returncode, model.exists()) == (1, False)


def test_a_name_that_the_code_page_lacks_is_printed_all_the_same(tmp_path):
    model = shutil.copy(MODEL, tmp_path / "勇者.safetensors")
    command = [sys.executable, "-m", "charactergan", "versions", model]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert rb"\u52c7\u8005.safetensors" in printed


def test_a_missing_drawing_is_named(run, folder, tmp_path):
    (folder / "03.png").unlink()
    assert "03.png" in run("train", folder, "-o", tmp_path / "m.safetensors")[0]


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ((), RenderSettings()),
        (("--no-fix",), RenderSettings(fix=False)),
        (("--refine",), RenderSettings(refine=True)),
        (("--layer", 2), RenderSettings(layer=2)),
    ],
)
def test_render_writes_the_frames_of_the_python_api(run, sample, tmp_path, flags, settings):
    torn = moved(POSE, "Left-Hand", (110, 60))
    write_poses(tmp_path / "poses.csv", SKELETON, {"torn.jpg": torn})
    assert run("render", MODEL, "--poses", tmp_path / "poses.csv", "-o", tmp_path / "out", *flags)[0] == 0
    assert np.array_equal(read_picture(tmp_path / "out" / "torn.png"), picture(sample, torn, settings))


def test_the_canvas_grows_to_hold_a_pose_unless_the_drawings_own_is_asked_for(run, sample, tmp_path):
    away = POSE.with_points(POSE.points - (256, 0))
    write_poses(tmp_path / "poses.csv", SKELETON, {"away": away})
    command = "render", MODEL, "--poses", tmp_path / "poses.csv", "-o", tmp_path / "out"
    assert "away: clipped" in run(*command, "--canvas", "drawings")[1].err
    assert read_picture(tmp_path / "out" / "away.png").shape == picture(sample, away).shape
    assert run(*command)[1].err == ""
    assert (
        read_picture(tmp_path / "out" / "away.png")[..., 3].sum() == sample.render(away).pixels[..., 3].sum()
    )


def test_every_layers_pass_has_the_same_grown_canvas(run, sample, tmp_path):
    write_poses(tmp_path / "poses.csv", SKELETON, {"away": POSE.with_points(POSE.points - (256, 0))})
    for layer in sample.info.layers:
        run("render", MODEL, "--poses", tmp_path / "poses.csv", "-o", tmp_path / str(layer), "--layer", layer)
    (shape,) = {read_picture(tmp_path / str(layer) / "away.png").shape for layer in sample.info.layers}
    assert shape[1] > sample.info.canvas.width


def test_render_keeps_a_retouched_frame_and_another_clips_frames(run, tmp_path):
    def render(poses, pose):
        write_poses(tmp_path / poses, SKELETON, {"a": pose})
        return run("render", MODEL, "--poses", tmp_path / poses, "-o", tmp_path / "out")

    other, frame = moved(POSE, "Left-Hand", (3, 0)), tmp_path / "out" / "a.png"
    assert render("wave.csv", other)[0] == render("wave.csv", POSE)[0] == 0
    assert "another clip" in render("jump.csv", other)[0]
    write_png(frame, painted := 255 - read_picture(frame))
    assert "Kept your retouched" in render("wave.csv", POSE)[1].out
    assert "retouched a.png" in render("wave.csv", other)[0]
    assert np.array_equal(read_picture(frame), painted)


@pytest.mark.parametrize("output", ["out", "out.gif"])
def test_animate_tells_once_of_each_torn_frame(run, tmp_path, monkeypatch, output):
    # The correction mends every pose of the sample, so the verdict on the mirrored one is overruled.
    render = Renderer.render
    monkeypatch.setattr(
        Renderer,
        "render",
        lambda self, pose, *more: replace(render(self, pose, *more), whole=not pose.mirrored),
    )
    write_poses(tmp_path / "poses.csv", SKELETON, {"a": POSE, "b": POSE.flipped(0)})
    printed = run("animate", MODEL, "--poses", tmp_path / "poses.csv", "-o", tmp_path / output)[1].err
    assert [line.split(":")[0] for line in printed.splitlines() if "torn" in line] == ["0002"]


def test_an_unknown_label_and_a_file_that_is_no_model_are_named(run, tmp_path):
    (tmp_path / "poses.csv").write_text("Antenna,1,2,a\n")
    assert "Antenna" in run("render", MODEL, "--poses", tmp_path / "poses.csv", "-o", tmp_path / "out")[0]
    message = run(
        "render", tmp_path / "poses.csv", "--poses", tmp_path / "poses.csv", "-o", tmp_path / "out"
    )[0]
    assert "poses.csv: this is not a CharacterGAN model" in message


def test_evaluate_leaves_drawings_out_or_uses_the_test_folder(run, folder, tmp_path):
    left_out = json.loads(run("evaluate", folder, "--every", 3, "--minutes", 0.01, "--json")[1].out)
    assert [drawing["name"] for drawing in left_out["drawings"]] == ["01.png", "04.png"]
    assert 15 < left_out["psnr"] < 32  # a drawing that was trained on would score more
    assert all(drawing["novelty"] > 0.1 for drawing in left_out["drawings"])
    assert all(0 < drawing["limbs"]["Head"]["error"] < 0.5 for drawing in left_out["drawings"])

    write_character(folder / "test", random_poses(3, size=64), 64)
    printed = run("evaluate", folder, "--minutes", 0.01, "--contact-sheet", tmp_path / "sheet.png")[1].out
    assert len(printed.splitlines()) == 5
    assert read_picture(tmp_path / "sheet.png").std() > 20


def test_suggest_names_a_pose_of_the_clips(run):
    assert run("suggest", MODEL, SAMPLES / "clips" / "jump.csv")[1].out.startswith("Draw jump_")


def test_doctor_names_the_device_and_refuses_one_that_is_not_there(run, monkeypatch):
    assert "Device: " in run("doctor")[1].out
    monkeypatch.setenv("CHARACTERGAN_DEVICE", "abacus")
    assert "abacus" in run("doctor")[0]


def test_help_does_not_wait_for_torch():
    command = [sys.executable, "-X", "importtime", "-m", "charactergan", "train", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "typer" in result.stderr
    assert " torch" not in result.stderr


def test_a_mac_uses_the_processor_unless_asked(monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    monkeypatch.delenv("CHARACTERGAN_DEVICE", raising=False)
    assert best_device().type == "cpu"
    monkeypatch.setenv("CHARACTERGAN_DEVICE", "mps")
    assert best_device().type == "mps"


@pytest.mark.parametrize(
    ("system", "cause"), [("win32", "Visual C++ runtime (absent.dll)"), ("linux", "cv2")]
)
def test_a_library_that_does_not_load_is_explained(run, monkeypatch, system, cause):
    monkeypatch.setitem(sys.modules, "cv2", None)
    monkeypatch.setattr("charactergan.core.runtime.sys", SimpleNamespace(platform=system))
    monkeypatch.setattr("charactergan.core.runtime.LIBRARIES", ["absent.dll"])
    assert cause in run("doctor")[0]
