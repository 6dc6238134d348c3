import numpy as np
import pytest

from charactergan.character.importing import import_drawings
from charactergan.character.layered.plain_layers import flattened
from charactergan.character.layered.stored import stored_layers
from charactergan.character.pictures import read_picture
from charactergan.core.canvas import Canvas
from samples.layered import draw_layers, psd_of
from samples.poses import drawn_poses

SIDE = 96


@pytest.fixture(scope="session")
def poses():
    return dict(zip(("stand", "stride", "wave"), drawn_poses(3, SIDE).values(), strict=True))


@pytest.fixture(scope="session")
def layers(poses):
    return {name: draw_layers(pose, SIDE) for name, pose in poses.items()}


@pytest.fixture(scope="session")
def flats(layers):
    return {name: flattened(each, Canvas(0, 0, SIDE, SIDE)) for name, each in layers.items()}


@pytest.fixture
def psd(layers):
    return psd_of(layers, SIDE)


class Importer:
    def __init__(self, root):
        self.source, self.folder, self.notes = root / "hero.psd", root / "hero", []

    def __call__(self, source, **options):
        """Takes a path, or a PSD to save first."""
        if hasattr(source, "save"):
            source.save(self.source)
            source = self.source
        self.notes.clear()
        return import_drawings([source], self.folder, note=self.notes.append, **options)

    def picture(self, name):
        return read_picture(self.folder / name)

    def layers(self, name):
        return {
            each.name: each for each in stored_layers(self.folder / name, self.picture(name), pytest.fail)
        }

    def difference(self, name, pixels):
        """The greatest, in what is seen."""
        seen = [np.dstack([p[..., :3] * (p[..., 3:] / 255), p[..., 3]]) for p in (self.picture(name), pixels)]
        return np.abs(seen[0] - seen[1]).max()


@pytest.fixture
def take(tmp_path):
    return Importer(tmp_path)
