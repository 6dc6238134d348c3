import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from PIL import Image

from charactergan.character.poses_file import by_frame, write_poses
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.model.versions import keep_version
from charactergan.motion.transfer.model import SHIPPED, are_weights
from samples.draw_pip import drawn_poses, write_character
from tests.engine import SAMPLES
from tests.motion.performer import as_bvh, walk
from tests.motion.test_commands import run
from tests.motion.transfer.mannequin import LANKY, Mannequin

# Each ends where the output's name goes.
COMMANDS = {
    "propose hero 03.png -o": ".csv",
    "motion m.safetensors walk.bvh -o": ".csv",
    "motion m.safetensors walk.bvh -o new.csv --save-joints": ".csv",
    "follow m.safetensors --poses keys.csv -k Tail -o": ".csv",
    "lipsync m.safetensors hello.tsv -o": ".csv",
    "lipsync m.safetensors hello.tsv -o new.csv --save-shapes": ".csv",
    "check hero -o": ".png",
    "sheet frames -o": ".png",
    "sheet frames -o ": ".gif",
    "animate m.safetensors --poses keys.csv -o": ".gif",
    "animate m.safetensors --poses keys.csv -o ": ".webp",
}
SLOW_COMMANDS = {
    "train hero -o": ".safetensors",
    "evaluate hero --contact-sheet": ".png",
    "transfer --rest mesh.obj --posed mesh.obj --target mesh.obj -o": ".obj",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    hero = write_character(folder / "hero", drawn_poses(3, 48), 48)
    labels = (hero / "keypoints.csv").read_text().splitlines()
    (hero / "keypoints.csv").write_text("\n".join(row for row in labels if "03.png" not in row))
    (hero / "parts.csv").write_text("Head,20,10,01.png\n")
    info = read_info(shutil.copy(SAMPLES / "pip.safetensors", folder / "m.safetensors"))
    write_poses(folder / "keys.csv", info.skeleton, by_frame([info.rest]))
    (folder / "walk.bvh").write_text(as_bvh(walk(seconds=0.2)))
    shutil.copy(SAMPLES / "speech" / "hello.tsv", folder)
    (folder / "frames").mkdir()
    shutil.copy(hero / "01.png", folder / "frames")
    for name in ("art.gif", "art.webp"):
        Image.open(hero / "01.png").save(folder / name)
    safetensors.numpy.save_file({"weight": np.ones(3)}, folder / "other.safetensors")
    (folder / "budget.csv").write_text("item,cost,paid,date\nink,3,yes,May\n")
    (folder / "page.html").write_text("<title>Mine</title>")
    for name in ("mesh.obj", "sculpt.obj"):
        (folder / name).write_text(Mannequin(**LANKY).obj())
    return folder


@pytest.fixture
def here(project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "here"))
    return tmp_path / "here"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", [*COMMANDS, *SLOW_COMMANDS])
def test_no_output_destroys_a_file_of_another_kind(here, command):
    before = contents(here)
    own_kind = {"keys.csv"} if COMMANDS.get(command) == ".csv" and command.endswith("-o") else set()
    own_kind |= {"m.safetensors"} if command.startswith("train ") else set()
    suffix = (COMMANDS | SLOW_COMMANDS)[command]
    targets = [p for p in before if p.name not in own_kind and (suffix in (".csv", p.suffix))]
    assert targets
    for path in targets:
        with pytest.raises(CharacterGANError, match=path.name):
            run(*command.split(), path)
    assert contents(here) == before


@pytest.mark.parametrize(("command", "suffix"), COMMANDS.items())
def test_an_earlier_output_of_its_own_kind_is_replaced(here, command, suffix):
    run(*command.split(), f"first{suffix}")
    earlier = (here / f"first{suffix}").rename(here / f"out{suffix}")
    os.utime(earlier, (1e9, 1e9))
    run(*command.split(), earlier)
    assert earlier.stat().st_mtime > 1e9


@pytest.mark.parametrize(
    "command",
    [
        "follow m.safetensors --poses keys.csv -k Tail -o frames/../keys.csv",
        "lipsync m.safetensors hello.tsv --poses keys.csv -o keys.csv",
        "lipsync m.safetensors hello.tsv -o both.csv --save-shapes both.csv",
    ],
)
def test_no_output_destroys_an_input_or_another_output(here, command):
    before = contents(here)
    with pytest.raises(CharacterGANError, match="would destroy"):
        run(*command.split())
    assert contents(here) == before


def test_another_tools_labels_are_neither_replaced_nor_hidden(here):
    rows = (here / "hero/keypoints.csv").read_text().splitlines()
    (here / "hero/keypoints.csv").unlink()
    (here / "hero/makesense.csv").write_text("".join(f"{row},48,48\n" for row in rows))
    before = contents(here)
    for name in ("makesense.csv", "keypoints.csv"):
        with pytest.raises(CharacterGANError, match=name):
            run("propose", "hero", "03.png", "-o", f"hero/{name}")
    assert contents(here) == before


def test_a_comparison_replaces_only_a_comparison(here):
    keep_version(here / "m.safetensors")
    shutil.copy(Path(__file__).parents[1] / "model" / "format-2.safetensors", here / "m.safetensors")
    info = read_info(here / "m.safetensors")
    write_poses(here / "keys.csv", info.skeleton, by_frame([info.rest]))
    command = "compare", "m.safetensors", "--poses", "keys.csv", "-o"
    with pytest.raises(CharacterGANError, match=r"page\.html is in the way"):
        run(*command, "page.html")
    for fps in (12, 13):
        run(*command, "changes.html", "--fps", fps)
    assert '"fps": 13' in (here / "changes.html").read_text(encoding="utf-8")


def test_transfer_weights_are_told_from_a_model():
    assert are_weights(SHIPPED)
    assert not are_weights(SAMPLES / "pip.safetensors")
