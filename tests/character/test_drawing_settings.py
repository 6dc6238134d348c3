import shutil
from pathlib import Path

import pytest

from charactergan.character.folder import inspect_character, read_character
from charactergan.character.labels import read_labels, save_labels
from charactergan.character.problems import Problems
from charactergan.errors import CharacterGANError

SAMPLE = Path(__file__).parents[2] / "samples/pip"
OTHERS = [f"{number:02}.png" for number in range(3, 15)]


@pytest.fixture
def pip(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "pip")


def warnings(folder):
    inspect_character(folder, problems := Problems(), OTHERS)
    return " ".join(problems.warnings)


@pytest.mark.parametrize(
    "text",
    [
        "02.png,rest\n",
        "\ufeffSetting;Drawing\r\n\r\n REST ;02\r\n",
        "Pip\ndrawing,setting,keypoint\n02.PNG,rest,\n",
    ],
)
def test_the_rest_drawing_is_read_however_the_file_was_saved(pip, text):
    (pip / "drawing_settings.csv").write_bytes(text.encode())
    assert read_character(pip, OTHERS).rest == "02.png"


@pytest.mark.parametrize("text", ["01.png,rest\n02.png,rest\n", "01.png,rest\n02.png,checked\n"])
def test_a_mistake_is_named_with_its_line(pip, text):
    (pip / "drawing_settings.csv").write_text(text)
    with pytest.raises(CharacterGANError, match=r"drawing_settings\.csv, line 2"):
        read_character(pip, OTHERS)


def test_a_rest_drawing_that_is_not_there_is_pointed_out(pip):
    (pip / "drawing_settings.csv").write_text("stand.png,rest\n")
    assert "stand.png" in warnings(pip)


def test_checked_keypoints_are_not_warned_of(pip):
    labels = read_labels(pip)
    foot, toe = (labels.skeleton.index_of(name) for name in ("Left-Foot", "Left-Toe"))
    labels.poses["01.png"].points[toe] = labels.poses["01.png"].points[foot]
    save_labels(pip, labels)
    for checked, warned in ((["Left-Toe"], True), (["Left-Toe", "left-foot"], False)):
        (pip / "drawing_settings.csv").write_text("".join(f"01.png,checked,{name}\n" for name in checked))
        assert ("no length" in warnings(pip)) == warned
