"""OpenRaster: a zip of PNGs, and a stack.xml that lists them from the front to the back."""

import io
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.character.layered.compositing import OVER, Operation, as_pixels, composed, operation_called
from charactergan.character.layered.document import (
    Document,
    Node,
    Role,
    refuse_too_large,
    refuse_too_many_layers,
)
from charactergan.character.pictures import encode_png, read_picture, stored_size
from charactergan.core.canvas import Canvas, Pixels, reframed
from charactergan.core.limits import MAX_CANVAS_SIDE, MAX_STACK_BYTES
from charactergan.errors import CharacterGANError

PREVIEW = "mergedimage.png"
THUMBNAIL_SIDE = 256
NOT_PAINT = "is a vector, text or filter layer. Make it paint, or hide it."
UNKNOWN_BLEND = "has the blend mode {}, which cannot be read. Merge it into the layer below."


def read(path: Path) -> Document:
    def node_of(element: Element) -> Node:
        name, children, box = element.get("name", ""), None, canvas
        operation = _operation(element, element.get("alpha-preserve") == "true")
        fault = "" if operation.is_known else UNKNOWN_BLEND.format(element.get("composite-op"))
        if element.tag == "stack":
            children = children_of(element)
        elif (source := element.get("src", "")).lower().endswith(".png"):
            size = stored_size(path / source, 2 * MAX_CANVAS_SIDE, archive.open(source))
            box = Canvas(int(element.get("x", 0)), int(element.get("y", 0)), *size)
        else:
            fault = NOT_PAINT
        opacity = float(np.clip(float(element.get("opacity", 1)), 0, 1))
        visible = element.get("visibility") != "hidden"
        return Node(name, visible, opacity, operation.role, box, children, element, fault)

    def children_of(stack: Element) -> tuple[Node, ...]:
        return tuple(node_of(element) for element in reversed(stack))

    def member(name: str) -> Pixels:
        return read_picture(path / name, 2 * MAX_CANVAS_SIDE, archive.open(name))

    def painted(group: Node, below: np.ndarray, box: Canvas) -> np.ndarray:
        for node in group.children or ():
            if node.fault == NOT_PAINT:
                continue
            if node.children is None:
                layer = reframed(member(node.handle.get("src")), node.box, box) / np.float32(255)
            elif node.handle.get("isolation") == "auto" and node.opacity == 1 and node.role is Role.PAINT:
                below = painted(node, below, box)
                continue
            else:
                layer = painted(node, np.zeros_like(below), box)
            below = composed(below, layer, _operation(node.handle, node.role is Role.MODIFY), node.opacity)
        return below

    def paint(tree: Node, box: Canvas) -> Pixels:
        with _reading(path):
            return as_pixels(painted(tree, np.zeros((box.height, box.width, 4), np.float32), box))

    def preview() -> Pixels | None:
        with _reading(path):
            return member(PREVIEW) if PREVIEW in archive.namelist() else None

    with _reading(path):
        archive = ZipFile(io.BytesIO(path.read_bytes()))
        if archive.getinfo("stack.xml").file_size > MAX_STACK_BYTES:
            raise CharacterGANError(f"{path}: stack.xml is over the limit of {MAX_STACK_BYTES >> 20} MB.")
        image = ElementTree.fromstring(archive.read("stack.xml"))
        refuse_too_many_layers(path, len(image.findall("stack//*")))
        canvas = Canvas(0, 0, int(image.attrib["w"]), int(image.attrib["h"]))
        root = Node(path.stem, True, 1, Role.PAINT, canvas, children_of(image.findall("stack")[0]))
    refuse_too_large(path, root)
    return Document(path, root, paint, preview)


def _operation(element: Element, inherits_alpha: bool) -> Operation:
    return operation_called(element.get("composite-op", OVER), inherits_alpha)


def encode(
    picture: Pixels, layers: Sequence[ArtLayer], hidden: Mapping[str, Sequence[ArtLayer]] | None = None
) -> bytes:
    """The same layers give the same bytes. `hidden` are groups that go on top, by name."""
    height, width = picture.shape[:2]
    image = Element("image", version="0.0.5", w=str(width), h=str(height))
    stack, step = SubElement(image, "stack"), -(-max(width, height) // THUMBNAIL_SIDE)
    pictures = {PREVIEW: picture, "Thumbnails/thumbnail.png": picture[::step, ::step].copy()}
    groups = [
        (SubElement(stack, "stack", name=name, visibility="hidden"), own)
        for name, own in (hidden or {}).items()
    ]
    entries = [(parent, layer) for parent, own in (*groups, (stack, layers)) for layer in reversed(own)]
    for number, (parent, layer) in enumerate(entries):
        source, name = f"data/{number}.png", "".join(filter(str.isprintable, layer.name))
        SubElement(parent, "layer", name=name, src=source, x=str(layer.box.left), y=str(layer.box.top))
        pictures[source] = layer.pixels
    with ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(ZipInfo("mimetype"), "image/openraster")
        archive.writestr(ZipInfo("stack.xml"), ElementTree.tostring(image, "utf-8", xml_declaration=True))
        for name, pixels in pictures.items():
            archive.writestr(ZipInfo(name), encode_png(pixels))
    return file.getvalue()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, ElementTree.ParseError, LookupError, ValueError, RuntimeError) as error:
        raise CharacterGANError(f"{path}: the file is damaged, or is not OpenRaster ({error}).") from None
