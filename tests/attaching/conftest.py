import shutil
from pathlib import Path

import pytest

from samples.draw_pip import drawn_poses, write_character


@pytest.fixture(scope="session")
def drawings(tmp_path_factory):
    return write_character(tmp_path_factory.mktemp("drawings"), drawn_poses(5, 64), 64)


@pytest.fixture
def folder(drawings, tmp_path):
    """The drawings that the model of format 1 was trained on."""
    return shutil.copytree(drawings, tmp_path / "Pïp")


@pytest.fixture
def model(tmp_path):
    return Path(
        shutil.copy(Path(__file__).parents[1] / "model/format-1.safetensors", tmp_path / "m.safetensors")
    )
