"""Mending a cut with the Parts view's brush, in a real Blender window.

    python -m tests.window.parts samples/pip -o out/parts

Needs what `whole_job` needs, and CHARACTERGAN_PYTHON.
"""

import argparse
import shutil
from pathlib import Path

import numpy as np

import build_addon
from tests.window.session import blender_window
from tests.window.whole_job import install


def cut(screen, holds=lambda parts: True):
    screen.settle()
    return screen.wait(
        "the cut", lambda f: "parts" in f and not f["parts"]["waiting"] and holds(f["parts"]), 300
    )


def mend(screen):
    """The top of the head becomes a hat."""
    screen.press("Parts", below="5. Train")
    screen.press("Show Parts")
    facts = cut(screen)
    screen.shoot("cut")
    neck, head = (
        np.multiply(facts["points"][k], facts["easel"]["scale"]) + facts["easel"]["corner"]
        for k in ("Neck", "Head")
    )
    screen.press("New Part...")
    screen.enter("Hat")
    screen.key("Return")
    cut(screen, lambda parts: "Hat" in parts["rows"])
    reach = np.hypot(*(head - neck))
    screen.drag(head + np.array([-0.4, -0.5]) * reach, head + np.array([0.4, -0.5]) * reach)
    spots = cut(screen, lambda parts: parts["spots"])["parts"]["spots"]
    screen.click(*screen.facts["parts"]["rows"]["Head"])
    screen.drag(head + np.array([-0.4, 0]) * reach, head + np.array([0.4, 0]) * reach)
    cut(screen, lambda parts: parts["spots"] > spots)
    screen.shoot("brushed")
    screen.key("e")
    screen.shoot("exploded")
    screen.key("ctrl+z")
    rows = cut(screen, lambda parts: parts["spots"] == spots)["parts"]["rows"]
    screen.key("e")
    screen.drag(rows["Hat"], next(iter(rows.values())))
    cut(screen, lambda parts: next(iter(parts["rows"])) == "Hat")
    screen.press("Removable")
    cut(screen, lambda parts: parts["settings"] == 2)
    screen.shoot("settings")


def write_parts(screen, output):
    screen.press("Start Training")
    screen.wait("the character", lambda facts: facts.get("drawn") and not facts["running"], 600)
    screen.press("Write Parts...")
    screen.choose_file(output, "parts.psd")
    screen.wait_for_task("write_parts")
    screen.shoot("written")
    if not (output / "parts.psd").exists():
        screen.give_up("No parts file was written")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="a labelled character with a Head and a Neck")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder, for the screenshots")
    parser.add_argument("--blender", default="blender", help="the command that starts Blender")
    parser.add_argument("--display", default=":13", help="a free X display")
    options = parser.parse_args()

    output = options.output.absolute()
    folder = shutil.copytree(options.folder, output / options.folder.name)
    with blender_window(options.blender, options.display, output) as screen:
        install(screen, build_addon.build(output))
        screen.press("1. Set Up")
        screen.press("Open...")
        screen.choose_file(folder)
        screen.wait("the folder", lambda facts: "folder" in facts)
        for step in ("2. Import", "3. Skeleton", "4. Label"):
            screen.press(step)
        mend(screen)
        write_parts(screen, output)
    if "Traceback" in (output / "blender.log").read_text():
        raise SystemExit(f"Blender printed a traceback: see {output / 'blender.log'}")
    print(f"Done. The screenshots are in {output}")


if __name__ == "__main__":
    main()
