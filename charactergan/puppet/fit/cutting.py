"""One drawing taken apart into its parts' pictures, given whose each pixel is."""

import cv2
import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import near, spread
from charactergan.core.plane import Flags, Floats, Indices
from charactergan.puppet.fit.completion import Completer, Cutting
from charactergan.puppet.fit.graph_cut import paint_pieces
from charactergan.puppet.fit.ownership import NOBODY

CLOTH_REACH = 0.2  # in character sizes


def cut_apart(completer: Completer, pixels: Pixels, owners: Indices, depths: Floats) -> list[Cutting]:
    """`depths` [part] are higher in front."""
    solid, box, cuttings = pixels[..., 3] > 127, Canvas.of(pixels), []
    for index, part in enumerate(completer.anatomy.parts):
        own = owners == index
        front = np.append(depths > depths[index], False)[owners]
        picture = pixels * own[..., None]
        if not completer.crisp:
            behind = ~own & ~front & (owners != NOBODY)
            # Pixels on a border are a blend of both sides.
            pure = own & (completer.line_art.width > 0 or ~near(behind, 1))
            cover = cv2.GaussianBlur(spread(~behind, own | behind).astype(np.float32), (0, 0), 0.6)
            alpha = pixels[..., 3] * cover * near(own, 1.5) * ~front
            picture = np.dstack([spread(pixels[..., :3], pure if pure.any() else own), alpha.round()])
            front |= near(front, 1) & own
        if part.kind == "limb" and part.twin is None:
            paint = ~completer.line_art.lines(pixels)
            body = front & paint & (owners == part.parent)
            shared = _flowing_on(pixels, own & paint, body, CLOTH_REACH * completer.anatomy.size)
            picture, front = np.where(shared[..., None], pixels, picture), front & ~shared
        cuttings.append(Cutting(ArtLayer(part.name, box, picture.astype(np.uint8)), front & solid))
    return cuttings


def _flowing_on(pixels: Pixels, own: Flags, front: Flags, reach: float) -> Flags:
    """Paint of a cape or a tail that was cut for the body. Both keep it, so that the cloth cannot split."""
    pieces = paint_pieces(pixels[..., :3] / 255, (own | front) & near(own, reach) & (pixels[..., 3] == 255))
    return front & np.isin(pieces, pieces[own])
