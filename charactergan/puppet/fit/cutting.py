"""One drawing taken apart into its parts' pictures, given whose each pixel is."""

from dataclasses import replace

import cv2
import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import distance_to, near, spread
from charactergan.core.plane import Flags, Floats, Indices
from charactergan.puppet.fit.capsules import DISCS_PER_BONE, marked, read_at
from charactergan.puppet.fit.completion import Completer, Cutting
from charactergan.puppet.fit.graph_cut import paint_pieces
from charactergan.puppet.fit.ownership import HINT_RADIUS, NOBODY, Hints

CLOTH_REACH = 0.2  # in character sizes
CAP_SHARE = 0.9  # of the capsule's radius, since a scrap of the trunk on a limb shows more than a notch


def cut_apart(
    completer: Completer, pixels: Pixels, owners: Indices, depths: Floats, hints: Hints
) -> list[Cutting]:
    """`depths` [part] are higher in front."""
    solid, box, cuttings = pixels[..., 3] > 127, Canvas.of(pixels), []
    for index, part in enumerate(completer.anatomy.parts):
        own = owners == index
        front = np.append(depths > depths[index], False)[owners]
        if part.kind == "limb" and depths[index] > depths[part.parent]:
            told = near(
                marked(hints.spots[hints.parts == part.parent], own.shape),
                2 * HINT_RADIUS * completer.anatomy.size,
            )
            own |= _root(completer, index, own) & (owners == part.parent) & ~told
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


def _root(completer: Completer, index: int, own: Flags) -> Flags:
    """A near limb that flows into the body shares the paint up to its joint, and a round end there."""
    capsule, bind = completer.capsules[index], completer.anatomy.bind
    radii = capsule.radii[:DISCS_PER_BONE] * CAP_SHARE
    room = read_at(distance_to(~own), capsule.centres(bind)[:DISCS_PER_BONE])
    lacking = int(np.append(room > radii / 2, True).argmax())
    if not lacking:
        return np.zeros_like(own)
    discs = slice(min(lacking + 1, DISCS_PER_BONE))
    return replace(capsule, places=capsule.places[discs], radii=radii[discs]).mask(bind, Canvas.of(own))
