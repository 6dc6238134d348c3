"""A newcomer's shortest road in a real Blender window: from one drawing to a sheet of moves.

    python -m tests.window.newcomer samples/pip -o out/newcomer

Blender is given the folder's first picture alone; its labels only tell the script which keypoints to drag.
Needs what `whole_job` needs.
"""

import json
import shutil

from charactergan.character.labels import read_labels
from charactergan.character.layout import drawings_folder
from tests.window.labelling import correct_proposal
from tests.window.session import installed_window, parser
from tests.window.whole_job import set_up

MOST_ACTIONS, FEWEST_MOVES = 20, 6


def label_one(screen, picture, labels):
    """Returns how many keypoints were dragged."""
    screen.press("Import Drawings...")
    screen.choose_file(picture.parent, picture.name)
    proposed = screen.wait("a proposal", lambda facts: facts.get("proposal") and "easel" in facts, 300)
    screen.shoot("first-proposal")
    truth = zip(labels.skeleton.keypoints, next(iter(labels.poses.values())).points, strict=True)
    moved = correct_proposal(screen, {name: at for name, at in truth if name in proposed["points"]})
    screen.point_at("WINDOW")
    screen.key("Return")
    screen.wait_for_step("Train")
    return moved


def make_sheet(screen):
    """Returns its clips' names."""
    screen.press("Start Training")
    screen.wait_for_step("Moves", 600)
    screen.press("Basic Moves")
    screen.locate("Export Them")
    screen.shoot("moves")
    screen.press("Export Them")
    screen.press("Export Sheet...")
    screen.choose_file()
    screen.wait_for_task("export_sheet", 600)
    screen.shoot("export")
    data = json.loads(next(screen.home.glob("*-sheet.json")).read_text())
    return [tag["name"] for tag in data["meta"]["frameTags"]]


def main():
    options = parser(__doc__, "a labelled character folder").parse_args()
    labels = read_labels(options.folder)
    with installed_window(options) as screen:
        picture = screen.home / f"{options.folder.resolve().name}.png"
        shutil.copy(drawings_folder(options.folder) / next(iter(labels.poses)), picture)
        set_up(screen)
        screen.actions = 0
        moved, clips = label_one(screen, picture, labels), make_sheet(screen)
        print(f"{screen.actions} actions, {moved} of them drags of keypoints, made {', '.join(clips)}")
        assert screen.actions < MOST_ACTIONS and len(clips) >= FEWEST_MOVES


if __name__ == "__main__":
    main()
