"""The drawings in a layered file, each with its layers as plain pictures that add up to it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.character.cutting.backdrop import has_transparency
from charactergan.character.cutting.masks import distance_to, without_holes
from charactergan.character.cutting.sketches import is_sketch
from charactergan.character.layered.document import Document, Node, Role
from charactergan.character.layered.figures import Figure, Poses, Survey
from charactergan.character.layered.formats import read_document
from charactergan.character.layered.plain_layers import adds_up, cropped, flattened
from charactergan.character.layered.proofing import proofed
from charactergan.core.alpha import on_backdrop
from charactergan.core.canvas import Canvas, Pixels, reframed
from charactergan.core.limits import MAX_DRAWING_SIDE
from charactergan.core.masks import extent
from charactergan.errors import CharacterGANError

MARGIN = 0.1  # of its longer side, around a figure that is cut from a larger canvas


@dataclass(frozen=True, eq=False)
class LayeredDrawing:
    name: str
    pixels: Pixels
    layers: tuple[ArtLayer, ...]


@dataclass(frozen=True, eq=False)
class _Piece:
    name: str  # with those of its groups
    role: Role
    leaves: list[Node]


def drawings_in(path: Path, poses: Poses, note: Callable[[str], None]) -> Iterator[LayeredDrawing]:
    document = proofed(read_document(path), note)
    survey = Survey(document)
    figures, canvas = survey.figures(poses), document.root.box
    _tell(document, survey, figures, note)
    keeps_canvas = max(canvas.width, canvas.height) <= MAX_DRAWING_SIDE and not survey.side_by_side(figures)
    # Artists fade the poses that they are not working on.
    faded = len({figure.node.opacity for figure in figures}) > 1
    for figure in figures:
        for node in (figure.node, *figure.shared):
            document.refuse_faults(node)
        opaque = figure.node if faded else None
        leaves = survey.shown_leaves(figure)
        shared = [leaf for node in figure.shared for leaf in node.leaves()]
        reach = document.box_of(leaf for leaf in leaves if leaf.role is not Role.MODIFY)
        if not leaves or not (whole := cropped("", document.picture(leaves + shared, reach, opaque), reach)):
            continue
        frame = canvas if keeps_canvas else _around(path, figure, whole.box)
        pixels = reframed(whole.pixels, whole.box, frame)
        if paper := [leaf for leaf in document.root.leaves() if survey.is_background(leaf)]:
            pixels = _on_paper(pixels, document, paper) if _is_line_art(pixels) else pixels
        layers: tuple[ArtLayer, ...] = ()
        # Blending within a group may be more than plain layers can say. Then the group stays whole.
        for depth in (np.inf, 0) if has_transparency(pixels) else ():
            pieces = [p for p in _pieces(figure.node, depth) if not all(map(survey.is_background, p.leaves))]
            found = _layers(document, [*pieces, _Piece("", Role.MODIFY, shared)], opaque, frame)
            if adds_up(found, pixels):
                layers = found
                break
        yield LayeredDrawing(figure.name, pixels, layers if len(layers) > 1 else ())


def layers_in(path: Path) -> tuple[ArtLayer, ...]:
    """Of a file that is one drawing and nothing else."""
    document = read_document(path)
    document.refuse_faults(document.root)
    return _layers(document, list(_pieces(document.root, np.inf)), None, document.root.box)


def _tell(document: Document, survey: Survey, figures: Sequence[Figure], note: Callable[[str], None]) -> None:
    showing, used = document.root.leaves(), survey.shown_leaves(figures[0])
    left_out = [node for figure in figures for node in figure.passed_over]
    hidden = [node for node in document.root.children or () if not node.visible]
    if figures[0].node is document.root and len(hidden) > 1:
        note(
            f"{document.path.name} is taken as one pose, without its {len(hidden)} hidden groups and layers. "
            "If those are poses, import it with each group as a pose (--poses groups)."
        )
    left_out += [leaf for leaf in showing if survey.is_background(leaf) and leaf not in used]
    if names := ", ".join(dict.fromkeys(f'"{node.name}"' for node in left_out)):
        note(f"{document.path.name}: left out, as no part of a pose: {names}.")


def _is_line_art(pixels: Pixels) -> bool:
    """Outlines with nothing in them: the paper is the figure's colour."""
    lines = pixels[..., 3] > 25
    closed = without_holes(distance_to(lines) < 0.015 * extent(lines))
    return is_sketch(lines) and bool(2 * lines.sum() < (distance_to(~closed) > 0.015 * extent(lines)).sum())


def _on_paper(pixels: Pixels, document: Document, paper: Sequence[Node]) -> Pixels:
    """On the background's usual colour, to be cut out like a flat drawing."""
    colour = np.median(document.picture(paper, document.root.box)[::8, ::8, :3], axis=(0, 1))
    flat = on_backdrop(pixels, colour.round()).round().astype(np.uint8)
    return np.dstack([flat, np.full_like(pixels[..., 3], 255)])


def _around(path: Path, figure: Figure, box: Canvas) -> Canvas:
    side = max(box.width, box.height)
    if side > MAX_DRAWING_SIDE:
        raise CharacterGANError(
            f'{path}: "{figure.name}" is {box.width} x {box.height}, '
            f"larger than the limit of {MAX_DRAWING_SIDE} pixels a side."
        )
    return box.grown(min(int(MARGIN * side), (MAX_DRAWING_SIDE - side) // 2))


def _pieces(group: Node, depth: float, prefix: str = "") -> Iterator[_Piece]:
    for child in group.children or ():
        if child.visible and child.children is not None and child.role is Role.PAINT and depth:
            yield from _pieces(child, depth - 1, f"{prefix}{child.name}/")
        elif child.visible:
            yield _Piece(prefix + child.name, child.role, child.leaves())


def _layers(
    document: Document, pieces: Sequence[_Piece], opaque: Node | None, frame: Canvas
) -> tuple[ArtLayer, ...]:
    layers: list[ArtLayer] = []
    if sum(piece.role is not Role.MODIFY for piece in pieces) < 2:
        return ()
    for number, piece in enumerate(pieces):
        if piece.role is Role.MODIFY:
            continue
        box, above = document.box_of(piece.leaves), pieces[number + 1 :]
        modifiers, blends = (
            [leaf for other in above if other.role is role for leaf in other.leaves]
            for role in (Role.MODIFY, Role.BLEND)
        )
        pixels = document.picture(piece.leaves + modifiers, box, opaque)
        if blends:
            pixels[..., :3] = document.picture(piece.leaves + modifiers + blends, box, opaque)[..., :3]
        if piece.role is Role.BLEND:  # the layers below have taken their share of it
            pixels[..., 3] = np.rint(pixels[..., 3] * (1 - flattened(layers, box)[..., 3] / 255))
        if layer := cropped(piece.name, pixels, box):
            layers.append(layer)
    return tuple(layer.moved(-frame.left, -frame.top) for layer in layers)
