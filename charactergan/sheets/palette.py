"""A GIF's colours: one palette for the whole clip, since a palette per frame flickers."""

import tempfile
import zlib
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from charactergan.core.canvas import Pixels

TRANSPARENT = 255  # the palette's last entry
OPAQUE = 1 << 24  # the number of RGB codes, and the code of a transparent pixel
MOST_CLUSTERED = 1 << 15  # colours; more are binned first
ROUNDS = 6


def indexed_frames(frames: Iterable[Pixels]) -> Iterator[Image.Image]:
    """Every frame has a say in the palette, so they wait for it on disk, and each is drawn only once."""
    counts, spooled = np.zeros(OPAQUE + 1, np.float32), []
    with tempfile.TemporaryFile() as spool:
        for pixels in frames:
            codes = np.ascontiguousarray(pixels).view("<u4")[..., 0] % OPAQUE
            codes[pixels[..., 3] < 128] = OPAQUE
            present, counted = np.unique(codes[codes != OPAQUE], return_counts=True)
            counts[present] += counted
            spooled.append((spool.write(zlib.compress(codes.tobytes(), 1)), codes.shape))
        used = np.flatnonzero(counts)
        colours = (used[:, None] >> (0, 8, 16) & 255).astype(np.uint8)
        palette = _palette(colours, counts[used])
        entries = np.full(OPAQUE + 1, TRANSPARENT, np.uint8)
        entries[used] = _nearest(colours, palette)
        spool.seek(0)
        for length, shape in spooled:
            codes = np.frombuffer(zlib.decompress(spool.read(length)), np.uint32).reshape(shape)
            image = Image.fromarray(entries[codes])
            image.putpalette(palette.astype(np.uint8).tobytes().ljust(768, b"\0"))
            yield image


def _palette(colours: NDArray[np.uint8], counts: NDArray[np.float32]) -> np.ndarray:
    """Weighted k-means. Its seeds are the colours that are farthest from the others and not too rare, where
    a median cut, which splits by count, would give a spark in one frame no entry."""
    if len(colours) <= TRANSPARENT:
        return colours
    points, weights = colours.astype(np.float64), counts.astype(np.float64)
    if len(colours) > MOST_CLUSTERED:
        _, bins = np.unique((colours >> 3) @ np.array([1, 32, 1024]), return_inverse=True)
        points, weights = _means(points, weights, bins)
    seeds, distances, importance = [], np.full(len(points), 3 * 255.0**2), np.sqrt(weights)
    for _ in range(min(TRANSPARENT, len(points))):
        seeds.append(points[np.argmax(distances * importance)])
        distances = np.minimum(distances, np.square(points - seeds[-1]).sum(1))
    palette = np.array(seeds)
    for _ in range(ROUNDS):
        palette, _ = _means(points, weights, _nearest(points, palette))
    return palette.round()


def _means(points: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each group that is not empty, with its weight."""
    totals = np.bincount(groups, weights)
    sums = np.stack([np.bincount(groups, weights * channel) for channel in points.T], 1)
    return sums[totals > 0] / totals[totals > 0, None], totals[totals > 0]


def _nearest(colours: np.ndarray, palette: np.ndarray) -> np.ndarray:
    from scipy.spatial import KDTree  # slow to load, and only a GIF needs it

    return KDTree(palette).query(colours)[1]
