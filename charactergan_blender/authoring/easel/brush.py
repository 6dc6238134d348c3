"""Boxes, lines, pictures and words on the screen."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import blf
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from charactergan.core.pose import Points

from ...preview.overlay import capsule
from ...scene.surface import CORNERS, as_floats
from .arrangement import Box, interface_scale
from .cut_outs import CutOut

Colour = tuple[float, float, float]

TRIANGLES = ((0, 1, 2), (0, 2, 3))
CHECKS = (0.42, 0.5)  # greys on which both a white fringe and a dark outline show
CHECKS_ACROSS = 32
FONT = 0


def fill(box: Box, colour: Colour) -> None:
    _triangles(_corners(box)[np.ravel(TRIANGLES)], colour)


def lines(ends: Sequence[tuple[Points, Points]], width: float, colour: Colour) -> None:
    if ends:
        _triangles(np.concatenate([capsule(a, b, width * interface_scale()) for a, b in ends]), colour)


def dots(spots: Sequence[Points], width: float, colour: Colour) -> None:
    lines([(spot, spot) for spot in spots], width, colour)


def picture(cut_out: CutOut, box: Box, small: bool = False) -> None:
    shader = gpu.shader.from_builtin("IMAGE")
    shader.uniform_sampler("image", _thumbnail(cut_out) if small else _whole(cut_out))
    content = {"pos": _corners(box).tolist(), "texCoord": CORNERS}
    batch_for_shader(shader, "TRIS", content, indices=TRIANGLES).draw(shader)


def words(text: str, middle: Points, size: float, colour: Colour, room: float = np.inf) -> None:
    """Centred, and made smaller if they would be wider than `room`."""
    size *= interface_scale()
    blf.size(FONT, size)
    blf.size(FONT, size := size * min(room / max(blf.dimensions(FONT, text)[0], 1), 1))
    blf.position(FONT, round(middle[0] - blf.dimensions(FONT, text)[0] / 2), round(middle[1] - size / 3), 0)
    blf.color(FONT, *colour, 1)
    blf.draw(FONT, text)


def tag(text: str, spot: Points, colour: Colour, others: Points, backing: Colour) -> None:
    """A name beside a keypoint, at the corner where it covers the fewest `others`."""
    unit, size = interface_scale(), 12
    blf.size(FONT, size * unit)
    half = np.array([blf.dimensions(FONT, text)[0] / 2 + 4 * unit, 9 * unit])
    middles = (spot + (half + 10 * unit) * way for way in ((1, 1), (1, -1), (-1, 1), (-1, -1)))
    boxes = (Box(*(middle - half), *(middle + half)) for middle in middles)
    box = min(boxes, key=lambda box: sum(map(box.grown(6 * unit).holds, others)))
    fill(box, backing)
    words(text, box.middle, size, colour)


def forget_textures() -> None:
    _whole.cache_clear()
    _thumbnail.cache_clear()


def _corners(box: Box) -> Points:
    return np.array(CORNERS) * box.size + (box.left, box.bottom)


def _triangles(corners: Points, colour: Colour) -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.uniform_float("color", (*colour, 1))
    batch_for_shader(shader, "TRIS", {"pos": corners.astype(np.float32)}).draw(shader)


@lru_cache(2)
def _whole(cut_out: CutOut) -> Any:
    return _on_checks(cut_out.pixels)


@lru_cache(96)
def _thumbnail(cut_out: CutOut) -> Any:
    return _on_checks(cut_out.thumbnail)


def _on_checks(pixels: np.ndarray) -> Any:
    height, width = pixels.shape[:2]
    colours = as_floats(pixels).reshape(height, width, 4)
    rows, columns = np.ogrid[:height, :width]
    side = max(max(height, width) // CHECKS_ACROSS, 2)
    checks = np.array(CHECKS, np.float32)[(rows // side + columns // side) % 2, None]
    colours[..., :3] = checks + (colours[..., :3] - checks) * colours[..., 3:]
    # The screen's buffer turns linear light into sRGB, and GPUs differ in how they fill an sRGB texture.
    colours = np.where(colours < 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4)
    colours[..., 3] = 1
    data = gpu.types.Buffer("FLOAT", colours.size, colours.ravel())
    return gpu.types.GPUTexture((width, height), format="RGBA16F", data=data)
