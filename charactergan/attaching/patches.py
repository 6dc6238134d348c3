"""From a repainted drawing to a patch that rides on a part."""

from dataclasses import replace

import cv2
import numpy as np

from charactergan.character.attachments.repainting import Repainting
from charactergan.character.cutting.masks import Mask
from charactergan.core.canvas import Canvas, reframed
from charactergan.core.plane import Complex
from charactergan.model.attachments import Patch, anchors_over
from charactergan.model.guide import Guide, Posed
from charactergan.model.model import Model
from charactergan.model.parts import Indices
from charactergan.rendering.palette import in_palette
from charactergan.rendering.renderer import Renderer
from charactergan.rendering.slices import (
    Ink,
    as_ink,
    as_straight,
    owned_like,
    posed_parts,
    sliced,
    stacked,
    warp_of,
)

# In character sizes. Other drawings have the old mouth or hand a little elsewhere, so a margin is replaced
# too; and so is the mouth of another drawn state, as far as the reach.
MARGIN, REACH = 0.025, 0.12
UNLIKE = 0.15  # two colours that differ by more are not the same paint
FAIR_SHARE = 0.25  # of the likeliest part's; a hand painted over the body is still the hand's


def patch_of(renderer: Renderer, repainting: Repainting, keypoint: int | None) -> Patch:
    model, size = renderer.model, renderer.model.parts.size
    painter, points, flipped = renderer.upright(repainting.pose)
    posed, depths = posed_parts(painter, points)
    canvas = Canvas.of(repainting.changed)
    box = Canvas(*cv2.boundingRect(repainting.changed.view(np.uint8))).grown(
        round((MARGIN + REACH) * size) + 3
    )
    marks = np.dstack([repainting.changed.view(np.uint8) * np.uint8(255)] * 4)
    before, painted, marks_ink = (
        as_ink(reframed(pixels, canvas, box)[:, :: -1 if flipped else 1])
        for pixels in (repainting.before, repainting.painted, marks)
    )
    box, changed = box.flipped() if flipped else box, marks_ink[..., 3] > 0

    if model.guide:
        ranks = depths.argsort(kind="stable").argsort()
        pictures = sliced(model.guide, posed, ranks, box)
        part = _carrier(model, points, box, changed, _seen(pictures)[ranks], depths, keypoint)
        group = owned_like(model, part)
        behind, own, front = (
            stacked(before * 0, (pictures[rank] for rank in sorted(ranks[chosen])))
            for chosen in (~group & (ranks < ranks[group].max()), group, ranks > ranks[group].max())
        )
        if len(model.palette):
            own = as_ink(in_palette(as_straight(own), model.palette))
        alone = (front[..., 3:] < 0.02) & ((own[..., 3:] > 0.98) | (behind[..., 3:] < 0.02))
        own = np.where(alone & (own[..., 3:] > 0), before, own)
        covered, spared = _other_states(model.guide, posed, group, box, changed)
    else:
        part = _carrier(model, points, box, changed, np.zeros((len(depths), 1, 1)), depths, keypoint)
        behind, own, covered, spared = before * 0, before, changed, np.zeros_like(changed)

    softness = 0 if len(model.palette) else 2
    if repainting.is_overlay:
        ink = stacked(own, [painted])
    else:
        ink = _repainted(own, painted, behind, changed, softness + 1)
    margin = _grown(covered, max(MARGIN * size, 1), softness) & ~_grown(spared, softness, 0)
    masks = np.dstack([margin | _grown(covered, softness, 0), _grown(changed, softness / 2, softness)])
    kept = Canvas(*cv2.boundingRect(masks[..., 0].copy())).slices_in(replace(box, left=0, top=0))
    pixels = as_straight(ink[kept])
    anchors = anchors_over(pixels) + complex(box.left + kept[1].start, box.top + kept[0].start)
    return Patch(pixels, masks[kept].copy(), part, warp_of(posed, part).through(anchors)[0, 0])


