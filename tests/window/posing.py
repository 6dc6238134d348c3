"""A crouching attack, keyed with the mouse in a real Blender window.

    python -m tests.window.posing -o out/posing

Needs what `whole_job` needs, and CHARACTERGAN_PYTHON.
"""

import math
from pathlib import Path

from tests.window.session import installed_window, parser
from tests.window.whole_job import go_to_frame

SAMPLES = Path(__file__).parents[2] / "samples"
FEET = ("Left-Foot", "Left-Toe", "Right-Foot", "Right-Toe")
# Frame: the drags, each in lengths of the thigh, right and down.
ATTACK = {
    1: {},
    8: {"Torso": (-0.3, 0.7), "Neck": (-0.25, 0), "Right-Hand": (-1.2, -1.9), "Left-Hand": (0.3, -0.6)},
    13: {"Torso": (0.6, -0.1), "Neck": (0.5, 0.1), "Right-Hand": (3.8, 0.9), "Left-Hand": (-1.9, 0.6)},
}


def pull(screen, keypoint, right, down):
    handles = screen.facts["handles"]
    (x, y), thigh = handles[keypoint], math.dist(handles["Right-Hip"], handles["Right-Knee"])
    screen.drag((x, y), (x + right * thigh, y + down * thigh))
    screen.wait(f"{keypoint} to move", lambda f: math.dist(f["handles"][keypoint], (x, y)) > 3 and f["drawn"])


def require_planted(screen, standing):
    slid = max(math.dist(screen.facts["posed"][foot], standing[foot]) for foot in FEET)
    if slid > 0.5:
        screen.give_up(f"A foot slid by {slid:.1f} pixels at frame {screen.facts['frame']}")


def pose_empties(screen):
    """A drag poses, Escape and undo take it back, and a click still selects."""
    standing, hips = screen.facts["posed"], screen.facts["handles"]["Torso"]
    pull(screen, "Torso", 0, 0.8)
    require_planted(screen, standing)
    screen.shoot("empties")
    screen.key("ctrl+z")
    screen.wait("the undo", lambda facts: facts["posed"] == standing)
    screen.move(*hips)
    screen.send("mousedown", 1, "sleep", 0.1, "mousemove_relative", 8, 8)
    screen.move(hips[0], hips[1] + 30)
    screen.wait("the drag", lambda facts: facts["posed"] != standing)
    screen.send("key", "Escape", "mouseup", 1)
    screen.wait("the drag to be taken back", lambda facts: facts["posed"] == standing)
    screen.click(*screen.facts["handles"]["Left-Hand"])
    screen.wait("the click", lambda facts: facts["active"] == "Left-Hand")


def key_attack(screen):
    screen.press("Add Armature")
    standing = screen.wait("the armature", lambda facts: facts["active"] != "Left-Hand" and facts["drawn"])[
        "posed"
    ]
    screen.shoot("armature")
    for frame, drags in ATTACK.items():
        go_to_frame(screen, frame)
        for keypoint, shift in drags.items():
            pull(screen, keypoint, *shift)
        screen.press("Key Pose")
        screen.shoot(f"key-{frame:02}")
    for frame in (4, 10, 11):
        go_to_frame(screen, frame)
        require_planted(screen, standing)
        screen.shoot(f"between-{frame:02}")


def use_the_controls(screen):
    """Blender's own R and S on the head and the root, and an arm in IK."""
    go_to_frame(screen, 1)
    handles = screen.facts["handles"]
    thigh = math.dist(handles["Right-Hip"], handles["Right-Knee"])
    for name, spot, keys in (
        ("Head", (handles["Head"][0] + 0.14 * thigh, handles["Head"][1]), ("r", "2", "0")),
        (
            "Root",
            (handles["Torso"][0] - 1.5 * thigh, handles["Right-Toe"][1]),
            ("s", "z", "0", "period", "7"),
        ),
    ):
        screen.click(*spot)
        screen.wait(f"{name} to be selected", lambda facts, name=name: facts["active"] == name)
        screen.key(*keys, "Return")
    screen.wait(
        "the turn and the squash", lambda f: f["ends"] == 1 and f["squash"] == [1, 0.7] and f["drawn"]
    )
    screen.click(screen.facts["regions"]["UI"][2] - 85, screen.locate("Right-Hand")[1])
    pull(screen, "Right-Hand", -1, -0.5)
    screen.shoot("controls")


def main():
    with installed_window(parser(__doc__).parse_args()) as screen:
        screen.go_to("Animate")
        screen.press("Add...", below="try the sample")
        screen.choose_file(SAMPLES, "pip.safetensors")
        screen.wait("the character", lambda facts: facts.get("drawn"), 300)
        pose_empties(screen)
        key_attack(screen)
        use_the_controls(screen)


if __name__ == "__main__":
    main()
