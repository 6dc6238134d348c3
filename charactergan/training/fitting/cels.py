"""The drawings taken apart, where they were drawn in layers: a picture for each group of parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from charactergan.character.character import ArtLayer
from charactergan.character.layered.plain_layers import cropped, flattened, unlikeness
from charactergan.core.canvas import Canvas, Pixels, reframed, union
from charactergan.core.plane import Floats
from charactergan.model.blocks import Blocks
from charactergan.model.parts import Indices, Parts
from charactergan.training.fitting.examples import Examples, sampled
from charactergan.training.fitting.matching import LOOSE, match_layers

HIDDEN_TRUST = 0.2  # hidden paint is often rough, so what other drawings show outweighs it
RETOUCHED = 8  # in levels of 255
# In character sizes.
OVERHANG = 0.03  # how far an outline on a layer of its own reaches beyond its colour
DEEP = 0.06  # a layer that ends no farther than this under another was cut there


@dataclass(frozen=True, eq=False)
class Cel:
    paint: ArtLayer
    unknown: ArtLayer | None  # its alpha is the doubt: some under other layers, and all where it was cut off


@dataclass(frozen=True, eq=False)
class Cels:
    cels: list[Cel]
    of_part: Indices  # [drawing, part], into `cels`
    heights: Floats  # [part], 0 to 1: how far forward its layers usually are
    canvas: Canvas

    def picture(self, cel: int) -> Pixels:
        paint = self.cels[cel].paint
        return reframed(paint.pixels, paint.box, self.canvas)

    def unknown(self, cel: int) -> Pixels:
        unknown = self.cels[cel].unknown
        return flattened([unknown] if unknown else [], self.canvas)


class CelBlocks:
    """The cels on a grid. Only the blocks that hold something are kept."""

    def __init__(self, cels: Cels, grid: Blocks, device: torch.device) -> None:
        held, kept = [], [torch.zeros(5, 1, grid.side**2, dtype=torch.uint8)]
        for cel in range(len(cels.cels)):
            picture = torch.cat([sampled(cels.picture(cel), grid), sampled(cels.unknown(cel), grid)[3:]])
            blocks = grid.split((picture[None] * 255).round().byte())
            held.append(blocks[3:].amax((0, 2)) > 0)
            kept.append(blocks[:, held[-1]])
        self._blocks = torch.cat(kept, 1).to(device)
        self._places = (torch.cat(held).cumsum(0) * torch.cat(held)).to(device)

    def at(self, cells: Tensor) -> tuple[Tensor, Tensor]:
        """What is wanted [4, cell, sample], and how far that is known [cell, sample]."""
        blocks = self._blocks[:, self._places[cells]] / 255
        return blocks[:4], 1 - blocks[4]


def find_cels(examples: Examples, parts: Parts) -> Cels | None:
    if not (match := match_layers(examples, parts)):
        return None
    canvas = Canvas.of(examples.pictures[0])
    cels: list[Cel] = []
    of_part, heights = np.zeros_like(match.parts), np.zeros((2, len(parts)))
    for drawing, layers in enumerate(examples.art_layers):
        groups = match.parts[drawing]
        if len(set(groups)) == 1:
            of_part[drawing] = len(cels)
            cels.append(Cel(ArtLayer("", canvas, examples.pictures[drawing].copy()), None))
            continue
        grouped = zip(match.layers[drawing], layers, strict=True)
        pieces = _without_loose([*grouped, *_retouching(layers, examples.pictures[drawing])], examples.size)
        keypoint_layers, depths = np.array(examples.poses[drawing].layers)[parts.owner], {}
        for group in np.unique(groups):
            areas = [layer.pixels[..., 3].sum() if owner == group else 0 for owner, layer in pieces]
            depths[group] = np.median(keypoint_layers[groups == group]), int(np.argmax(areas))
            heights[:, groups == group] += np.array([[np.argmax(areas) / len(pieces)], [1]]) * any(areas)
        for group, depth in depths.items():
            behind = {other for other in depths if depths[other] < depth}
            cover = [layer for owner, layer in pieces[depth[1] + 1 :] if owner not in (group, *behind)]
            of_part[drawing, groups == group] = len(cels)
            cels.append(
                _cel(_paint(pieces, group, behind, canvas), flattened(cover, canvas), canvas, examples.size)
            )
    return Cels(cels, of_part, heights[0] / heights[1].clip(min=1), canvas)


def _retouching(layers: Sequence[ArtLayer], picture: Pixels) -> list[tuple[int, ArtLayer]]:
    """What was painted on the drawing itself since it was imported."""
    changed = (unlikeness(layers, picture) > RETOUCHED) & (picture[..., 3] == 255)
    layer = cropped("", picture * changed[..., None], Canvas.of(picture))
    return [(LOOSE, layer)] if layer else []


def _without_loose(layers: list[tuple[int, ArtLayer]], size: float) -> list[tuple[int, ArtLayer]]:
    """Each pixel of a loose layer goes to the group that lies right under it, or else to the nearest."""
    if all(group != LOOSE for group, _ in layers):
        return layers
    box, pieces = union(layer.box for _, layer in layers), []
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(OVERHANG * size / 2) + 3,) * 2)
    for number, (group, layer) in enumerate(layers):
        if group != LOOSE:
            pieces.append((group, layer))
            continue
        owners = np.full((box.height, box.width), LOOSE)
        for owner, other in (*layers[:number:-1], *layers[:number]):
            if owner != LOOSE:
                owners[cv2.dilate(reframed(other.pixels, other.box, box)[..., 3], disc) > 127] = owner
        bare = (owners == LOOSE).astype(np.uint8)
        if not bare.all():
            _, nearest = cv2.distanceTransformWithLabels(bare, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
            owners = owners[bare == 0][nearest[layer.box.slices_in(box)] - 1]
            split = (
                (g, cropped("", layer.pixels * (owners == g)[..., None], layer.box))
                for g in np.unique(owners)
            )
            pieces += [(owner, piece) for owner, piece in split if piece]
    return pieces


def _paint(pieces: list[tuple[int, ArtLayer]], group: int, behind: set[int], canvas: Canvas) -> Pixels:
    """The group's layers. What a group that is posed behind it covers, as a coat does a thigh, is erased."""
    box = union([layer.box for owner, layer in pieces if owner == group] or [canvas])
    paint = flattened([], box)
    for owner, layer in pieces:
        if owner == group:
            paint = flattened([ArtLayer("", box, paint), layer], box)
        elif owner in behind:
            paint[..., 3] = np.rint(
                paint[..., 3] * (1 - reframed(layer.pixels, layer.box, box)[..., 3] / 255)
            )
    return reframed(paint, box, canvas)


def _cel(paint: Pixels, cover: Pixels, canvas: Canvas, size: float) -> Cel:
    """Some artists paint a layer whole, and some only as far as it shows. Its outline tells which."""
    solid, covered = ((each[..., 3] > 127).astype(np.uint8) for each in (paint, cover))
    square = np.ones((3, 3), np.uint8)
    hidden_outline = (
        cv2.bitwise_and(cv2.morphologyEx(solid, cv2.MORPH_GRADIENT, square), cv2.dilate(covered, square)) > 0
    )
    depths = cv2.distanceTransform(covered, cv2.DIST_L2, 3)[hidden_outline]
    is_whole = len(depths) > 0 and np.mean(depths > max(DEEP * size, 3)) > 0.3
    unknown = np.zeros_like(cover)
    unknown[..., 3] = cover[..., 3] * (1 - HIDDEN_TRUST)
    if not is_whole:
        unknown[(cv2.dilate(covered, square) > cv2.erode(solid, square)), 3] = 255
    nothing = ArtLayer("", Canvas(0, 0, 1, 1), np.zeros((1, 1, 4), np.uint8))
    return Cel(cropped("", paint, canvas) or nothing, cropped("", unknown, canvas))
