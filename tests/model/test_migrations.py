"""Models that earlier releases wrote, against the frames that those drew. Never replace these files.

Format 1 is from 5 drawings of the sample at 64 px. Format 2 is the same with the sample's attachments.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest

from charactergan.attaching.removing import remove_attachment
from charactergan.character.pictures import read_picture
from charactergan.character.poses_file import read_poses
from charactergan.model.info import FORMAT_VERSION, read_format
from charactergan.model.versions import versions_of
from charactergan.rendering.renderer import Renderer
from charactergan.training.metrics import blemish
from samples.attachments import write_attachments
from samples.draw_pip import drawn_poses, write_character
from tests.engine import decibels, picture

HERE = Path(__file__).parent


def beside_golden(name):
    renderer = Renderer.load(HERE / f"{name}.safetensors")
    poses = read_poses(HERE / "golden" / f"{name}.csv", renderer.info.skeleton)
    golden = np.hsplit(read_picture(HERE / "golden" / f"{name}.png"), len(poses))
    return {
        key: (picture(renderer, pose), true) for (key, pose), true in zip(poses.items(), golden, strict=True)
    }


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_an_old_model_draws_what_it_drew_and_its_file_stays(name):
    before = (HERE / f"{name}.safetensors").read_bytes()
    pairs = beside_golden(name)
    drawn = [decibels(*pair) for key, pair in pairs.items() if key.startswith("drawn")]
    clips = [blemish(*pair) for key, pair in pairs.items() if not key.startswith("drawn")]

    assert len(drawn) == 5
    assert min(drawn) > 35
    assert max(clips) < 0.5
    assert (HERE / f"{name}.safetensors").read_bytes() == before


def test_an_old_model_with_no_puppet_keeps_its_generator():
    assert min(decibels(*pair) for pair in beside_golden("format-2-without-guide").values()) > 35


def test_changing_an_old_models_attachments_keeps_the_old_file_and_the_frames(tmp_path):
    path = Path(shutil.copy(HERE / "format-2.safetensors", tmp_path / "pip.safetensors"))
    folder = write_character(tmp_path / "pip", drawn_poses(14, 64), 64)
    write_attachments(folder, 64)
    pose = (old := Renderer.load(path)).info.rest.switched("Eyes", "blink")
    remove_attachment(path, folder, "Weapon", "sword")
    assert [read_format(each) for each in versions_of(path).values()] == [2, FORMAT_VERSION]
    assert np.array_equal(picture(Renderer.load(path), pose), picture(old, pose))
