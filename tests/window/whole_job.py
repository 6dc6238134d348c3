"""The whole job, from the zip to a sprite sheet, in a real Blender window with real mouse and key events.

    python -m tests.window.whole_job samples/pip -o out/window

Blender is given the folder's pictures alone; its labels only tell the script where to click.
Needs Linux with Blender, Xvfb, xdotool and Tesseract. With CHARACTERGAN_PYTHON set, nothing is installed.
"""

import argparse
import json
import os
import shutil
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import build_addon
from charactergan.character.labels import read_labels
from charactergan.character.layout import drawings_folder
from charactergan.model.info import read_info
from tests.window.labelling import build_skeleton, label
from tests.window.session import blender_window

LAST_FRAME = 12


def install(screen, zipped):
    _, top, right, _ = screen.facts["regions"]["WINDOW"]
    screen.click(right - 20, top + 18)  # the arrow at the top right of Add-ons
    screen.press("Install from Disk", None)
    screen.choose_file(zipped.parent, zipped.name)
    screen.wait("the add-on", lambda facts: facts["installed"])
    screen.point_at("WINDOW")
    screen.key("shift+F5")
    screen.wait("the 3D view", lambda facts: facts["editor"] == "VIEW_3D")
    screen.point_at("WINDOW")
    screen.key("n")
    time.sleep(2)  # it slides out
    _, top, right, _ = screen.facts["regions"]["UI"]
    screen.click(right - 12, top + 190)  # the fourth tab


def set_up(screen):
    if not os.environ.get("CHARACTERGAN_PYTHON"):
        screen.press("Allow Online Access")
        screen.shoot("1-offer")
        screen.press("Download and Set Up")
        screen.wait("progress", lambda facts: facts["running"].get("set_up", 0) > 0.05, 600)
        screen.shoot("1-progress")
        screen.cancel("set_up", below="1. Set Up")
        screen.press("Download and Set Up")
        screen.wait_for_task("set_up", 3600)
    screen.locate("Ready, on the", tries=60)
    ready = time.monotonic()
    screen.press("Try the Sample")
    for frame in (10, 40):
        go_to_frame(screen, frame)
    print(f"The sample was scrubbed {time.monotonic() - ready:.0f} s after the engine was ready")
    screen.shoot("1-sample")
    screen.press("Remove the Sample")


def go_to_frame(screen, frame):
    """By dragging the playhead."""
    (zero, y), width = screen.facts["timeline"]["zero"], screen.facts["timeline"]["frame_width"]
    screen.drag((zero + width * screen.facts["frame"], y), (zero + width * frame, y))
    screen.wait(f"frame {frame}", lambda facts: facts["frame"] == frame and facts["drawn"])


def bring_in(screen, art):
    screen.press("Import Drawings...")
    screen.choose_file(art, picture="2-browser")
    screen.wait("the cut-outs", lambda facts: "easel" in facts)
    screen.shoot("2-cut-outs")


def train(screen, minutes):
    if minutes:
        screen.press("Minutes")
        screen.enter(str(minutes))
    screen.shoot("5-ready")
    screen.press("Start Training")
    screen.wait("a first model", lambda facts: ".early." in facts.get("model", "") and facts["drawn"], 300)
    screen.shoot("5-training")
    screen.cancel("train", below="5. Train")
    screen.shoot("5-cancelled")
    screen.press("Train On")
    assert ".early." not in screen.wait_for_task("train", 3600)["model"]


def animate(screen, skeleton):
    """Keys the rest pose, and a pose in which the two foremost limb ends have moved."""
    for step in ("2. Import", "3. Skeleton", "4. Label", "5. Train"):
        screen.press(step)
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
    screen.shoot("6-posed")
    go_to_frame(screen, LAST_FRAME // 2)


def fix_a_frame(screen):
    screen.press(f"Send Frame {LAST_FRAME // 2}")
    facts = screen.wait_for_task("send_frame")
    screen.shoot("7-sent")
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
    for step in ("6. Animate", "7. Fix a Frame"):
        screen.press(step)
    screen.press("Bake", below="8. Bake and Export")
    screen.wait_for_task("bake")
    screen.locate("The bake is up to date")
    screen.press("Export Sheet...")
    screen.choose_file(screen.home, "sheet.png")
    screen.wait_for_task("export_sheet")
    screen.shoot("8-exported")
    assert len(json.loads((screen.home / "sheet.json").read_text())["frames"]) == LAST_FRAME
    assert np.array(Image.open(screen.home / "sheet.png"))[..., 3].any()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("drawings", type=Path, help="a character folder whose drawings are of one size")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder, for the screenshots")
    parser.add_argument("--blender", default="blender", help="the command that starts Blender")
    parser.add_argument("--display", default=":12", help="a free X display")
    parser.add_argument("--minutes", type=float, help="of each training, if not as long as it takes")
    options = parser.parse_args()

    output, labels = options.output.absolute(), read_labels(options.drawings)
    output.mkdir(parents=True)
    art = output / "home" / "art" / options.drawings.resolve().name
    art.mkdir(parents=True)
    for name in labels.poses:
        shutil.copy(drawings_folder(options.drawings) / name, art)
    with blender_window(options.blender, options.display, output) as screen:
        install(screen, build_addon.build(output))
        set_up(screen)
        began = time.monotonic()
        bring_in(screen, art)
        build_skeleton(screen, labels.skeleton)
        label(screen, labels)
        train(screen, options.minutes)
        animate(screen, labels.skeleton)
        print(f"The character was moving {(time.monotonic() - began) / 60:.1f} min after the import")
        fix_a_frame(screen)
        bake_and_export(screen)
    if "Traceback" in (output / "blender.log").read_text():
        raise SystemExit(f"Blender printed a traceback: see {output / 'blender.log'}")
    print(f"Done. The screenshots are in {output}, and the sheet in {screen.home}")


if __name__ == "__main__":
    main()
