import shutil

import pytest

from samples.draw_pip import drawn_poses, write_character


@pytest.fixture(scope="session")
def small_pip(tmp_path_factory):
    return write_character(tmp_path_factory.mktemp("pip"), drawn_poses(6, 128), 128)


@pytest.fixture
def pip(small_pip, tmp_path):
    """A character folder that the test may change."""
    return shutil.copytree(small_pip, tmp_path / "pip")
