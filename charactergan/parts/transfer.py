"""A model with new paint: on every picture of a part, on its patches, and in the drawings that refine it."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from charactergan.character.pictures import encode_png
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.names import folded
from charactergan.core.palette import in_palette
from charactergan.core.plane import Complex, Flags, as_pairs
from charactergan.model.attachments import Patch, anchors_over
from charactergan.model.model import Model
from charactergan.parts.paint import Change, Paint
from charactergan.parts.pictures import Parts
from charactergan.puppet.editing import repainted
from charactergan.puppet.surface import Surface
from charactergan.puppet.tiles import centres, mapped
from charactergan.rendering.pieces import count_pieces, drawings_of

# A distance of one character size counts as so many levels of colour. In a palette, the colour decides.
DISTANCE, PALETTE_DISTANCE = 400, 2
LARGEST_PALETTE = 256


def with_paint(model: Model, paint: Paint) -> Model:
    """Its patches stay as they are."""
    tiles, (points, changes) = Parts(model).tiles, _matched(model, paint)
    if not changes:
        return model
    posed, wanted = tiles.posed(points), {}
    for tile, part in enumerate(tiles.parts.tolist()):
        if (change := changes.get(part)) and paint.whole:
            own, spots = tiles.triangles(tile), centres(change.box)[_added(change, tile in tiles.main)]
            wanted[int(tiles.meshes[tile])] = mapped(spots, posed[own], tiles.corners[own])
    tiles = tiles.grown(wanted)

    posed, atlas = tiles.posed(points), tiles.puppet.atlas.copy()
    changed, colours = np.zeros(atlas.shape[:2], bool), [model.palette]
    for tile, part in enumerate(tiles.parts.tolist()):
        if change := changes.get(part):
            own, old = tiles.triangles(tile), tiles.cut(atlas, tile)
            spots = mapped(centres(tiles.box(tile)), tiles.corners[own], posed[own])
            new, mask = _painted(model, old, spots, change, paint.whole, tile in tiles.main)
            colours.append(new[mask & (new[..., 3] > 127), :3])
            tiles.paste(atlas, tile, new)
            changed[tiles.puppet.window(tile)] = mask.repeat(tiles.scale, 0).repeat(tiles.scale, 1)
    palette = np.unique(np.vstack(colours), axis=0) if len(model.palette) else model.palette
    parts = Parts(replace(model, puppet=tiles.puppet))
    drawings = ((parts.posed(number), picture) for number, picture in enumerate(drawings_of(model)))
    puppet, pictures = repainted(tiles.puppet, atlas, changed, drawings)
    # Or the connectivity correction would take a new halo for a stray piece, and remove it.
    pieces = max(model.info.pieces, *(count_pieces(picture, model.size) for picture in pictures))
    return replace(
        model,
        info=replace(model.info, pieces=pieces),
        puppet=puppet,
        palette=palette if len(palette) <= LARGEST_PALETTE else palette[:0],
        pictures=tuple(map(encode_png, pictures)),
    )


def with_patches_painted(model: Model, paint: Paint) -> Model:
    """A patch holds some of its part around the mouth or the hand, which would keep its old colour."""
    tiles, (points, changes), attachments = (
        Parts(model).tiles,
        _matched(model, paint),
        dict(model.attachments),
    )
    posed, rest = tiles.posed(points), tiles.puppet.skin.rest[tiles.puppet.looks.triangles]
    for key, patch in model.attachments.items():
        if isinstance(patch, Patch) and (part := int(model.segments.part[patch.segment])) in changes:
            own, surface = (
                tiles.triangles(tiles.main[part]),
                Surface(anchors_over(patch.pixels), patch.anchors, model.size),
            )
            on_part = surface.to_canvas(centres(Canvas.of(patch.pixels)).ravel())
            spots = mapped(on_part, rest[own], posed[own]).reshape(patch.pixels.shape[:2])
            pixels, _ = _recoloured(model, patch.pixels, spots, changes[part], patch.pixels[..., 3] > 0)
            attachments[key] = replace(patch, pixels=pixels)
    return replace(model, attachments=attachments)


def _matched(model: Model, paint: Paint) -> tuple[Complex, dict[int, Change]]:
    """Its pose and its changes by this model's keypoints and parts, which may have changed since."""
    puppet = Parts(model).puppet
    points, keypoints = puppet.handles.bind.copy(), _same(model.info.skeleton.keypoints, paint.keypoints)
    known = paint.points[list(keypoints.values())]
    if len(known):
        points += (known - points[list(keypoints)]).mean()
        points[list(keypoints)] = known
    parts = _same(puppet.part_names, paint.parts)
    for lost in paint.changes.keys() - parts.values():
        print(f"Warning: {paint.parts[lost]} was repainted, but is no part any more.", file=sys.stderr)
    return points, {part: paint.changes[old] for part, old in parts.items() if old in paint.changes}


