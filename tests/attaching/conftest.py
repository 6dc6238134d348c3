import shutil

import pytest

from charactergan.character.folder import read_character
from charactergan.training.loop import train
from samples.draw_pip import drawn_poses, write_character


@pytest.fixture(scope="session")
def drawings(tmp_path_factory):
    return write_character(tmp_path_factory.mktemp("drawings"), drawn_poses(5, 64), 64)


@pytest.fixture
def folder(drawings, tmp_path):
    return shutil.copytree(drawings, tmp_path / "Pïp")


@pytest.fixture(scope="session")
def trained_once(drawings, tmp_path_factory):
    train(read_character(drawings), path := tmp_path_factory.mktemp("model") / "m.safetensors")
    return path


@pytest.fixture
def model(trained_once, tmp_path):
    return shutil.copy(trained_once, tmp_path / "m.safetensors")