def _seen(pictures: list[Ink]) -> np.ndarray:
    """[picture, height, width]: how much shows of each, when they lie back to front."""
    alphas = np.array([picture[..., 3] for picture in pictures])
    clear = np.cumprod(1 - alphas[::-1], 0)[::-1]
    return alphas * np.concatenate([clear[1:], np.ones_like(clear[:1])])


def _carrier(
    model: Model,
    points: Complex,
    box: Canvas,
    changed: Mask,
    seen: np.ndarray,
    depths: Indices,
    keypoint: int | None,
) -> int:
    """The part that was painted over, among those at `keypoint` if it is given; or else the nearest one."""
    parts = model.parts
    allowed = np.ones(len(parts), bool) if keypoint is None else parts.owner == keypoint
    allowed = allowed if allowed.any() else parts.members[:, keypoint]
    shares = (seen * _near(changed, MARGIN * parts.size)).sum((1, 2)) * allowed
    if shares.max() > 1:
        owners = np.bincount(parts.owner, shares)[parts.owner]
        nearest = np.where(owners >= FAIR_SHARE * owners.max(), depths, -1).argmax()
        return int((shares * owned_like(model, int(nearest))).argmax())
    y, x = np.argwhere(changed).mean(0)
    distances = np.abs(parts.place(points).origin - complex(box.left + x, box.top + y))
    return int(np.where(allowed, distances, np.inf).argmin())


def _other_states(guide: Guide, posed: Posed, group: Mask, box: Canvas, changed: Mask) -> tuple[Mask, Mask]:
    """Where the parts' other drawn states differ: in the feature that was repainted, and in the rest."""

    def drawn(tiles: Indices) -> Ink:
        worn = replace(posed, tiles=np.where(group, tiles, posed.tiles))
        return sliced(guide, worn, group.astype(int), box, detailed=False)[1]

    own, near = drawn(posed.tiles), _near(changed, REACH * guide.parts.size)
    covered, spared = changed.copy(), np.zeros_like(changed)
    for tiles in np.unique(guide.looks.drawn_tiles * group, axis=0):
        unlike = np.abs(drawn(tiles) - own).max(2) > UNLIKE
        covered |= _joined_to(changed, near & unlike)
        spared |= unlike
    return covered, spared & ~covered


def _repainted(own: Ink, painted: Ink, behind: Ink, changed: Mask, thinnest: int) -> Ink:
    """The parts alone. Where the artist has painted what lies behind them, they are gone."""
    outside, backed = (own[..., 3] < 0.5) & ~changed, _near(behind[..., 3] > 0.5, thinnest)
    alike = (np.abs(painted - behind).max(2) < UNLIKE) & changed
    bare = _joined_to(outside, alike | outside) & backed
    ink = np.where(changed[..., None], painted * ~bare[..., None], own)
    solid = cv2.morphologyEx(
        (ink[..., 3] > 0.5).view(np.uint8), cv2.MORPH_OPEN, np.ones((thinnest, thinnest))
    )
    specks = backed & _near(changed & (own[..., 3] > 0.5), thinnest) & ~_near(solid > 0, thinnest / 2)
    return ink * ~specks[..., None]


def _near(mask: Mask, distance: float) -> Mask:
    return _grown(mask, distance, 0) > 0


def _joined_to(seeds: Mask, mask: Mask) -> Mask:
    """The pieces of `mask` that hold a seed."""
    labels = cv2.connectedComponents(mask.view(np.uint8))[1]
    return mask & np.isin(labels, labels[seeds & mask])


def _grown(mask: Mask, distance: float, softness: float) -> np.ndarray:
    """255 within `distance` of the mask, fading over `softness` beyond."""
    away = cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3).clip(max=1e6)
    return (((distance - away) / (softness + 1e-3) + 1).clip(0, 1) * 255).astype(np.uint8)
