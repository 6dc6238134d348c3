"""Backdrops whose colour drifts: paper under a shadow or a vignette, or a gradient."""

import cv2
import numpy as np
from numpy.typing import NDArray

from charactergan.character.cutting.masks import (
    Colours,
    Mask,
    disc,
    distance_to,
    enlarged,
    inpainted,
    pieces_of,
    reduced,
    rim_of,
)
from charactergan.core.canvas import Pixels

SIDE = 320  # pixels, at which light is judged
DARK = 30  # added before a logarithm is taken, so that noise in the dark is no edge
EDGE = 0.015  # a difference of Gaussians of the logarithm; a step of 4% gives this
OUTLINE = 0.45  # in the logarithm: a thin line that is bolder than ruling
EVEN = 5  # levels
SAME_HUE = 0.14  # between light and shade, in the logarithms of the channels' ratios
DEEPEST_SHADOW = 0.35
MOST_SWINGS = 7  # between light and dark, once round the rim. A pattern has more
DIRECTIONS = 24
GRAIN = 0.4  # levels: what a camera adds, and a painting program does not


def smooth_regions(pixels: Pixels) -> tuple[NDArray[np.int32], Colours]:
    """At a reduced size: the regions between edges, numbered from 1, and the colours without thin lines."""
    small = reduced(pixels, SIDE)[..., :3].copy()
    colours = cv2.medianBlur(cv2.medianBlur(small, 7), 7).astype(np.float32)
    outlines = np.abs(np.log((small + np.float32(DARK)) / (colours + DARK))).max(axis=2) > OUTLINE
    logs = cv2.GaussianBlur(np.log(colours + DARK), (0, 0), 0.6)
    edges = np.abs(logs - cv2.GaussianBlur(logs, (0, 0), 1.6)).max(axis=2)
    # The response is nil in the very middle of an edge.
    edges = cv2.dilate(np.maximum(edges, outlines), disc(1))
    smooth = edges < np.clip(4 * np.percentile(edges, 20), EDGE, 3 * EDGE)
    # Opened, or the paper would run into the figure through any weak spot of its edge.
    return pieces_of(cv2.morphologyEx(smooth.view(np.uint8), cv2.MORPH_OPEN, disc(2)) > 0)[0], colours


def uneven_backdrop(pixels: Pixels, page: Mask) -> Colours | None:
    """The backdrop alone, at a reduced size. None if it is even, or is not smooth."""
    regions, colours = smooth_regions(pixels)
    inside = ~reduced(~page, SIDE)
    if not inside.any():
        return None
    rim = rim_of(inside)
    shares = np.bincount(regions[rim], minlength=2) / len(rim[0])
    shares[0] = 0
    large = [region for region in np.argsort(-shares) if shares[region] > 0.1]
    typical = [np.median(colours[rim][regions[rim] == region], axis=0) for region in large]
    # A hard shadow cuts the paper into several regions.
    paper = [region for region, colour in zip(large, typical, strict=True) if _is_shade(colour, typical[0])]
    if shares[paper].sum() < 0.5:
        return None
    differs = np.abs(colours[rim] - typical[0]).max(axis=1) > EVEN
    # A little of another shade is more likely a grey figure that the rim cuts off.
    if (
        differs[regions[rim] == paper[0]].mean() < 0.08
        and np.mean(differs & np.isin(regions[rim], paper)) < 0.2
    ):
        return None
    known = np.isin(regions, paper) & inside
    on_rim = colours[rim][known[rim]]
    profile = cv2.blur(on_rim, (1, len(on_rim) // 60 + 1))
    if np.abs(np.diff(profile, axis=0)).sum() > MOST_SWINGS * np.ptp(profile, axis=0).sum():
        return None
    least, most = (
        morph(np.where(known[..., None], colours, np.float32(unknown)), disc(6))
        for morph, unknown in ((cv2.erode, 255), (cv2.dilate, 0))
    )
    penumbra = ((colours > least - EVEN) & (colours < most + EVEN)).all(axis=2) & inside
    return _along_isophotes(colours, known | (penumbra & _is_shade(colours, most)))


def _along_isophotes(colours: Colours, known: Mask) -> Colours:
    """Each unknown pixel from the line through it whose known ends agree best, so a shadow's edge runs on."""
    rows, columns = np.nonzero(~known)
    smooth = inpainted(colours, known)
    weights = np.full(len(rows), 1e-7)
    sums = weights[:, None] * smooth[rows, columns]
    clearance = distance_to(known)
    for way in np.exp(1j * np.pi * np.arange(DIRECTIONS) / DIRECTIONS):
        (a, to_a), (b, to_b) = (_marched(columns + 1j * rows, step, clearance) for step in (way, -way))
        weight = (known[a] & known[b]) / (np.abs(colours[a] - colours[b]).mean(axis=1) + 2) ** 4
        weight /= (to_a + to_b) / (2 * clearance[rows, columns])
        sums += weight[:, None] * (colours[a] + (colours[b] - colours[a]) * (to_a / (to_a + to_b))[:, None])
        weights += weight
    smooth[rows, columns] = sums / weights[:, None]
    return np.where(known[..., None], colours, cv2.medianBlur(smooth, 5))


def _marched(starts: NDArray, way: complex, clearance: NDArray) -> tuple[tuple[NDArray, NDArray], NDArray]:
    """The pixels at which rays meet what is known, or the picture's edge, and how far off that is."""
    lengths = np.zeros(len(starts))
    for _ in range(24):
        ends = (starts + lengths * way).round()
        rows, columns = ends.imag.clip(0, len(clearance) - 1), ends.real.clip(0, clearance.shape[1] - 1)
        pixels = rows.astype(int), columns.astype(int)
        lengths += clearance[pixels]
    return pixels, lengths


def evenly_lit(pixels: Pixels, backdrop: Colours, page: Mask) -> tuple[Pixels, Colours]:
    """A photo as if lit evenly (flat-field correction) and its paper's colour; else both as they are."""
    full, rim = enlarged(backdrop, pixels), rim_of(page)
    colours, on_rim = pixels[..., :3].astype(np.float32), full[rim]
    paper = on_rim[on_rim.sum(axis=1).argsort()[int(0.95 * len(on_rim))]]
    grain = np.abs(np.diff(colours[rim], 2, axis=0)).clip(0, 4).mean()
    if grain < GRAIN or _is_shade(on_rim, paper).mean() < 0.9:
        return pixels, full
    # Where the light changes quickly, it is known only to within a pixel or two.
    level = backdrop.mean(axis=2).clip(1)
    least, most = (enlarged(morph(level, disc(2)) / level, pixels) for morph in (cv2.erode, cv2.dilate))
    full *= (colours.mean(axis=2) / full.mean(axis=2).clip(1)).clip(least, most)[..., None]
    lit = (colours * paper / full.clip(1)).round().clip(0, 255).astype(np.uint8)
    return np.dstack([lit, pixels[..., 3]]), paper


def _is_shade(colour: NDArray, other: NDArray) -> Mask:
    """Whether the two could be one paper in different light."""
    ratios = np.log((colour + 1) / (other + 1))
    mean = ratios.mean(axis=-1, keepdims=True)
    return (np.abs(ratios - mean).max(axis=-1) < SAME_HUE) & (np.abs(mean[..., 0]) < -np.log(DEEPEST_SHADOW))
