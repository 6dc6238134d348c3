"""How the mismatch with a drawing changes with the atlas and with the vertices: the rasteriser, backwards."""

from dataclasses import dataclass

import numpy as np

from charactergan.core.canvas import Pixels
from charactergan.core.plane import Complex, Floats, Indices
from charactergan.puppet.raster import Fragments, compiled, fragments_of, texel_slopes

# Colour is judged on white, where a cut-out's guessed alpha does no harm, and alpha counts for less.
ALPHA_WEIGHT = 0.6
NEGLIGIBLE = 0.05  # a mismatch counts by its square under this, and by its size above
SQUARED = 30.0  # in place of that, for a mismatch that always counts by its square


@dataclass(frozen=True, eq=False)
class Target:
    pixels: Pixels
    owners: np.ndarray  # [height, width] int8: the part that should be seen
    trust: np.ndarray  # [height, width] uint8: how much that counts, where 255 is as much as a colour channel


@dataclass(frozen=True, eq=False)
class View:
    """Triangles as one drawing has them, back to front."""

    triangles: Indices  # [triangle, 3]
    corners: Complex  # [triangle, 3], in the target
    texels: Complex  # [triangle, 3]
    parts: Indices  # [triangle]
    target: Target

    def fragments(self) -> Fragments:
        return fragments_of(self.corners, self.texels, *self.target.owners.shape[::-1])


@dataclass(frozen=True, eq=False)
class Gradients:
    """Sums over the drawings that are compared. One that is empty is left out."""

    atlas: Floats  # [height, width, 5]: by colour and alpha, and how much of each texel is uncovered
    vertices: Floats  # [vertex, 5]: by x and y, and the Gauss-Newton curvature in xx, xy and yy

    @classmethod
    def zeros(cls, atlas: tuple[int, ...] = (0, 0), vertices: int = 0) -> "Gradients":
        return cls(np.zeros((*atlas[:2], 5), np.float32), np.zeros((vertices, 5)))


def compare(
    view: View, atlas: Floats, interpolation: int, sums: Gradients, negligible: float = NEGLIGIBLE
) -> float:
    """The mismatch, summed over pixels. `atlas` is float32, 0 to 1, with straight alpha."""
    fragments, target = view.fragments(), view.target
    samples = fragments.sampled(atlas, interpolation)
    picture, behind = _forward(fragments.spans, samples, view.parts, target.owners)
    mismatch = _judge(picture, target.pixels, target.trust, negligible)
    if len(sums.atlas) or len(sums.vertices):
        read = fragments.texels.reshape(-1, 2)
        _backward(
            fragments.spans, read, samples, behind, picture, atlas, target.owners, target.trust,
            view.parts, view.triangles, view.corners, view.texels, sums.atlas, sums.vertices,
        )  # fmt: skip
    return mismatch


@compiled
def _forward(spans: np.ndarray, samples: Floats, parts: Indices, owners: np.ndarray) -> tuple[Floats, Floats]:
    """The picture in the five channels that are judged, and what lies behind each fragment.

    It turns `samples` into how much darker than white each is.
    """
    picture = np.zeros((owners.shape[0], owners.shape[1], 7), np.float32)
    behind = np.empty((len(samples), 5), np.float32)
    at, zero, one = 0, np.float32(0), np.float32(1)
    for span in range(len(spans)):
        y, part = spans[span, 0], parts[spans[span, 3]]
        for x in range(spans[span, 1], spans[span, 1] + spans[span, 2]):
            for channel in range(5):
                behind[at, channel] = picture[y, x, channel]
            alpha = samples[at, 3] = min(max(samples[at, 3], zero), one)
            for channel in range(3):
                samples[at, channel] = min(max(samples[at, channel], zero), one) - one
                picture[y, x, channel] += alpha * (samples[at, channel] - picture[y, x, channel])
            picture[y, x, 3] += alpha * (np.float32(ALPHA_WEIGHT) - picture[y, x, 3])
            picture[y, x, 4] += alpha * (np.float32(part != owners[y, x]) - picture[y, x, 4])
            at += 1
    return picture, behind


@compiled
def _judge(picture: Floats, pixels: Pixels, trust: np.ndarray, negligible: float) -> float:
    """Leaves each pixel's errors, then their robust weight, then a 1 for how much of it is uncovered."""
    total, level, floor = 0.0, np.float32(1 / 255), np.float32(negligible)
    for y in range(picture.shape[0]):
        for x in range(picture.shape[1]):
            squares = np.float32(0)
            if pixels[y, x, 3] or picture[y, x, 3]:
                alpha = pixels[y, x, 3] * level
                for channel in range(3):
                    picture[y, x, channel] -= (pixels[y, x, channel] * level - np.float32(1)) * alpha
                picture[y, x, 3] -= np.float32(ALPHA_WEIGHT) * alpha
                picture[y, x, 4] *= trust[y, x] * level
                for channel in range(5):
                    squares += picture[y, x, channel] ** 2
            length = np.sqrt(squares + floor * floor)
            picture[y, x, 5], picture[y, x, 6] = np.float32(1) / length, 1
            total += length - floor
    return total


