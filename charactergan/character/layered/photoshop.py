"""PSD and PSB, read and composed by psd-tools."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from psd_tools import PSDImage
from psd_tools.api.layers import AdjustmentLayer, Group, Layer
from psd_tools.composite import composite
from psd_tools.compression import PSDDecompressionWarning
from psd_tools.constants import BlendMode, ColorMode, CompatibilityMode, Resource
from psd_tools.psd.descriptor import Bool

from charactergan.character.layered.document import Document, Node, Role, refuse_too_large
from charactergan.character.pictures import in_srgb
from charactergan.core.canvas import Canvas, Pixels
from charactergan.errors import CharacterGANError

MODES = {ColorMode.RGB: "RGB", ColorMode.GRAYSCALE: "L", ColorMode.CMYK: "CMYK"}


def read(path: Path) -> Document:
    def paint(tree: Node, box: Canvas) -> Pixels:
        nodes = {id(node.handle): node for node in tree.descendants() if node.handle is not None}
        with _reading(path):
            for node in nodes.values():
                node.handle.opacity = round(node.opacity * 255)
                if node.children is None and not isinstance(node.handle, AdjustmentLayer):
                    node.handle.clipping = node.role is Role.MODIFY
            viewport = box.left, box.top, box.right, box.bottom
            colour, _, alpha = composite(psd, viewport=viewport, layer_filter=lambda each: id(each) in nodes)
            return _pixels(psd, colour, alpha)

    def preview() -> Pixels | None:
        with _reading(path):
            return _pixels(psd, psd.numpy("color"), psd.numpy("shape")) if psd.has_preview() else None

    with _reading(path):
        psd = PSDImage.open(path)
        # Photoshop never clips a group, but Clip Studio and SAI do.
        psd.compatibility_mode = CompatibilityMode.CLIP_STUDIO_PAINT
        if psd.color_mode not in MODES or psd.depth not in (8, 16):
            raise CharacterGANError(
                f"{path}: {psd.depth}-bit {psd.color_mode.name.lower()} colour cannot be read. "
                "Convert it to RGB, grey or CMYK of 8 or 16 bits."
            )
        canvas = Canvas(0, 0, psd.width, psd.height)
        flattened = Node(path.stem, True, 1, Role.PAINT, canvas)
        root = Node(path.stem, True, 1, Role.PAINT, canvas, tuple(map(_node, psd)) or (flattened,))
    refuse_too_large(path, root)
    return Document(path, root, paint, preview)


def _node(layer: Layer) -> Node:
    children = tuple(map(_node, layer)) if isinstance(layer, Group) else None
    visible, layer.visible = layer.visible, True  # or psd-tools takes its group for empty
    left, top, right, bottom = layer.effects_bbox
    box = Canvas(left, top, right - left, bottom - top)
    name, fault = layer.name.strip("\0"), ""
    if layer.stroke and layer.stroke.enabled and not layer.has_pixels():
        # psd-tools would need aggdraw, which has no wheels for most Macs.
        layer.stroke.low_level[b"strokeEnabled"] = Bool(False)
        fault = "is a shape whose stroke was saved without pixels. Rasterize it, or hide it."
    return Node(name, visible, layer.opacity / 255, _role(layer), box, children, layer, fault)


def _role(layer: Layer) -> Role:
    if layer.clipping or isinstance(layer, AdjustmentLayer):
        return Role.MODIFY
    return Role.PAINT if layer.blend_mode in (BlendMode.NORMAL, BlendMode.PASS_THROUGH) else Role.BLEND


def _pixels(psd: PSDImage, colour: np.ndarray, alpha: np.ndarray) -> Pixels:
    mode = MODES[psd.color_mode]
    levels = 1 - colour if mode == "CMYK" else colour  # the file holds the paper that is left, not the ink
    shape = *alpha.shape[:2], Image.getmodebands(mode)
    data = np.broadcast_to(np.rint(levels.clip(0, 1) * 255).astype(np.uint8), shape).tobytes()
    image = Image.frombytes(mode, (shape[1], shape[0]), data)
    image.info["icc_profile"] = psd.image_resources.get_data(Resource.ICC_PROFILE)
    pixels = np.array(in_srgb(image).convert("RGBA"))
    pixels[..., 3:] = np.rint(alpha.clip(0, 1) * 255)
    pixels[pixels[..., 3] == 0] = 0
    return pixels


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        # psd-tools would only warn of a damaged layer, and paint it black.
        with warnings.catch_warnings(action="error", category=PSDDecompressionWarning):
            yield
    except CharacterGANError:
        raise
    except Exception as error:  # a damaged file can trip the parser in any way
        raise CharacterGANError(f"{path}: the file is damaged, or is no PSD ({error}).") from None
