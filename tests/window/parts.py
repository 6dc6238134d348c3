"""Mending a cut with the Parts view's brush, in a real Blender window.

    python -m tests.window.parts samples/pip -o out/parts

Needs what `whole_job` needs, and CHARACTERGAN_PYTHON.
"""

import shutil

import numpy as np

from tests.window.session import installed_window, parser


def cut(screen, holds=lambda parts: True):
    screen.settle()
    return screen.wait(
        "the cut", lambda f: "parts" in f and not f["parts"]["waiting"] and holds(f["parts"]), 300
    )


def mend(screen):
    """The top of the head becomes a hat."""
    screen.go_to("Parts")
    facts = cut(screen)
    screen.shoot("parts")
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
    screen.press("Add a Chain")
    screen.drag(head + np.array([0, -0.5]) * reach, head + np.array([0.4, -1]) * reach)
    assert "Hat-Tip" in cut(screen)["points"]
    screen.shoot("chain")
    screen.key("ctrl+z")


def write_parts(screen, output):
    screen.press("Train With This Cut")
    screen.wait("the character", lambda facts: facts.get("drawn") and not facts["running"], 600)
    screen.go_to("Parts")
    screen.press("Write Parts...")
    screen.choose_file(output, "parts.psd")
    screen.wait_for_task("write_parts")
    screen.shoot("written")
    if not (output / "parts.psd").exists():
        screen.give_up("No parts file was written")


def main():
    options = parser(__doc__, "a labelled character with a Head and a Neck").parse_args()
    with installed_window(options) as screen:
        screen.press("Open...")
        screen.choose_file(shutil.copytree(options.folder, screen.home / options.folder.name))
        screen.wait("the folder", lambda facts: "folder" in facts)
        mend(screen)
        write_parts(screen, screen.home)


if __name__ == "__main__":
    main()
