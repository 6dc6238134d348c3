"""From a picture to a prop or a drawn frame."""

from dataclasses import replace

import numpy as np

from charactergan.character.attachments.table import Entry
from charactergan.character.cutting.cutout import cut_out
from charactergan.core.alpha import trimmed
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.model.attachments import NONE, Rigid
from charactergan.rendering.placing import bearing
from charactergan.rendering.renderer import Renderer

HANDLE = 0.88  # how far down a prop is held, if nobody says


def rigid_of(entry: Entry, picture: Pixels, keypoint: int | None) -> Rigid:
    cut = cut_out([picture], pages=entry.kind != "prop")[0]  # a prop may be a card with a picture on it
    pixels = cut if cut[..., 3].any() else picture  # of one colour all over, which is then no backdrop
    if not pixels[..., 3].any():
        raise CharacterGANError(f"{entry.path} is blank.")
    pixels, box = trimmed(pixels, Canvas.of(pixels))
    if entry.kind == "prop" and entry.grip is None:
        row = int(HANDLE * box.height)
        grip = complex(np.average(np.arange(box.width), weights=pixels[row:, :, 3].sum(0)) + 0.5, row)
    else:
        grip = (entry.grip or 0) - complex(box.left, box.top)
    keypoint, layer = (NONE if number is None else number for number in (keypoint, entry.layer))
    return Rigid(pixels * (pixels[..., 3:] > 0), keypoint, grip, layer, entry.turn)


def held_as_drawn(
    renderer: Renderer, entry: Entry, picture: Pixels, keypoint: int | None, pose: Pose
) -> Rigid:
    """A prop that was painted on a layer over the drawing of `pose`."""
    assert keypoint is not None
    _, points, flipped = renderer.upright(pose)
    turn = entry.turn - np.angle(bearing(renderer.info.skeleton, points, keypoint), deg=True)
    grip = points[keypoint] + flipped * picture.shape[1]
    upright = picture[:, ::-1].copy() if flipped else picture
    return rigid_of(replace(entry, grip=grip, turn=float(turn)), upright, keypoint)
