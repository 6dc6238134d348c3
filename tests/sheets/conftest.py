import numpy as np
import pytest

from tests.sheets.playback import blob, save_clip


@pytest.fixture
def make_clip(tmp_path):
    """`make_clip(name, frames)` saves these pictures, or that many random ones."""
    rng = np.random.default_rng(0)

    def make(name, frames, size=(30, 24), opaque=False, **options):
        if isinstance(frames, int):
            frames = [blob(rng, size, opaque) for _ in range(frames)]
        return save_clip(tmp_path / "frames" / str(rng.integers(1 << 60)), name, frames, **options)

    return make
