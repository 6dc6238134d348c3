import base64
import io
import json
import re
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from charactergan.character.poses_file import write_poses
from charactergan.commands.app import app
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.model.versions import keep_version, model_of, use_version, versions_of
from samples.draw_pip import draw, drawn_poses
from tests.engine import SAMPLES, SIZE, character_of, trained


def run(*arguments):
    app(list(map(str, arguments)), standalone_mode=False)


def blue_below(pose):
    pixels = draw(pose, SIZE)
    pixels[SIZE * 3 // 4 :, :, :3] = (0, 0, 255)
    return pixels


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A model that was trained on with blue boots and no smile, and both versions' bytes."""
    model, poses = tmp_path_factory.mktemp("history") / "hero [1].safetensors", drawn_poses(2, SIZE)
    trained(character_of(poses), model, steps=1)
    first = model.read_bytes()
    trained(character_of(poses, blue_below), model, steps=1, resume=True)
    return model, first, model.read_bytes()


@pytest.fixture
def model(history, tmp_path):
    return shutil.copytree(history[0].parent, tmp_path / "moved") / history[0].name


def contents(model):
    return {number: path.read_bytes() for number, path in versions_of(model).items()}


def test_going_back_and_forward_loses_nothing_and_keeps_the_numbers(history, model, capsys):
    _, first, second = history
    assert first != second
    for number, wanted in ((1, first), (2, second), (2, second), (1, first)):
        run("versions", model, "--use", number)
        assert (model.read_bytes(), contents(model)) == (wanted, {1: first, 2: second})
        assert re.findall(r"^\* +(\d+)", capsys.readouterr().out, re.MULTILINE) == [str(number)]
    with pytest.raises(CharacterGANError, match="no version 3, only 1, 2"):
        use_version(model, 3)


def test_a_model_that_cannot_be_read_is_kept_too_and_a_deleted_one_can_be_brought_back(history, model):
    model.write_bytes(cut := history[2][:-100])
    keep_version(model)
    model.unlink()
    use_version(model, 1)
    assert contents(model) == {1: history[1], 2: cut}


def test_going_back_never_replaces_a_file_that_is_no_model(model):
    model.write_text("somebody's notes")
    with pytest.raises(CharacterGANError, match="in the way"):
        use_version(model, 1)
    assert model.read_text() == "somebody's notes"


def test_a_folder_that_is_only_named_like_one_of_versions_holds_ordinary_models(tmp_path):
    assert model_of(model := tmp_path / "all.versions" / "hero.safetensors") == model


def page_of(path):
    data = json.loads(re.search(r"clips } = (.*);", path.read_text())[1])
    for clip in data["clips"]:
        files = (io.BytesIO(base64.b64decode(address.partition(",")[2])) for address in clip["pictures"])
        clip["pictures"] = [np.hsplit(np.asarray(Image.open(file), int), 3) for file in files]
    return data


def test_the_comparison_shows_each_clip_before_and_after_and_marks_what_changed(model, tmp_path):
    name = "clip.csv" if sys.platform == "win32" else "<!--<script>.csv"  # which Windows forbids
    info, clip, page = read_info(model), tmp_path / name, tmp_path / "changes.html"
    write_poses(clip, info.skeleton, info.poses)
    run("compare", model, "--poses", clip, "-o", page)
    assert "<!--" not in page.read_text()
    data = page_of(page)
    (shown,) = data["clips"]
    assert (data["sides"], len(shown["pictures"])) == (["Version 1", "Version 2"], 2)
    assert shown["title"].startswith(f"{clip}: frame ")
    before, after, marks = shown["pictures"][0]
    assert [(side[..., 2] - side[..., 0] > 200).sum() > 100 for side in (before, after)] == [False, True]
    rows = np.nonzero(marks[..., 1] < 80)[0]
    assert len(rows) > 100
    assert (rows >= SIZE * 3 // 4 - 2).mean() > 0.9


def test_a_version_with_other_keypoints_and_states_is_compared_by_name(model, tmp_path):
    pose = replace(next(iter(drawn_poses(1, SIZE).values())), states=("grin", *[""] * 19))
    skeleton = read_info(model).skeleton
    states = (("grin",), *skeleton.states[1:])
    renamed = replace(skeleton, keypoints=(*skeleton.keypoints[:-1], "Cape"), states=states)
    trained(
        character_of({"a": pose, "b": pose}, lambda _: blue_below(replace(pose, states=("",) * 20)), renamed),
        model,
        steps=1,
    )
    write_poses(tmp_path / "clip.csv", renamed, {"a": pose})
    run("compare", model, "--poses", tmp_path / "clip.csv", "--version", 1, "-o", tmp_path / "changes.html")
    data = page_of(tmp_path / "changes.html")
    assert data["sides"] == ["Version 1", "Version 3"]
    assert (abs(data["clips"][0]["pictures"][0][0] - 222).max(axis=2) > 30).mean() > 0.1


def test_a_model_with_no_history_says_so(tmp_path):
    with pytest.raises(CharacterGANError, match="no other version yet"):
        run("compare", SAMPLES / "pip.safetensors", "--poses", "a.csv", "-o", tmp_path / "changes.html")
