import pytest

from charactergan.motion.transfer.model import load_model
from tests.motion.transfer.mannequin import LANKY, STOCKY, Mannequin


@pytest.fixture(scope="session")
def model():
    return load_model()


@pytest.fixture(scope="session")
def lanky():
    return Mannequin(**LANKY)


@pytest.fixture(scope="session")
def stocky():
    return Mannequin(**STOCKY)
