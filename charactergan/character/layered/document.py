"""A layered file, whatever its format."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

from charactergan.core.canvas import Canvas, Pixels, union
from charactergan.core.limits import MAX_ART_LAYER_PIXELS, MAX_ART_LAYERS, MAX_CANVAS_SIDE, MAX_GROUP_DEPTH
from charactergan.errors import CharacterGANError


class Role(Enum):
    PAINT = auto()
    BLEND = auto()  # changes the colours below it, and is plain paint where there are none
    MODIFY = auto()  # shows only on what is below it: a clipped layer, an adjustment, an eraser


@dataclass(frozen=True, eq=False)
class Node:
    """A layer, or a group of them."""

    name: str
    visible: bool
    opacity: float
    role: Role
    box: Canvas  # all that it can touch, which may reach beyond the canvas
    children: "tuple[Node, ...] | None" = None  # back to front
    handle: Any = None  # what its format's reader knows it by
    fault: str = ""  # why it cannot be drawn as it was painted, which matters only if it shows in a drawing

    def descendants(self) -> Iterator["Node"]:
        for child in self.children or ():
            yield child
            yield from child.descendants()

    def leaves(self) -> list["Node"]:
        """The layers that show once this node does, back to front."""
        if self.children is None:
            return [self]
        return [leaf for child in self.children if child.visible for leaf in child.leaves()]


@dataclass(frozen=True, eq=False)
class Document:
    path: Path
    root: Node  # its box is the canvas
    paint: Callable[[Node, Canvas], Pixels]  # every node of a tree, hidden or not
    preview: Callable[[], Pixels | None]  # what showed in the painting program, if it saved that

    def picture(self, leaves: Iterable[Node], box: Canvas, opaque: Node | None = None) -> Pixels:
        """These layers alone, hidden or not, in their groups. The opacity of `opaque` is taken as full."""
        shown = set(leaves)

        def pruned(node: Node) -> Node | None:
            children = node.children and tuple(filter(None, map(pruned, node.children)))
            if children or node in shown:
                return replace(node, children=children, opacity=1 if node is opaque else node.opacity)
            return None

        return self.paint(pruned(self.root) or replace(self.root, children=()), box)

    def refuse_faults(self, node: Node) -> None:
        """Of the node, and of all that shows once it does."""
        if node.fault:
            raise CharacterGANError(f'{self.path}: "{node.name}" {node.fault}')
        for child in node.children or ():
            if child.visible:
                self.refuse_faults(child)

    def box_of(self, leaves: Iterable[Node]) -> Canvas:
        """What they can touch of the canvas."""
        boxes = (leaf.box.overlap(self.root.box) for leaf in leaves)
        return union([box for box in boxes if box.width and box.height] or [Canvas(0, 0, 1, 1)])


def refuse_too_large(path: Path, root: Node) -> None:
    """Judged by what the file declares, before any layer is decoded."""
    level = [root]
    for _ in range(MAX_GROUP_DEPTH + 2):
        level = [child for node in level for child in node.children or ()]
    if level:
        raise CharacterGANError(f"{path}: groups lie more than {MAX_GROUP_DEPTH} deep in each other.")
    nodes, canvas = list(root.descendants()), root.box
    if not (1 <= canvas.width <= MAX_CANVAS_SIDE and 1 <= canvas.height <= MAX_CANVAS_SIDE):
        raise CharacterGANError(
            f"{path}: the canvas is {canvas.width} x {canvas.height}, "
            f"and must be 1 to {MAX_CANVAS_SIDE} pixels a side."
        )
    refuse_too_many_layers(path, len(nodes))
    layers = [node for node in nodes if node.children is None]
    for layer in layers:
        if max(layer.box.width, layer.box.height) > 2 * MAX_CANVAS_SIDE:
            raise CharacterGANError(
                f'{path}: the layer "{layer.name}" is {layer.box.width} x {layer.box.height}, '
                f"and the limit is {2 * MAX_CANVAS_SIDE} pixels a side. Crop it to the canvas."
            )
    if sum(layer.box.width * layer.box.height for layer in layers) > MAX_ART_LAYER_PIXELS:
        raise CharacterGANError(
            f"{path}: the layers are more than the limit of {MAX_ART_LAYER_PIXELS // 10**6} million pixels "
            "in all. Merge some, or save the poses in several files."
        )


def refuse_too_many_layers(path: Path, count: int) -> None:
    if count > MAX_ART_LAYERS:
        raise CharacterGANError(f"{path}: {count} layers and groups, and the limit is {MAX_ART_LAYERS}.")
