"""From a repainted drawing to a patch that rides on a part."""

from dataclasses import replace

import cv2
import numpy as np

from charactergan.character.attachments.repainting import Repainting
from charactergan.character.cutting.masks import Mask
from charactergan.core.alpha import Premultiplied, over, premultiplied, straight
from charactergan.core.canvas import Canvas, reframed
from charactergan.core.masks import box_of, distance_to, joined_to, near
from charactergan.core.palette import in_palette
from charactergan.model.attachments import Patch, anchors_over
from charactergan.rendering.placing import replaced_with
from charactergan.rendering.renderer import Renderer
from charactergan.rendering.slices import Slices

# In character sizes. Other drawings have the old mouth or hand a little elsewhere, so a margin is replaced
# too; and so is the mouth of another drawn state, as far as the reach.
MARGIN, REACH = 0.025, 0.12
UNLIKE = 0.15  # two colours that differ by more are not the same paint
FAIR_SHARE = 0.25  # of the likeliest part's; a hand painted over the body is still the hand's


def patch_of(renderer: Renderer, repainting: Repainting, keypoint: int | None) -> Patch:
    model, size = renderer.model, renderer.model.size
    # Its drawing may have been left out of the training, and that drawing's state with it.
    pose = repainting.pose.carried_over(model.info.skeleton, model.info.skeleton)
    painter, points, flipped = renderer.upright(pose)
    slices = Slices(painter, points)
    depths = slices.depths
    canvas = Canvas.of(repainting.changed)
    box = box_of(repainting.changed).grown(round((MARGIN + REACH) * size) + 3)
    marks = np.dstack([repainting.changed.view(np.uint8) * np.uint8(255)] * 4)
    before, painted, marked = (
        premultiplied(reframed(pixels, canvas, box)[:, :: -1 if flipped else 1])
        for pixels in (repainting.before, repainting.painted, marks)
    )
    box, changed = box.flipped() if flipped else box, marked[..., 3] > 0

    if model.puppet:
        ranks = depths.argsort(kind="stable").argsort()
        pictures = [slices.picture(ranks == rank, box) for rank in range(len(ranks))]
        segment = _carrier(slices, box, changed, _seen(pictures)[ranks], keypoint)
        group = replaced_with(slices, segment)
        behind, own, front = (
            slices.picture(chosen, box)
            for chosen in (~group & (ranks < ranks[group].max()), group, ranks > ranks[group].max())
        )
        if len(model.palette):
            own = premultiplied(in_palette(straight(own), model.palette))
        alone = (front[..., 3:] < 0.02) & ((own[..., 3:] > 0.98) | (behind[..., 3:] < 0.02))
        own = np.where(alone & (own[..., 3:] > 0), before, own)
        covered, spared = _other_states(slices, group, box, changed)
    else:
        segment = _carrier(slices, box, changed, np.zeros((len(depths), 1, 1)), keypoint)
        behind, own, covered, spared = before * 0, before, changed, np.zeros_like(changed)

    softness = 0 if len(model.palette) else 2
    if repainting.is_overlay:
        paint = over(painted, own)
    else:
        paint = _repainted(own, painted, behind, changed, softness + 1)
    margin = _grown(covered, max(MARGIN * size, 1), softness) & ~_grown(spared, softness, 0)
    masks = np.dstack([margin | _grown(covered, softness, 0), _grown(changed, softness / 2, softness)])
    kept = box_of(masks[..., 0]).slices_in(Canvas.of(masks))
    pixels = straight(paint[kept])
    anchors = anchors_over(pixels) + complex(box.left + kept[1].start, box.top + kept[0].start)
    return Patch(pixels, masks[kept].copy(), segment, slices.surface(segment).from_canvas(anchors))


def _seen(pictures: list[Premultiplied]) -> np.ndarray:
    """[picture, height, width]: how much shows of each, when they lie back to front."""
    alphas = np.array([picture[..., 3] for picture in pictures])
    clear = np.cumprod(1 - alphas[::-1], 0)[::-1]
    return alphas * np.concatenate([clear[1:], np.ones_like(clear[:1])])


def _carrier(slices: Slices, box: Canvas, changed: Mask, seen: np.ndarray, keypoint: int | None) -> int:
    """The segment that was painted over, or else the nearest. If `keypoint` is given, one of its own."""
    segments = slices.painter.model.segments
    allowed = np.ones(len(segments), bool) if keypoint is None else segments.owner == keypoint
    allowed = allowed if allowed.any() else segments.members[:, keypoint]
    shares = (seen * near(changed, MARGIN * segments.size)).sum((1, 2)) * allowed
    if shares.max() > 1:
        parts = np.bincount(segments.part, shares)[segments.part]
        nearest = np.where(parts >= FAIR_SHARE * parts.max(), slices.depths, -1).argmax()
        return int((shares * slices.part_with(int(nearest))).argmax())
    y, x = np.argwhere(changed).mean(0)
    distances = np.abs(segments.place(slices.points).origin - complex(box.left + x, box.top + y))
    return int(np.where(allowed, distances, np.inf).argmin())


def _other_states(slices: Slices, group: Mask, box: Canvas, changed: Mask) -> tuple[Mask, Mask]:
    """Where the part's other drawn states differ: in the feature that was repainted, and in the rest."""
    painter, pose = slices.painter, slices.painter.pose

    def drawn(states: tuple[str, ...]) -> Premultiplied:
        return Slices(replace(painter, pose=replace(pose, states=states)), slices.points, 1).picture(
            group, box
        )

    own, within = drawn(pose.states), near(changed, REACH * painter.model.size)
    covered, spared = changed.copy(), np.zeros_like(changed)
    for states in {other.states for other in painter.model.info.poses.values()} - {pose.states}:
        unlike = np.abs(drawn(states) - own).max(2) > UNLIKE
        covered |= joined_to(changed, within & unlike)
        spared |= unlike
    return covered, spared & ~covered


def _repainted(
    own: Premultiplied, painted: Premultiplied, behind: Premultiplied, changed: Mask, thinnest: int
) -> Premultiplied:
    """The parts alone. Where the artist has painted what lies behind them, they are gone."""
    outside, backed = (own[..., 3] < 0.5) & ~changed, near(behind[..., 3] > 0.5, thinnest)
    alike = (np.abs(painted - behind).max(2) < UNLIKE) & changed
    bare = joined_to(outside, alike | outside) & backed
    paint = np.where(changed[..., None], painted * ~bare[..., None], own)
    solid = cv2.morphologyEx(
        (paint[..., 3] > 0.5).view(np.uint8), cv2.MORPH_OPEN, np.ones((thinnest, thinnest))
    )
    specks = backed & near(changed & (own[..., 3] > 0.5), thinnest) & ~near(solid > 0, thinnest / 2)
    return paint * ~specks[..., None]


def _grown(mask: Mask, distance: float, softness: float) -> np.ndarray:
    """255 within `distance` of the mask, fading over `softness` beyond."""
    away = distance_to(mask)
    return (((distance - away) / (softness + 1e-3) + 1).clip(0, 1) * 255).astype(np.uint8)
