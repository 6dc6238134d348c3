import pytest

from charactergan.character.character import Hint
from charactergan.character.folder import inspect_character, read_character
from charactergan.character.problems import Problems
from charactergan.errors import CharacterGANError
from samples.draw_pip import drawn_poses, write_character


@pytest.fixture
def folder(tmp_path):
    return write_character(tmp_path / "pip", drawn_poses(1, 64), 64)


@pytest.mark.parametrize(
    "text",
    [
        "Head,32,22,01.png\nHat,33.5,20,01.png\n",
        "\ufefflabel;x;y;file\r\nHead;32;22;01.PNG\r\n\r\nHat;33,5;20;01\r\nHead;1;1;01.png\r\nHead;-9;22;01.png\r\n",
        "Head,32,22,01.png,64,64\nHat,33.5,20,01.png,64,64\n",
    ],
)
def test_spots_are_read_as_people_save_them_and_those_off_the_figure_say_nothing(folder, text):
    (folder / "Parts.csv").write_bytes(text.encode())
    problems = Problems()
    (drawing,) = inspect_character(folder, problems).drawings
    assert drawing.hints == (Hint("Head", 32 + 22j), Hint("Hat", 33.5 + 20j))
    assert problems == Problems()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Rigth-Elbow,30,40,01.png", "If it is not Right-Elbow"),
        ("Head,,,01.png", "both x and y"),
        ("Head,a,4,01.png", '"a"'),
    ],
)
def test_a_faulty_row_is_named_with_its_line(folder, row, cause):
    (folder / "parts.csv").write_text(f"Head,32,22,01.png\n{row}\n")
    with pytest.raises(CharacterGANError, match=rf"parts\.csv, line 2: .*{cause}"):
        read_character(folder)


def test_spots_of_a_picture_that_is_gone_are_pointed_out(folder):
    (folder / "parts.csv").write_text("Head,32,22,gone.png\n")
    problems = Problems()
    inspect_character(folder, problems)
    assert not problems.errors
    assert 'line 1: there is no picture "gone.png"' in problems.warnings[0]
