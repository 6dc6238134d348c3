"""The rasteriser: textured triangles, drawn in order with straight alpha."""

from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from charactergan.core.canvas import Pixels
from charactergan.core.plane import Complex, Indices

FAINT = 4  # alpha under this is the filter's ringing
_ROW = 4096  # fragments are sampled as a picture this wide

compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@dataclass(frozen=True, eq=False)
class Fragments:
    """The pixels that triangles cover, as runs along rows, in drawing order."""

    spans: NDArray[np.int32]  # [span, (row, first column, length, triangle)]
    texels: NDArray[np.float32]  # [n, _ROW, 2]: where each fragment reads the texture, then some spare

    def sampled(self, texture: np.ndarray, interpolation: int) -> np.ndarray:
        """[fragment, 4], and some spare."""
        return cv2.remap(texture, self.texels, None, interpolation).reshape(-1, 4)

    def places(self) -> tuple[Indices, Indices, Indices]:
        """Each fragment's row, column and triangle."""
        lengths = self.spans[:, 2]
        rows, firsts, _, triangles = self.spans.repeat(lengths, 0).T
        return rows, firsts + np.arange(len(rows)) - (lengths.cumsum() - lengths).repeat(lengths), triangles


def fragments_of(corners: Complex, texels: Complex, width: int, height: int) -> Fragments:
    """Both are [triangle, 3], with pixels' and texels' centres at halves.

    Two triangles that share an edge share no pixel and leave none out.
    """
    corners, texels = (np.ascontiguousarray(each, complex) for each in (corners, texels))
    return Fragments(*_scan(corners, texels, width, height))


def rasterise(
    corners: Complex, texels: Complex, texture: Pixels, interpolation: int, width: int, height: int
) -> Pixels:
    fragments = fragments_of(corners, texels, width, height)
    picture = np.zeros((height, width, 4), np.uint8)
    _blend(fragments.spans, fragments.sampled(texture, interpolation), picture)
    return picture


@compiled
def texel_slopes(corners: Complex, texels: Complex, triangle: int) -> tuple[complex, complex]:
    """How the texel changes with x and with y."""
    e, f = corners[triangle, 1] - corners[triangle, 0], corners[triangle, 2] - corners[triangle, 0]
    s, t = texels[triangle, 1] - texels[triangle, 0], texels[triangle, 2] - texels[triangle, 0]
    area = e.real * f.imag - e.imag * f.real
    per_area = 1 / area if abs(area) > 1e-9 else 0.0
    return (s * f.imag - t * e.imag) * per_area, (t * e.real - s * f.real) * per_area


@njit(
    cache=True, nogil=True, error_model="numpy"
)  # exact arithmetic, or neighbours would disagree on an edge
def _scan(corners: Complex, texels: Complex, width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
    most = 0
    for corner in corners:
        top = min(corner[0].imag, corner[1].imag, corner[2].imag)
        most += int(min(max(corner[0].imag, corner[1].imag, corner[2].imag) - top, height)) + 2
    spans = np.empty((most, 4), np.int32)
    count = total = 0
    for triangle in range(len(corners)):
        a, b, c = corners[triangle, 0], corners[triangle, 1], corners[triangle, 2]
        if a.imag > b.imag:
            a, b = b, a
        if b.imag > c.imag:
            b, c = c, b
        if a.imag > b.imag:
            a, b = b, a
        for row in range(max(int(np.ceil(a.imag - 0.5)), 0), min(int(np.ceil(c.imag - 0.5)), height)):
            y = row + 0.5
            start, end = (a, b) if y < b.imag else (b, c)
            long = a.real + (c.real - a.real) * (y - a.imag) / (c.imag - a.imag)
            short = start.real + (end.real - start.real) * (y - start.imag) / (end.imag - start.imag)
            first = max(int(np.ceil(min(long, short) - 0.5)), 0)
            length = min(int(np.ceil(max(long, short) - 0.5)), width) - first
            if length > 0:
                spans[count, 0], spans[count, 1] = row, first
                spans[count, 2], spans[count, 3] = length, triangle
                count, total = count + 1, total + length

    read = np.empty(((total // _ROW + 1) * _ROW, 2), np.float32)
    at, last, per_x, per_y = 0, -1, 0j, 0j
    for span in range(count):
        row, first, length, triangle = spans[span, 0], spans[span, 1], spans[span, 2], spans[span, 3]
        if triangle != last:
            per_x, per_y = texel_slopes(corners, texels, triangle)
            last = triangle
        away = complex(first + 0.5, row + 0.5) - corners[triangle, 0]
        texel = texels[triangle, 0] + per_x * away.real + per_y * away.imag - (0.5 + 0.5j)
        for step in range(length):
            read[at, 0], read[at, 1] = texel.real + step * per_x.real, texel.imag + step * per_x.imag
            at += 1
    for spare in range(at, len(read)):
        read[spare, 0] = read[spare, 1] = 2
    return spans[:count], read.reshape(-1, _ROW, 2)


@compiled
def _blend(spans: np.ndarray, samples: np.ndarray, picture: Pixels) -> None:
    at = 0
    for span in range(len(spans)):
        y = spans[span, 0]
        for x in range(spans[span, 1], spans[span, 1] + spans[span, 2]):
            alpha = samples[at, 3]
            if alpha == 255 or (alpha >= FAINT and picture[y, x, 3] == 0):
                for channel in range(4):
                    picture[y, x, channel] = samples[at, channel]
            elif alpha >= FAINT:
                behind = picture[y, x, 3] * (1 - alpha / 255)
                for channel in range(3):
                    mixed = samples[at, channel] * float(alpha) + picture[y, x, channel] * behind
                    picture[y, x, channel] = mixed / (alpha + behind) + 0.5
                picture[y, x, 3] = alpha + behind + 0.5
            at += 1
