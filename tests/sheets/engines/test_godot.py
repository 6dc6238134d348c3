"""Godot 4 itself draws, lights and collides our sheets. Needs a display, and its program's path in GODOT."""

import json
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from charactergan.character.poses_file import read_poses
from charactergan.core.canvas import union
from charactergan.sheets.export import export_sheet
from charactergan.sheets.hitbox import Hitbox
from charactergan.sheets.settings import SheetSettings
from samples.godot_game import build
from tests.engine import SAMPLES
from tests.sheets.playback import AWKWARD_NAMES, play, save_clip

pytestmark = pytest.mark.skipif("GODOT" not in os.environ, reason="set GODOT to Godot 4's program")
HERE = Path(__file__).parent
LIGHT = np.array([-0.5, 0.5, 0.5**0.5])  # towards it, as play_sheet.gd sets it


def run_godot(project, script):
    shutil.copy(HERE / script, project)
    for arguments in (
        ["--headless", "--import"],
        ["--rendering-driver", "opengl3", "--fixed-fps", "60", "-s", script],
    ):
        command = [os.environ["GODOT"], "--path", project, "--audio-driver", "Dummy", *arguments]
        result = subprocess.run(command, capture_output=True, text=True, timeout=300)
        errors = [line for line in result.stderr.splitlines() if "ERROR" in line and "X509" not in line]
        assert not (result.returncode or errors), result.stderr  # the system may have no certificates
    return json.loads((project / "played.json").read_text(encoding="utf-8"))


def assert_godot_plays(clips, folder, settings):
    """Against a plain grid of the same clips, which is cut up without Godot's files."""
    (project := folder / "project").mkdir()
    (project / "project.godot").write_text("config_version=5\n")
    export_sheet(clips, project / "sheet.png", settings)
    export_sheet(clips, folder / "grid.png", replace(settings, format="pixi", trim=False, max_size=8192))
    colours = play(folder / "grid.png", "pixi")
    if settings.normals:
        shutil.copy(folder / "grid-normal.png", folder / "grid.png")
    normals = play(folder / "grid.png", "pixi")
    data = json.loads((project / "sheet.clips.json").read_text())["clips"]

    played, seen = run_godot(project, "play_sheet.gd"), dict.fromkeys(colours, 0)
    for number, frame in enumerate(played):
        clip, index = frame["clip"], seen[frame["clip"]]
        seen[clip] += 1
        drawn = {
            look: np.array(Image.open(project / f"{look}-{number}.png"), float)
            for look in ("plain", "lit", "flipped")
        }
        ours = colours[clip][index][0].astype(float)
        ours[..., :3] *= ours[..., 3:] / 255  # a transparent viewport is premultiplied
        errors = np.abs(drawn["plain"] - ours)
        errors[ours[..., 3] < 20, :3] = 0  # Godot's importer recolours these (Fix Alpha Border)
        assert errors.max() <= 1
        if settings.normals:
            solid, vectors = ours[..., 3] == 255, normals[clip][index][0][..., :3] / 127.5 - 1
            for picture, light in ((drawn["lit"], LIGHT), (drawn["flipped"][:, ::-1], LIGHT * (-1, 1, 1))):
                errors = np.abs(picture[..., :3] - ours[..., :3] * (vectors @ light).clip(0)[..., None])[
                    solid
                ]
                assert errors.mean() < 1 and np.quantile(errors, 0.999) < 8
        theirs, wanted = (
            sorted((box["group"], np.round(box["polygon"], 2).tolist()) for box in each["hitboxes"])
            for each in (frame, data[clip]["frames"][index])
        )
        assert theirs == wanted
    assert seen == {clip: len(frames) for clip, frames in colours.items()}


def test_godot_draws_lights_and_collides_the_sample_as_we_do(sample, tmp_path):
    poses = list(read_poses(SAMPLES / "clips/attack.csv", sample.info.skeleton).values())[3:16:3]
    frames = [sample.render(pose) for pose in poses]
    canvas = union(frame.box for frame in frames)
    hitboxes = Hitbox("Body", parts=("Trunk", "Head")), Hitbox("Slash", "hit", ("Weapon",), off=(0, 4))
    clip = save_clip(
        tmp_path / "attack",
        "attack",
        [frame.on(canvas) for frame in frames],
        origin=(canvas.left, canvas.top),
        skeleton=sample.info.skeleton,
        poses=tuple(frame.pose for frame in frames),
        model=SAMPLES / "pip.safetensors",
        hitboxes=hitboxes,
    )
    settings = SheetSettings("godot", trim=True, mirror=True, max_size=1024, normals=True, hitboxes="polygon")
    assert_godot_plays([clip], tmp_path, settings)


def test_godot_takes_any_names_and_held_frames(make_clip, tmp_path):
    hitboxes = tuple(
        Hitbox(name, name, off=(number,)) for number, name in enumerate(("Sprite", *AWKWARD_NAMES))
    )
    clips = [make_clip(name, 3, step=2, hitboxes=hitboxes[n:]) for n, name in enumerate(AWKWARD_NAMES)]
    assert_godot_plays(clips, tmp_path, SheetSettings("godot", hitboxes="box"))


def test_in_the_sample_game_pip_runs_jumps_and_hits_once_with_each_blow_that_reaches(tmp_path):
    build(tmp_path / "game")
    notes = run_godot(tmp_path / "game", "play_game.gd")
    assert [notes[n]["clip"] for n in ("stands", "jumps", "lands", "runs", "strikes")] == [
        "idle",
        "rise",
        "idle",
        "run",
        "attack",
    ]
    assert notes["jumps"]["y"] < notes["lands"]["y"] - 80 and notes["runs"]["x"] > notes["lands"]["x"] + 300
    assert [notes[n]["hits"] for n in ("misses", "winds up", "recovers", "faces away")] == [0, 0, 1, 1]
