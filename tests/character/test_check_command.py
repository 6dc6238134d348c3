import subprocess
import sys
from pathlib import Path

import numpy as np

from charactergan.character.layout import picture_names
from charactergan.character.pictures import read_picture, write_png

WITHOUT_SLOW_LIBRARIES = """
import sys
sys.modules.update(torch=None, scipy=None, psd_tools=None)
from charactergan.commands.app import main
main()
"""


def run(folder, *arguments):
    command = [sys.executable, "-c", WITHOUT_SLOW_LIBRARIES, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_an_imported_folder_passes_and_its_contact_sheet_is_no_drawing(pip):
    assert run(pip.parent, "import", "pip", "-o", "new").stdout.split() == picture_names(pip)
    for _ in range(2):
        result = run(pip.parent / "new", "check", ".")
        assert (result.returncode, result.stderr) == (0, "")
    assert read_picture(pip.parent / "new" / "new.labels.png")[..., :3].std() > 20


def test_the_sample_and_its_attachments_pass_with_no_warning(tmp_path):
    result = run(tmp_path, "check", Path(__file__).parents[2] / "samples/pip")
    assert (result.returncode, result.stderr) == (0, "")


def test_every_problem_is_listed_at_once_with_its_place(pip):
    rows = (pip / "keypoints.csv").read_text().splitlines()
    rows[1] = rows[1].replace(",", ",x", 1)
    rows[24] = "Antenna" + rows[24][rows[24].index(",") :]
    (pip / "keypoints.csv").write_text("\n".join(rows))
    (pip / "keypoints_layers.csv").write_text("Head,front\n")
    last = picture_names(pip)[-1]
    write_png(pip / last, np.zeros((128, 128, 4), np.uint8))
    result = run(pip.parent, "check", "pip", "-o", "sheet.png")
    assert result.returncode == 1
    for problem in (
        "keypoints.csv, line 2: x",
        "line 25: the skeleton has no",
        "layers.csv, line 1",
        f"{last}: the drawing is blank",
        "Not placed",
    ):
        assert problem in result.stderr
    assert (pip.parent / "sheet.png").exists()


def test_a_file_that_has_the_contact_sheets_name_is_not_overwritten(pip):
    (pip.parent / "pip.labels.png").write_text("mine")
    assert "is in the way" in run(pip.parent, "check", "pip").stderr
    assert (pip.parent / "pip.labels.png").read_text() == "mine"
