"""The whole job, from the zip to a sprite sheet, in a real Blender window with real mouse and key events.

    python -m tests.window.whole_job samples/pip -o out/window

Blender is given the folder's pictures alone; its labels only tell the script where to click.
Needs Linux with Blender, Xvfb, xdotool and Tesseract. With CHARACTERGAN_PYTHON set, nothing is installed.
"""

import json
import os
import shutil
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from charactergan.character.labels import read_labels
from charactergan.character.layout import drawings_folder
from charactergan.model.info import read_info
from tests.window.labelling import build_skeleton, label
from tests.window.session import installed_window, parser

LAST_FRAME = 12


def set_up(screen):
    if not os.environ.get("CHARACTERGAN_PYTHON"):
        screen.press("Allow Online Access")
        screen.shoot("offer")
        screen.press("Download and Set Up")
        screen.wait("progress", lambda facts: facts["running"].get("set_up", 0) > 0.05, 600)
        screen.shoot("progress")
        screen.cancel("set_up", "Set Up")
        screen.press("Download and Set Up")
        screen.wait_for_task("set_up", 3600)
    screen.wait_for_step("Import")


def try_the_sample(screen):
    screen.press("Try the Sample")
    for frame in (10, 40):
        go_to_frame(screen, frame)
    screen.shoot("sample")
    screen.press("Remove the Sample")


def go_to_frame(screen, frame):
    """By dragging the playhead."""
    (zero, y), width = screen.facts["timeline"]["zero"], screen.facts["timeline"]["frame_width"]
    screen.drag((zero + width * screen.facts["frame"], y), (zero + width * frame, y))
    screen.wait(f"frame {frame}", lambda facts: facts["frame"] == frame and facts["drawn"])


def bring_in(screen, art):
    screen.press("Import Drawings...")
    screen.choose_file(art, picture="browser")
    screen.wait("the cut-outs", lambda facts: "easel" in facts)
    screen.shoot("cut-outs")


def train(screen, minutes):
    if minutes:
        screen.press("Minutes")
        screen.enter(str(minutes))
    screen.shoot("ready")
    screen.press("Start Training")
    screen.wait("a first model", lambda facts: ".early." in facts.get("model", "") and facts["drawn"], 300)
    screen.shoot("training")
    screen.cancel("train", "Train")
    screen.shoot("cancelled")
    screen.press("Train On")
    assert ".early." not in screen.wait_for_task("train", 3600)["model"]


def animate(screen, skeleton):
    """Keys the rest pose, and a pose in which the two foremost limb ends have moved."""
    screen.go_to("Animate")
    go_to_frame(screen, 1)
    screen.press("Key Pose")
    screen.press("End", None)
    screen.enter(str(LAST_FRAME))
    go_to_frame(screen, LAST_FRAME)
    ends = [k for k in range(len(skeleton.keypoints)) if len(skeleton.neighbours(k)) == 1]
    for end in sorted(ends, key=lambda k: -skeleton.layers[k])[:2]:
        name = skeleton.keypoints[end]
        x, y = screen.facts["handles"][name]
        screen.drag((x, y), (x + 20, y - 30))
        screen.wait(f"{name} to move", lambda f, n=name, at=[x, y]: f["handles"][n] != at and f["drawn"])
    screen.press("Key Pose")
    screen.shoot("posed")
    go_to_frame(screen, LAST_FRAME // 2)


def fix_a_frame(screen):
    screen.go_to("Fix")
    screen.press(f"Send Frame {LAST_FRAME // 2}")
    facts = screen.wait_for_task("send_frame")
    screen.shoot("sent")
    sent = Path(facts["folder"], facts["drawing"])
    with Image.open(sent) as picture:  # in place of a paint program
        ImageDraw.Draw(picture).circle(next(iter(facts["points"].values())), 2, "white")
        picture.save(sent)
    screen.locate("was painted over")
    screen.press("Train On")
    screen.wait("training", lambda facts: "train" in facts["running"])
    facts = screen.wait_for_task("train", 3600)
    assert sent.name in read_info(Path(facts["folder"], facts["model"])).poses


def bake_and_export(screen):
    screen.point_at("WINDOW")
    screen.key("ctrl+s")
    screen.choose_file(screen.home, "shot.blend")
    screen.go_to("Export")
    screen.press("Bake", below="Bake for Rendering")
    screen.wait_for_task("bake")
    screen.locate("The bake is up to date")
    screen.press("Export Sheet...")
    screen.choose_file(screen.home, "sheet.png")
    screen.wait_for_task("export_sheet")
    screen.shoot("exported")
    assert len(json.loads((screen.home / "sheet.json").read_text())["frames"]) == LAST_FRAME
    assert np.array(Image.open(screen.home / "sheet.png"))[..., 3].any()


def main():
    arguments = parser(__doc__, "a character folder whose drawings are of one size")
    arguments.add_argument("--minutes", type=float, help="of each training, if not as long as it takes")
    options = arguments.parse_args()
    labels = read_labels(options.folder)
    with installed_window(options) as screen:
        art = screen.home / "art" / options.folder.resolve().name
        art.mkdir(parents=True)
        for name in labels.poses:
            shutil.copy(drawings_folder(options.folder) / name, art)
        set_up(screen)
        try_the_sample(screen)
        bring_in(screen, art)
        build_skeleton(screen, labels.skeleton)
        label(screen, labels)
        train(screen, options.minutes)
        animate(screen, labels.skeleton)
        fix_a_frame(screen)
        bake_and_export(screen)


if __name__ == "__main__":
    main()
