"""A frame's normal map. Each part is inflated once, in the atlas, and its normals turn as its mesh does."""

from functools import lru_cache

import cv2
import numpy as np

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import overlap
from charactergan.core.plane import Complex, Indices, as_complex, as_pairs, smoothstep, unit
from charactergan.core.pose import Pose
from charactergan.core.switches import FRAME
from charactergan.puppet.puppet import Posed, Puppet
from charactergan.puppet.segments import Segments
from charactergan.rendering.frame_parts import FrameParts
from charactergan.rendering.inflation import Slopes, inflated
from charactergan.rendering.renderer import Renderer

LEAST_OVERLAP = 0.75  # of the frame and its pose's parts; under it, the frame is another picture
CREASE = 0.4  # a step in the slopes from which on two parts meet there
DRAWN_EDGE = 48  # a step in colour from which on the artist has drawn that, in levels
WELD, WELD_REACH = 0.035, 0.3  # in character sizes: the blur, and how far from a hip or a shoulder


def normal_map(pixels: Pixels, box: Canvas, renderer: Renderer | None, pose: Pose | None) -> Pixels:
    """With the alpha of `pixels`, which cover `box`. Red is right and green up, as OpenGL has it.

    What no part covers, such as a drawn frame or a painted addition, is rounded by the frame's own outline.
    """
    alpha = pixels[..., 3]
    slopes = inflated(alpha)
    if renderer and pose and not pose.state_of(FRAME) and (parts := FrameParts.of(renderer, pose)):
        own, cover = _of_parts(parts, box.flipped() if parts.flipped else box)
        if parts.flipped:
            own, cover = -own[:, ::-1].conj(), cover[:, ::-1]
        if overlap(cover > 0.5, alpha > 127) >= LEAST_OVERLAP:
            shown = np.maximum(alpha / np.float32(255), cover + 1e-6)
            slopes = (own + slopes * (shown - cover)) / shown
            welded = _welded(slopes, pixels, WELD * parts.puppet.segments.size)
            slopes += (welded - slopes) * _near_joints(parts.puppet.segments, pose, box)
    normals = np.dstack([slopes.real, -slopes.imag, np.sqrt(np.maximum(1 - np.abs(slopes) ** 2, 0))])
    return np.dstack([np.rint(127.5 + 127.5 * normals).astype(np.uint8), alpha])


def _welded(slopes: Slopes, pixels: Pixels, sigma: float) -> Slopes:
    """Smooth where parts meet but nothing is drawn between them, as where trousers were cut at the hip."""

    def steps(picture: np.ndarray, side: int) -> np.ndarray:
        return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)).max(2)

    def blurred(picture: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(picture.astype(np.float32), (0, 0), sigma)

    pairs, inside = as_pairs(slopes).astype(np.float32), pixels[..., 3] > 127
    creases = inside & (steps(pairs, 3) > CREASE)
    unseen = creases & (steps(pixels, 5) < DRAWN_EDGE)
    # Of the creases nearby; it fades to 0 with the distance from them.
    share = blurred(unseen) / (blurred(creases) + 0.1 / sigma)
    smooth = as_complex(blurred(pairs * inside[..., None])) / (blurred(inside) + 1e-6)
    return slopes + (smooth - slopes) * smoothstep(2 * share - 0.2)


def _near_joints(segments: Segments, pose: Pose, box: Canvas) -> np.ndarray:
    """1 around the keypoints that two parts share, and 0 far from them."""
    sharing = sum(segments.members[segments.part == part].any(0) for part in np.unique(segments.part))
    y, x = np.ogrid[box.top : box.bottom, box.left : box.right]
    nearest = np.full((box.height, box.width), np.inf)
    for across, down in pose.points[(sharing > 1) & ~pose.hidden] - 0.5:
        nearest = np.minimum(nearest, (x - across) ** 2 + (y - down) ** 2)
    return smoothstep(3 - 3 * np.sqrt(nearest) / (WELD_REACH * segments.size))


def _of_parts(parts: FrameParts, box: Canvas) -> tuple[Slopes, np.ndarray]:
    """The slopes times their alpha, and that alpha."""
    posed = parts.posed
    layers = [(p.depth, *_prop(parts, name, box)) for name, p in parts.props.items()]
    order = posed.in_order()
    rows, columns, triangles, slopes, alphas = _fragments(parts.puppet, posed, order, box)
    depths = posed.depths[posed.mesh.segments[order[triangles]]]
    for depth in np.unique(depths):
        own = slice(*np.searchsorted(depths, [depth, depth + 1]))
        layers.append((depth, (rows[own], columns[own]), slopes[own], alphas[own]))
    picture, cover = np.zeros((box.height, box.width), np.complex64), np.zeros((box.height, box.width), "f")
    for _, places, slope, alpha in sorted(layers, key=lambda layer: layer[0]):
        picture[places] += (slope - picture[places]) * alpha
        cover[places] += (1 - cover[places]) * alpha
    return picture, cover


def _prop(parts: FrameParts, name: str, box: Canvas) -> tuple[tuple[np.ndarray, ...], Slopes, np.ndarray]:
    alpha = parts.prop_alpha(name, box)
    places = np.nonzero(alpha)
    return places, inflated(alpha)[places], alpha[places] / np.float32(255)


def _fragments(puppet: Puppet, posed: Posed, order: Indices, box: Canvas) -> tuple[np.ndarray, ...]:
    """Each visible one's row, column, place in `order`, slope and alpha, back to front."""
    triangles = posed.mesh.triangles[order]
    corners, texels = posed.vertices[triangles], posed.mesh.texels[order]
    fragments = posed.fragments(box)
    rows, columns, places = fragments.places()
    filter = cv2.INTER_NEAREST if puppet.filter == "nearest" else cv2.INTER_LINEAR
    samples = fragments.sampled(_normal_atlas(puppet), filter)[: len(rows)]
    seen = np.flatnonzero(samples[:, 3] > 0)

    def interpolated(values: Complex) -> Complex:
        """From each triangle's value, by way of the vertices, so that no facets show."""
        sums = np.zeros(len(posed.vertices), complex)
        np.add.at(sums, triangles, values[:, None])
        means = sums / np.bincount(triangles.ravel(), minlength=len(sums)).clip(1)
        return as_complex(posed.fragments(box, means).texels.reshape(-1, 2)[seen])

    # A gradient goes to the canvas by the transpose of the texel's Jacobian, whose columns these are.
    e, f = (corners[:, 1:] - corners[:, :1]).T
    s, t = (texels[:, 1:] - texels[:, :1]).T
    winding = np.sign((e.conj() * f).imag)
    per_x, per_y = winding * (s * f.imag - t * e.imag), winding * (t * e.real - s * f.real)
    flat = as_complex(samples[seen]).conj()
    turned = (flat * interpolated(per_x)).real + 1j * (flat * interpolated(per_y)).real
    return rows[seen], columns[seen], places[seen], unit(turned) * np.abs(flat), samples[seen, 3]


@lru_cache(4)
def _normal_atlas(puppet: Puppet) -> np.ndarray:
    """[height, width, (x, y, unused, alpha)]"""
    atlas = puppet.atlas / np.float32(255)
    for window in map(puppet.window, range(len(puppet.tiles))):
        atlas[window][..., :2] = as_pairs(inflated(puppet.atlas[window][..., 3]))
    return atlas