@compiled
def _backward(
    spans: np.ndarray,
    read: Floats,
    samples: Floats,
    behind: Floats,
    errors: Floats,
    atlas: Floats,
    owners: np.ndarray,
    trust: np.ndarray,
    parts: Indices,
    triangles: Indices,
    corners: Complex,
    texels: Complex,
    by_texel: Floats,
    by_vertex: Floats,
) -> None:
    """Front to back. The cubic filter's slopes and weights are taken as the linear one's."""
    at, one = spans[:, 2].sum(), np.float32(1)
    gradient, gaps = np.empty(5, np.float32), np.empty(5, np.float32)
    for span in range(len(spans) - 1, -1, -1):
        y, triangle = spans[span, 0], spans[span, 3]
        per_x, per_y = texel_slopes(corners, texels, triangle)
        first, second, third = corners[triangle, 0], corners[triangle, 1], corners[triangle, 2]
        per_area = 1 / (((second - first).conjugate() * (third - first)).imag + 1e-12)
        for x in range(spans[span, 1] + spans[span, 2] - 1, spans[span, 1] - 1, -1):
            at -= 1
            uncovered, alpha = errors[y, x, 6], samples[at, 3]
            if uncovered < 0.004:
                continue
            errors[y, x, 6] = uncovered * (one - alpha)
            weight = errors[y, x, 5] * uncovered
            for channel in range(3):
                gaps[channel] = samples[at, channel] - behind[at, channel]
                gradient[channel] = errors[y, x, channel] * weight * alpha
            gaps[3] = np.float32(ALPHA_WEIGHT) - behind[at, 3]
            gaps[4] = (
                (np.float32(parts[triangle] != owners[y, x]) - behind[at, 4]) * trust[y, x] / np.float32(255)
            )
            gradient[3], gradient[4] = 0, uncovered**4  # a glimpse through a soft edge tells little
            for channel in range(5):
                gradient[3] += errors[y, x, channel] * weight * gaps[channel]

            u = min(max(int(read[at, 0]), 0), atlas.shape[1] - 2)
            v = min(max(int(read[at, 1]), 0), atlas.shape[0] - 2)
            across, down = read[at, 0] - np.float32(u), read[at, 1] - np.float32(v)
            if len(by_texel):
                for channel in range(5):
                    upper, lower = gradient[channel] * (one - down), gradient[channel] * down
                    by_texel[v, u, channel] += upper * (one - across)
                    by_texel[v, u + 1, channel] += upper * across
                    by_texel[v + 1, u, channel] += lower * (one - across)
                    by_texel[v + 1, u + 1, channel] += lower * across
            if not len(by_vertex):
                continue

            gx = gy = xx = xy = yy = alpha_x = alpha_y = 0.0
            for channel in range(3, -1, -1):
                a, b = atlas[v, u, channel], atlas[v, u + 1, channel]
                c, d = atlas[v + 1, u, channel], atlas[v + 1, u + 1, channel]
                by_u, by_v = (
                    (b - a) * (one - down) + (d - c) * down,
                    (c - a) * (one - across) + (d - b) * across,
                )
                # Moving the triangle one way reads the atlas the other way.
                by_x, by_y = -by_u * per_x.real - by_v * per_x.imag, -by_u * per_y.real - by_v * per_y.imag
                if channel == 3:
                    alpha_x, alpha_y, by_x, by_y = by_x, by_y, 0.0, 0.0
                by_x, by_y = by_x * alpha + alpha_x * gaps[channel], by_y * alpha + alpha_y * gaps[channel]
                gx, gy = gx + by_x * errors[y, x, channel], gy + by_y * errors[y, x, channel]
                xx, xy, yy = xx + by_x * by_x, xy + by_x * by_y, yy + by_y * by_y
            here = complex(x + 0.5, y + 0.5) - first
            to_second = (here.conjugate() * (third - first)).imag * per_area
            to_third = ((second - first).conjugate() * here).imag * per_area
            for corner, share in enumerate((1 - to_second - to_third, to_second, to_third)):
                vertex, pull = triangles[triangle, corner], share * weight
                by_vertex[vertex, 0] += gx * pull
                by_vertex[vertex, 1] += gy * pull
                by_vertex[vertex, 2] += xx * pull * uncovered
                by_vertex[vertex, 3] += xy * pull * uncovered
                by_vertex[vertex, 4] += yy * pull * uncovered
