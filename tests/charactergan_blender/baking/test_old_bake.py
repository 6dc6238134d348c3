"""Release 0.2.0 wrote `release_0_2`, with the model of format 2. Never replace it.

Pip smiles, holds a sword and lifts a hand whose layer is keyed. Frame 2 of 4 is painted over.
"""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest

STORED = Path(__file__).with_name("release_0_2")


@pytest.fixture
def old(small):
    shutil.copytree(STORED, small.folder, dirs_exist_ok=True)
    bpy.ops.wm.open_mainfile(filepath=str(small.folder / "shot.blend"))
    return small


def frames_in(folder):
    return sorted((folder / "shot_frames/pip").glob("pip_????.png"))


def kept(pip):
    """The frames whose files are as release 0.2 left them."""
    pairs = zip(frames_in(STORED), frames_in(pip.folder), strict=False)
    return [frame for frame, (a, b) in enumerate(pairs, 1) if a.read_bytes() == b.read_bytes()]


def mark_frames(pip):
    """A red pixel under the same stamp shows where an old frame is used, however alike the renderers draw."""
    from server_bridge.stamps import read_stamp, stamped

    for path in frames_in(pip.folder):
        if stamp := read_stamp(path):
            image = bpy.data.images.load(str(path))
            pixels = np.array(image.pixels[:]).reshape(-1, image.size[0], 4)
            pixels[-8:, :8] = (1, 0, 0, 1)
            image.pixels = pixels.ravel()
            image.save()
            bpy.data.images.remove(image)
            path.write_bytes(stamped(path.read_bytes(), stamp))


def having(colour, pictures):
    return [n for n, picture in enumerate(pictures, 1) if (picture == colour).all(axis=2).any()]


RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)


def test_it_stays_good_for_bakes_sheets_renders_and_farms(old):
    assert old.stale_frame() is None
    assert not old.settings.bake.stamps  # a long collection slows every edit down
    old.bake(directory="")
    assert kept(old) == [1, 2, 3, 4]
    mark_frames(old)
    assert having(RED, old.exported()) == having(RED, old.render(animation=True)) == [1, 3, 4]
    assert having(GREEN, old.exported()) == [2]
    bpy.ops.wm.open_mainfile(filepath=str(old.save("shot.blend")))
    assert old.settings.bake.fresh


def test_once_one_frame_must_be_drawn_no_old_one_is_shown_beside_it(old):
    mark_frames(old)
    bpy.context.scene.frame_end = 5
    assert having(RED, old.render(animation=True)) == []
    assert (having(RED, sheet := old.exported()), having(GREEN, sheet)) == ([], [2])
    assert (old.stale_frame(), old.view.baked) == (5, False)

    bpy.ops.wm.open_mainfile(filepath=str(old.save("shot.blend")))
    bpy.context.scene.frame_end = 3  # as a farm does for one machine
    assert having(RED, old.render(animation=True)) == []


def test_the_next_bake_draws_every_unpainted_frame_again_also_in_pieces(old):
    from charactergan.rendering.frame import RENDERER
    from server_bridge.stamps import read_stamp

    bpy.context.scene.frame_end = 5
    blend = old.save("shot.blend")
    old.bake(directory="", start=4, end=5)
    assert old.stale_frame() is not None
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    old.bake(directory="", start=1, end=3)
    stamps = [read_stamp(path) for path in frames_in(old.folder)]
    assert [stamp and stamp.renderer for stamp in stamps] == [RENDERER, None, RENDERER, RENDERER, RENDERER]
    assert (old.stale_frame(), having(GREEN, old.exported())) == (None, [2])


@pytest.mark.parametrize("directory", ["", "chosen"])
def test_save_as_under_the_same_name_leaves_its_frames(old, directory):
    if directory:
        folder = (old.folder / "shot_frames").rename(old.folder / "renders")
        old.settings.bake.image.filepath = "//renders/pip/pip_0001.png"
    old.save("again/shot.blend")
    bpy.context.scene.frame_end = 5
    files = old.bake(directory=directory and str(folder / "pip"))
    assert files[1].name == ("shot_pip_0001.png" if directory else "pip_0001.png")
    assert having(GREEN, old.exported()) == [2]
    if directory:
        folder.rename(old.folder / "shot_frames")
    assert kept(old) == [1, 2, 3, 4]