def _same(names: Sequence[str], earlier: Sequence[str]) -> dict[int, int]:
    """Each name's place among the earlier ones. One that was renamed is where it was."""
    new, old = [*map(folded, names)], [*map(folded, earlier)]
    renamed = {n: n for n in range(len(new)) if len(new) == len(old) and old[n] not in new}
    return renamed | {n: old.index(name) for n, name in enumerate(new) if name in old}


def _added(change: Change, is_main: bool) -> Flags:
    return change.mask & (change.after[..., 3] > 0) & (is_main | (change.before[..., 3] < 128))


def _painted(
    model: Model, pixels: Pixels, spots: Complex, change: Change, is_whole: bool, is_main: bool
) -> tuple[Pixels, Flags]:
    """And where it has changed. The picture that was painted on takes the paint as it is. Another state or
    facing takes its colours, and what was added or erased."""
    box = change.box
    x, y = np.floor(spots.real - box.left).astype(int), np.floor(spots.imag - box.top).astype(int)
    inside = (x >= 0) & (x < box.width) & (y >= 0) & (y < box.height)
    at = y.clip(0, box.height - 1), x.clip(0, box.width - 1)
    before, after = change.before[at] * inside[..., None], change.after[at] * inside[..., None]
    pasted, open_ = change.mask[at] & inside & is_whole, pixels[..., 3] > 0
    if is_whole and is_main:
        open_ &= before[..., 3] == 0
    else:
        faded = after[..., 3] < before[..., 3] * 0.9
        pasted &= faded | (after[..., 3] * 0.9 > np.maximum(before[..., 3], pixels[..., 3] * 0.5))
    pixels, mask = _recoloured(model, pixels, spots, change, open_)
    pixels[pasted] = after[pasted]
    return pixels, mask | pasted


def _recoloured(
    model: Model, pixels: Pixels, spots: Complex, change: Change, open_: Flags
) -> tuple[Pixels, Flags]:
    """Each pixel that is `open_` changes as did the one that was most like it in colour and place."""
    known, mask = (change.before[..., 3] > 127) & (change.after[..., 3] > 127), np.zeros_like(open_)
    if not (known & change.mask).any():
        return pixels.copy(), mask
    weight = (PALETTE_DISTANCE if len(model.palette) else DISTANCE) / model.size
    before, after = change.before[known, :3].astype(int), change.after[known, :3]
    tree = KDTree(np.hstack([before, as_pairs(centres(change.box)[known]) * weight]))
    colours = in_palette(pixels | np.array([0, 0, 0, 255], np.uint8), model.palette)[open_, :3]
    like = tree.query(np.hstack([colours, as_pairs(spots[open_]) * weight]))[1]
    mask[open_] = changed = change.mask[known][like]
    pixels = pixels.copy()
    pixels[mask, :3] = (after[like] + (colours - before[like]))[changed].clip(0, 255)
    return pixels, mask
