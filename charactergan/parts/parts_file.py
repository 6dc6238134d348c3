"""The parts as a layered file, and what has been painted in one since."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image

from charactergan.character.character import ArtLayer
from charactergan.character.layered import openraster
from charactergan.character.layered.document import Document, Node
from charactergan.character.layered.formats import is_layered, read_document
from charactergan.character.layered.plain_layers import flattened, trimmed_layer
from charactergan.core.canvas import Canvas, reframed, union
from charactergan.core.files import require_replaceable, write_whole
from charactergan.core.names import folded
from charactergan.errors import CharacterGANError
from charactergan.model.model_file import load_model
from charactergan.model.versions import DIGITS, kept_with, model_of
from charactergan.parts.paint import Change, Paint
from charactergan.parts.pictures import Parts

# Paint programs keep nothing of ours but layers, so a name says which model the file was written from.
MARKS = "Made-up paint [{}]"
MARKS_NAME = re.compile(r"Made-up paint(?: \[(\w+)\])?")


def write_parts(model: Path | str, path: Path | str) -> tuple[str, ...]:
    """Returns the parts' names, back to front."""
    model, path = Path(model), Path(path)
    if path.suffix.lower() not in ENCODERS:
        raise CharacterGANError(f"{path}: end the name with {' or '.join(ENCODERS)}.")
    parts = Parts(load_model(model))
    order, canvas = parts.back_to_front(), parts.model.info.canvas
    require_replaceable(path, "unpainted parts file", lambda file: holds_nothing_new(model, file))
    layers, marks = ([_as_drawn(parts, each[n]) for n in order] for each in (parts.pictures, parts.made_up()))
    marks = [replace(mark, name=f"Made up: {mark.name}") for mark in marks if mark.pixels.any()]
    group = MARKS.format(parts.model.info.fingerprint[:DIGITS])
    write_whole(path, ENCODERS[path.suffix.lower()](canvas, layers, group, marks))
    return tuple(layer.name for layer in layers)


def read_paint(model: Path, path: Path) -> Paint:
    """What differs from the parts that were written, though the model may have been trained on since."""
    if not is_layered(path):
        raise CharacterGANError(f"{path}: a parts file has layers, and ends with {' or '.join(ENCODERS)}.")
    document = read_document(path)
    version = _version(document)
    parts = Parts(load_model((version and kept_with(model_of(model), version)) or model))
    info, names, canvas = parts.model.info, parts.puppet.part_names, document.root.box
    if canvas != info.canvas:
        raise CharacterGANError(
            f"{path}: its canvas is {canvas.width} x {canvas.height}, and the character's is "
            f"{info.canvas.width} x {info.canvas.height}. Paint on the file that `parts` writes, "
            "and keep its size."
        )
    layers, changes = _layers_by_part(document, names), {}
    if not layers:
        raise CharacterGANError(f"{path}: no layer has a part's name. The parts are {', '.join(names)}.")
    for part, leaves in layers.items():
        box, before = document.box_of(leaves), parts.pictures[part]
        after = _as_drawn(parts, trimmed_layer(ArtLayer("", box, document.picture(leaves, box))))
        box = union([before.box, after.box]).overlap(canvas)
        change = Change(box, *(reframed(each.pixels, each.box, box) for each in (before, after)))
        if change.mask.any():
            changes[part] = change
    points = parts.points(parts.tiles.bind)
    return Paint(info.fingerprint[:DIGITS], info.skeleton.keypoints, points, names, changes)


def holds_nothing_new(model: Path, path: Path) -> bool:
    """Whether it is a parts file with no layer of the artist's own, and the model has all of its paint."""
    try:
        document, paint, parts = read_document(path), read_paint(model, path), Parts(load_model(model))
    except CharacterGANError:
        return False
    now = {picture.name: picture for picture in parts.pictures}
    for part, change in paint.changes.items():
        if not (picture := now.get(paint.parts[part])):
            return False
        missing = replace(change, before=reframed(picture.pixels, picture.box, change.box))
        if (missing.mask & change.mask).any():
            return False
    others = [node for node in document.root.children or () if not MARKS_NAME.match(node.name)]
    return bool(_version(document)) and all(n.name in paint.parts and n.children is None for n in others)


def _version(document: Document) -> str:
    names = (MARKS_NAME.match(node.name) for node in document.root.descendants())
    return next((name[1] for name in names if name and name[1]), "")


def _layers_by_part(document: Document, names: Sequence[str]) -> dict[int, list[Node]]:
    """A part's own layer or group counts even if it is hidden. Any other layer joins the part below it."""
    numbers = {folded(name): number for number, name in enumerate(names)}
    layers: dict[int, list[Node]] = {}
    below: list[Node] = []  # a background belongs to no part

    def visit(group: Node, shown: bool) -> None:
        nonlocal below
        for node in group.children or ():
            part = numbers.get(folded(node.name))
            if MARKS_NAME.match(node.name) or node.name.startswith("Made up: "):
                continue
            if part is None and node.children is not None:
                visit(node, shown and node.visible)
            elif part is not None or (shown and node.visible):
                document.refuse_faults(node)
                below = below if part is None else layers.setdefault(part, [])
                below += node.leaves()

    visit(document.root, True)
    return layers


def _as_drawn(parts: Parts, layer: ArtLayer) -> ArtLayer:
    """Facing as the rest drawing's file does, or back again."""
    return layer.flipped(parts.model.info.canvas.width) if parts.is_flipped(parts.tiles.bind) else layer


def _openraster(canvas: Canvas, layers: Sequence[ArtLayer], group: str, marks: Sequence[ArtLayer]) -> bytes:
    return openraster.encode(flattened(layers, canvas), layers, {group: marks})


def _photoshop(canvas: Canvas, layers: Sequence[ArtLayer], group: str, marks: Sequence[ArtLayer]) -> bytes:
    from psd_tools import PSDImage  # which is slow to load

    psd, made = PSDImage.new("RGBA", (canvas.width, canvas.height)), []
    for layer in (*layers, *marks):
        made.append(
            psd.create_pixel_layer(Image.fromarray(layer.pixels), top=layer.box.top, left=layer.box.left)
        )
        made[-1].name = layer.name  # only this way is it stored as Unicode
    psd.create_group(made[len(layers) :], group, open_folder=False).visible = False
    psd.save(file := io.BytesIO())
    return file.getvalue()


ENCODERS = {".ora": _openraster, ".psd": _photoshop}
