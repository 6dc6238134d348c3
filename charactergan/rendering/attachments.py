"""Patches and props, put into a finished frame.

They come last, so the generator, the correction, refinement and the palette cannot alter them. Where one is
seen, the frame is composed again from the puppet's parts with it between them; the rest stays as it is.
"""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from charactergan.core.alpha import Premultiplied, over, premultiplied, straight
from charactergan.core.canvas import Canvas, Pixels, reframed, union
from charactergan.core.palette import in_palette
from charactergan.core.pose import nearest_layers
from charactergan.model.attachments import Patch
from charactergan.model.model import Model
from charactergan.rendering.placing import Placed, place_all, replaced_with
from charactergan.rendering.slices import Slices

OPAQUE = 0.97


def box_with_attachments(box: Canvas, slices: Slices) -> Canvas:
    return union([box, *(each.box for each in place_all(slices))])


def with_attachments_shown(
    pixels: Pixels, covered: Canvas, slices: Slices, layer: int | None = None
) -> tuple[Pixels, Canvas]:
    """With a `layer`, for that pass alone."""
    model, step = slices.painter.model, slices.step or 1
    placed = [each for each in place_all(slices) if _in_pass(model, each.layer, layer)]
    whole = union([covered, *(each.box.in_samples(step) for each in placed)])
    pixels = reframed(pixels, covered, whole)
    for box, group in _apart(placed, step):
        window = pixels[box.slices_in(whole)]
        plain = premultiplied(window)
        cut = (
            _cut(slices, group, box, layer)
            if model.puppet
            else [(float(np.median(slices.depths)), plain.copy())]
        )
        picture, seen = _composed(model, cut, group, box, step)
        shown = seen[..., 0] > 0
        window[shown] = straight((plain + (picture - plain) * seen)[shown][None])[0] if shown.any() else 0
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


def _cut(
    slices: Slices, placed: Sequence[Placed], box: Canvas, layer: int | None
) -> list[tuple[float, Premultiplied]]:
    """The puppet and its depths, cut between layers, at each prop, and on both sides of each patch's part."""
    model, depths = slices.painter.model, slices.depths.copy()
    cuts = list(slices.layers * len(depths) - 0.5)
    for each in placed:
        if isinstance(each.attachment, Patch):
            own = replaced_with(slices, each.attachment.segment)
            depths[own] = each.depth
            cuts += [each.depth - 0.5, each.depth + 0.5]
        else:
            cuts.append(each.depth)
    _, firsts, numbers = np.unique(np.searchsorted(sorted(cuts), depths), True, True)
    pictures = [
        (depths[first], slices.picture(numbers == number, box))
        for number, first in enumerate(firsts)
        if _in_pass(model, slices.layers[first], layer)
    ]
    if len(model.palette):
        return [(depth, premultiplied(in_palette(straight(each), model.palette))) for depth, each in pictures]
    return pictures


def _composed(
    model: Model,
    slices: Sequence[tuple[float, Premultiplied]],
    placed: Sequence[Placed],
    box: Canvas,
    step: int,
) -> tuple[Premultiplied, Premultiplied]:
    """The slices with everything in its place, and [height, width, 1] how much of that to take."""
    hard, patches, nothing = len(model.palette) > 0, [], np.zeros((box.height, box.width, 1), np.float32)
    stack = [(depth, paint, nothing) for depth, paint in slices]
    for each in placed:
        paint, masks = each.sampled(box, step, hard)
        if isinstance(each.attachment, Patch):
            patches.append((np.argmin([abs(depth - each.depth) for depth, _ in slices]), paint, masks))
        else:
            stack.append((each.depth, paint, masks))
    # What was repainted goes on last, so that the margin of a mouth cannot cover a blink.
    for channel in range(min(len(patches), 2)):
        for index, paint, masks in patches:
            (depth, part, replaced), mask = stack[index], masks[..., channel, None]
            stack[index] = depth, part + (paint - part) * mask, np.maximum(replaced, mask)

    picture, seen = np.zeros((box.height, box.width, 4), np.float32), nothing
    for _, paint, mask in sorted(stack, key=lambda item: item[0]):
        if mask is not nothing or paint.any():
            picture = over(paint, picture)
            seen = np.maximum(seen * (paint[..., 3:] < OPAQUE), mask)
    return picture, seen
