from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def sample():
    """The renderer of the sample's own model."""
    from charactergan.rendering.renderer import Renderer  # Blender's Python reads this file too

    return Renderer.load(Path(__file__).parents[1] / "samples" / "pip.safetensors")
