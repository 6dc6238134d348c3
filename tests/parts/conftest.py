import shutil

import pytest

from charactergan.character.folder import read_character
from charactergan.training.loop import train
from tests.parts.painting import write_folder
from tests.puppet.figures import REST, doll


@pytest.fixture(scope="session")
def trained_doll(tmp_path_factory):
    folder = write_folder(tmp_path_factory.mktemp("doll"), doll(REST))
    train(read_character(folder), folder / "doll.safetensors")
    return folder


@pytest.fixture
def model(trained_doll, tmp_path):
    """Of one drawing, in its character folder."""
    return shutil.copytree(trained_doll, tmp_path / "doll") / "doll.safetensors"
