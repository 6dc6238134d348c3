"""Godot, three.js and Blender play an exported rig, and their pixels are compared with ours.

python -m benchmarks.rigs MODEL [POSES.csv ...] [--every 4] [--engine godot] [--keep FOLDER]

With no poses it plays the model's ready-made moves. It needs `godot` with a display, `chromium`, and
`npm install --prefix benchmarks/rig_players`. It fails if a clip, an event or the validator does.
"""

import argparse
import base64
import json
import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from charactergan.character.pictures import write_png
from charactergan.character.poses_file import read_timed_poses
from charactergan.core.alpha import straight
from charactergan.core.canvas import Pixels, union
from charactergan.core.plane import as_complex, as_pairs
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.motion.between import played
from charactergan.motion.presets.catalogue import MOVES
from charactergan.motion.presets.performing import Style, perform
from charactergan.motion.presets.rigging import figure_of
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.rigs.building import build_rig
from charactergan.rigs.clip import RigClip
from charactergan.rigs.formats import gltf, godot
from charactergan.rigs.rig import Rig
from charactergan.training.metrics import blemish, on_white

PLAYERS = Path(__file__).parent / "rig_players"
BLENDER = Path(__file__).parents[1] / ".venv-blender" / "bin" / "python"
TURN = math.pi / 2
MOST_BLEMISH, MOST_FRINGE = 1.5, 4

Job = dict[str, Any]


def in_godot(folder: Path, job: Job) -> None:
    (folder / "project.godot").write_text("config_version=5\n")
    start = ["godot", "--path", str(folder), "--audio-driver", "Dummy"]
    for options in (["--headless", "--import"], ["--rendering-driver", "opengl3", "-s", "play.gd"]):
        log = subprocess.run([*start, *options], capture_output=True, text=True, check=True, timeout=600)
        assert "ERROR" not in log.stderr, log.stderr
    heard = json.loads((folder / "events.json").read_text())
    assert sorted(heard) == job["events"], heard
    for shot in job["shots"]:  # a transparent viewport holds premultiplied colours
        write_png(folder / shot["file"], straight(read(folder / shot["file"]) * np.float32(1 / 255)))


def in_three(folder: Path, job: Job) -> None:
    with sync_playwright() as playwright:
        options = ["--enable-unsafe-swiftshader", "--allow-file-access-from-files"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options).new_page()
        page.goto((folder / "play.html").as_uri())
        for shot, url in zip(job["shots"], page.evaluate("(job) => play(job)", job), strict=True):
            (folder / shot["file"]).write_bytes(base64.b64decode(url.partition(",")[2]))


def in_blender(folder: Path, job: Job) -> None:
    subprocess.run([BLENDER, PLAYERS / "play_in_blender.py", folder], check=True, stdout=subprocess.DEVNULL)


ENGINES = {"godot": in_godot, "three": in_three, "blender": in_blender}


def read(path: Path) -> Pixels:
    return np.array(Image.open(path).convert("RGBA"))


def clips_of(renderer: Renderer, files: Sequence[Path]) -> list[RigClip]:
    info, clips = renderer.info, []
    for file in files:
        keys, timing = read_timed_poses(file, info.skeleton)
        poses, timing = played(info.skeleton, list(keys.values()), timing)
        clips.append(RigClip(file.stem, poses, 24, timing.loop, timing.events))
    if not files:
        figure = figure_of(info.skeleton, info.rest, info.poses.values(), None)
        for name, move in MOVES[figure.kind].items():
            clip = perform(move, figure, 24, Style(), False)
            clips.append(RigClip(name, clip.poses, 24, clip.loop, clip.events))
    return clips


def with_limb_bent(skeleton: Skeleton, pose: Pose, rig: Rig) -> tuple[str, Pose]:
    """A forearm's bone or the like, and the pose that a game means by turning it."""
    names, points = skeleton.keypoints, as_complex(pose.points)
    last = {
        f"{names[a]}_to_{names[b]}": (a, b)
        for b, a in skeleton.parents().items()
        if a is not None and skeleton.is_end(b)
    }
    limbs = [bone.name for bone in rig.bones if bone.name in last]
    if not limbs:  # a soft body
        return "", pose
    bone = max(limbs, key=lambda name: "elbow" in name.lower())
    joint, end = last[bone]
    points[end] = points[joint] + (points[end] - points[joint]) * np.exp(1j * TURN)
    return bone, pose.with_points(as_pairs(points))


