"""Patches and props, put into a finished frame.

They come last, so the generator, the correction, refinement and the palette cannot alter them. Where one is
seen, the frame is composed again from the guide's parts with it between them; the rest stays as it is.
"""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from charactergan.core.canvas import Canvas, Pixels, reframed, union
from charactergan.core.plane import Complex
from charactergan.model.attachments import Patch
from charactergan.model.guide import Posed
from charactergan.model.looks import nearest_layers
from charactergan.model.model import Model
from charactergan.model.parts import Indices
from charactergan.rendering.painter import Painter
from charactergan.rendering.palette import in_palette
from charactergan.rendering.placing import Placed, place_all
from charactergan.rendering.slices import Ink, as_ink, as_straight, owned_like, posed_parts, sliced

OPAQUE = 0.97


def dressed_box(painter: Painter, points: Complex, box: Canvas) -> Canvas:
    placed = place_all(painter, points, *posed_parts(painter, points))
    return union([box, *(each.box for each in placed)])


def dressed(
    pixels: Pixels,
    covered: Canvas,
    painter: Painter,
    points: Complex,
    layer: int | None = None,
    step: int = 0,
) -> tuple[Pixels, Canvas]:
    """With a `layer`, for that pass alone. With a `step`, for a draft."""
    model = painter.model
    posed, depths = posed_parts(painter, points)
    placed = [
        each for each in place_all(painter, points, posed, depths) if _in_pass(model, each.layer, layer)
    ]
    whole = union([covered, *(each.box.in_samples(step or 1) for each in placed)])
    pixels = reframed(pixels, covered, whole)
    for box, group in _apart(placed, step or 1):
        window = pixels[box.slices_in(whole)]
        plain = as_ink(window)
        if model.guide:
            slices = _slices(model, posed, depths, group, box, step, layer)
        else:
            slices = [(float(np.median(depths)), plain.copy())]
        picture, seen = _composed(model, slices, group, box, step or 1)
        shown = seen[..., 0] > 0
        window[shown] = as_straight((plain + (picture - plain) * seen)[shown][None])[0] if shown.any() else 0
    return pixels, whole


def _in_pass(model: Model, layer: int, only: int | None) -> bool:
    return only in (None, model.info.layers[nearest_layers(model.info.layers, np.array(layer))])


def _apart(placed: Sequence[Placed], step: int) -> list[tuple[Canvas, list[Placed]]]:
    """Groups whose boxes do not overlap, so that the space between a mouth and a hand costs nothing."""
    groups: list[tuple[Canvas, list[Placed]]] = []
    for each in placed:
        box, group = each.box.in_samples(step), [each]
        while met := [other for other in groups if min(astuple(box.overlap(other[0]))[2:])]:
            groups.remove(met[0])
            box, group = union([box, met[0][0]]), met[0][1] + group
        groups.append((box, group))
    return groups


def _slices(
    model: Model,
    posed: Posed,
    depths: Indices,
    placed: Sequence[Placed],
    box: Canvas,
    step: int,
    layer: int | None,
) -> list[tuple[float, Ink]]:
    """The guide and its depths, cut between layers, at each prop, and on both sides of each patch's parts."""
    assert model.guide
    depths, cuts = depths.copy(), list(posed.layers * len(depths) - 0.5)
    for each in placed:
        if isinstance(each.attachment, Patch):
            depths[owned_like(model, each.attachment.part)] = each.depth
            cuts += [each.depth - 0.5, each.depth + 0.5]
        else:
            cuts.append(each.depth)
    _, firsts, slices = np.unique(np.searchsorted(sorted(cuts), depths), True, True)
    pictures = sliced(model.guide, posed, slices, box, step or 1, detailed=not step)
    return [
        (depths[part], as_ink(in_palette(as_straight(ink), model.palette)) if len(model.palette) else ink)
        for part, ink in zip(firsts, pictures, strict=True)
        if _in_pass(model, posed.layers[part], layer)
    ]


def _composed(
    model: Model, slices: Sequence[tuple[float, Ink]], placed: Sequence[Placed], box: Canvas, step: int
) -> tuple[Ink, Ink]:
    """The slices with everything in its place, and [height, width, 1] how much of that to take."""
    hard, patches, nothing = len(model.palette) > 0, [], np.zeros((box.height, box.width, 1), np.float32)
    stack = [(depth, ink, nothing) for depth, ink in slices]
    for each in placed:
        ink, masks = each.sampled(box, step, hard)
        if isinstance(each.attachment, Patch):
            patches.append((np.argmin([abs(depth - each.depth) for depth, _ in slices]), ink, masks))
        else:
            stack.append((each.depth, ink, masks))
    # What was repainted goes on last, so that the margin of a mouth cannot cover a blink.
    for channel in range(min(len(patches), 2)):
        for index, ink, masks in patches:
            (depth, part, replaced), mask = stack[index], masks[..., channel, None]
            stack[index] = depth, part + (ink - part) * mask, np.maximum(replaced, mask)

    picture, seen = np.zeros((box.height, box.width, 4), np.float32), nothing
    for _, ink, mask in sorted(stack, key=lambda item: item[0]):
        if mask is not nothing or ink.any():
            picture = ink + picture * (1 - ink[..., 3:])
            seen = np.maximum(seen * (ink[..., 3:] < OPAQUE), mask)
    return picture, seen
