"""One layer on those below it, as in the W3C's Compositing and Blending, which OpenRaster follows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from charactergan.character.layered.document import Role
from charactergan.core.canvas import Pixels

OVER = "svg:src-over"
CLIPPING = ("src_atop", "dst_in", "dst_out")
# OpenRaster's, Krita's and MyPaint's names, where Photoshop has another.
ALIASES = {
    "src_over": "normal",
    "spectral_wgm": "normal",  # MyPaint's default, Pigment. It differs only in how sheer colours mix
    "plus": "linear_dodge",
    "add": "linear_dodge",
    "dodge": "color_dodge",
    "burn": "color_burn",
    "diff": "difference",
    "erase": "dst_out",
    "luminize": "luminosity",
    "soft_light_svg": "soft_light",
    "hard_mix_photoshop": "hard_mix",
}


@dataclass(frozen=True)
class Operation:
    blend: str  # a name of psd-tools' blend modes
    clipping: str  # one of CLIPPING, or "" to paint over

    @property
    def is_known(self) -> bool:
        return self.blend == "normal" or _blend_function(self.blend) is not None

    @property
    def role(self) -> Role:
        return Role.MODIFY if self.clipping else Role.PAINT if self.blend == "normal" else Role.BLEND


def operation_called(name: str, inherits_alpha: bool) -> Operation:
    bare = name.rpartition(":")[2].replace("-", "_").replace(" ", "_")
    bare = ALIASES.get(bare, bare)
    if bare in CLIPPING:
        return Operation("normal", bare)
    return Operation(bare, "src_atop" if inherits_alpha else "")


def composed(below: np.ndarray, layer: np.ndarray, operation: Operation, opacity: float) -> np.ndarray:
    """All are [height, width, 4], 0 to 1, with straight alpha. An unknown blend is taken as normal."""
    ground, under = below[..., :3], below[..., 3:]
    colour, alpha = layer[..., :3], layer[..., 3:] * opacity
    if operation.clipping in ("dst_in", "dst_out"):
        return np.dstack([ground, under * (alpha if operation.clipping == "dst_in" else 1 - alpha)])
    blend = None if operation.blend == "normal" else _blend_function(operation.blend)
    blended = blend(ground, colour) if blend else colour
    if operation.clipping:
        return np.dstack([ground + alpha * (blended - ground), under])
    total = alpha + under * (1 - alpha)
    share = alpha / np.maximum(total, 1e-6)
    return np.dstack([ground + share * (colour + under * (blended - colour) - ground), total])


def _blend_function(name: str) -> Callable[[np.ndarray, np.ndarray], np.ndarray] | None:
    # Late, since training reads its layers through here and needs none of this.
    from psd_tools.composite.blend import BLEND_FUNC
    from psd_tools.constants import BlendMode

    mode = BlendMode.__members__.get(name.upper())
    return BLEND_FUNC.get(mode) if mode else None


def as_pixels(picture: np.ndarray) -> Pixels:
    pixels = np.rint(picture.clip(0, 1) * 255).astype(np.uint8)
    pixels[pixels[..., 3] == 0] = 0
    return pixels