def fringe(theirs: Pixels, ours: Pixels) -> float:
    """By how many levels of 255 the outline is darker, on white."""
    edge = cv2.morphologyEx(ours[..., 3], cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 127
    return float(255 * (on_white(ours) - on_white(theirs))[edge].sum() / max(3 * edge.sum(), 1))


def main(folder: Path, model: Path, files: Sequence[Path], every: int, engines: Sequence[str]) -> bool:
    renderer = Renderer.load(model)
    clips = clips_of(renderer, files)
    rig, losses = build_rig(renderer.model, clips, RenderSettings())
    for path, data in (gltf.files(rig, folder / "rig.glb") | godot.files(rig, folder / "rig.tscn")).items():
        path.write_bytes(data)
    shutil.copytree(PLAYERS, folder, ignore=shutil.ignore_patterns("node_modules"), dirs_exist_ok=True)
    (folder / ".modules").symlink_to(PLAYERS / "node_modules")  # hidden from Godot's importer

    boxes = [renderer.render(pose).box for clip in clips for pose in clip.poses]
    trimmed, atlas = sum(box.width * box.height for box in boxes), rig.atlas[..., 0].size
    print(
        *losses,
        f"{len(clips)} clips, {len(boxes)} frames, {len(rig.bones)} bones, {len(rig.pieces)} pieces",
        sep="\n",
    )
    print(f"Texture memory: {atlas / 2**18:.1f} MB; of the trimmed frames alone {trimmed / 2**18:.1f} MB")
    validator: list[str | Path] = ["node", PLAYERS / "validate.js", folder / "rig.glb"]
    issues = json.loads(subprocess.run(validator, capture_output=True, check=True).stdout)
    faults = [each for each in issues["messages"] if each["severity"] < 2]
    print(f"Validator: {len(faults)} errors and warnings", *faults[:3])

    limb, bent = with_limb_bent(renderer.info.skeleton, clips[0].poses[0], rig)
    canvas = union([*boxes, renderer.render(bent).box]).grown(8)
    shots = [(clip, frame) for clip in clips for frame in range(0, len(clip.poses), every)]
    ours = [renderer.render(clip.poses[frame]).on(canvas) for clip, frame in shots]
    passed = not faults
    for engine in engines:
        job: Job = asdict(canvas) | {"left": canvas.left - rig.pivot.real, "top": canvas.top - rig.pivot.imag}
        job["clips"] = [clip.name for clip in clips]
        job["events"] = sorted(name for clip in clips for _, name in clip.events)
        job["shots"] = [
            {"clip": clip.name, "time": frame / clip.fps, "file": f"{engine}_{number}.png", "bone": ""}
            for number, (clip, frame) in enumerate(shots)
        ]
        job["shots"].append(job["shots"][0] | {"file": f"{engine}_turned.png", "bone": limb, "turn": TURN})
        (folder / "job.json").write_text(json.dumps(job))
        ENGINES[engine](folder, job)
        pairs = [(read(folder / shot["file"]), own) for shot, own in zip(job["shots"], ours, strict=False)]
        spoilt = np.array([blemish(*pair) for pair in pairs])
        worst = max((spoilt[[each is clip for each, _ in shots]].mean(), clip.name) for clip in clips)
        darker = np.mean([fringe(*pair) for pair in pairs])
        aimed = blemish(read(folder / f"{engine}_turned.png"), renderer.render(bent).on(canvas))
        print(
            f"{engine}: blemish {spoilt.mean():.2f}% over {len(pairs)} frames, {worst[0]:.2f}% in the worst "
            f"clip ({worst[1]}), {spoilt.max():.2f}% in the worst frame; outline darker by {darker:.1f} "
            f"levels; {aimed:.2f}% with {limb or 'nothing'} turned",
            flush=True,
        )
        passed &= bool(max(worst[0], aimed - spoilt[0]) <= MOST_BLEMISH and darker <= MOST_FRINGE)
    for number, own in enumerate(ours):
        write_png(folder / f"ours_{number}.png", own)
    return passed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("poses", type=Path, nargs="*")
    parser.add_argument("--every", type=int, default=1, help="compare only every so many frames")
    parser.add_argument("--engine", choices=ENGINES, action="append")
    parser.add_argument("--keep", type=Path, help="a new folder for the rigs and the pictures")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.keep:
            options.keep.mkdir(parents=True)
        where = (options.keep or Path(scratch)).absolute()
        sys.exit(not main(where, options.model, options.poses, options.every, options.engine or [*ENGINES]))
