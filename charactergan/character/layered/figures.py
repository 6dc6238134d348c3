"""Which groups of a layered file are poses. Names cannot tell, so their pictures do.

Poses are alike in their amounts of each colour, and leave little else. A figure's parts are not.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.character.cutting.backdrop import contrast_with, find_backdrop
from charactergan.character.layered.document import Document, Node, Role
from charactergan.character.layered.layer_names import plain_name
from charactergan.character.layered.plain_layers import flattened
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import overlap

THUMBNAIL = 384
ALIKE = 0.55  # the share of their colours that two poses have in common
LEFT_OVER = 0.1  # of a pose's area, for each pose beyond the first: a sketch, a title, a shadow
SAME_OUTLINE = 0.97  # groups that overlap this much are versions of one thing


class Poses(StrEnum):
    AUTO = "auto"
    GROUPS = "groups"  # each group at the top is a pose; if there are none, each layer is
    FILE = "file"  # the file is one pose


@dataclass(frozen=True, eq=False)
class Figure:
    name: str
    node: Node
    shared: tuple[Node, ...] = ()  # adjustments and clipped layers outside it
    passed_over: tuple[Node, ...] = ()  # what lay beside it, and is no pose


class Survey:
    """A document's layers, seen small."""

    def __init__(self, document: Document) -> None:
        self._document, canvas = document, document.root.box
        self._step = -(-max(canvas.width, canvas.height) // THUMBNAIL)
        self._canvas = Canvas(0, 0, -(-canvas.width // self._step), -(-canvas.height // self._step))
        self._small, self._look = cache(self._small_layer), cache(self._small_picture)
        self.is_background = cache(self._is_background)

    def figures(self, poses: Poses) -> list[Figure]:
        root = self._document.root
        if poses is Poses.AUTO:
            return self._figures_in(root)
        inner = self._painted(root)
        chosen = [node for node in inner if node.children is not None] or inner
        if poses is Poses.FILE or not chosen:
            return [Figure(root.name, root)]
        return _among(
            root, [Figure(node.name, node) for node in chosen], [n for n in inner if n not in chosen]
        )

    def shown_leaves(self, figure: Figure) -> list[Node]:
        """Less the background, unless that is all there is: then it was drawn on."""
        leaves, is_whole = figure.node.leaves(), figure.node is self._document.root
        painted = [leaf for leaf in leaves if not self.is_background(leaf)]
        has_paint = any(leaf.role is not Role.MODIFY and self._has_paint(leaf) for leaf in painted)
        return leaves if is_whole and not has_paint else painted

    def side_by_side(self, figures: Sequence[Figure]) -> bool:
        """Whether the poses are spread over a sheet, and not drawn one over the other."""
        outlines = np.array([self._look(figure.node)[..., 3] > 25 for figure in figures])
        return len(figures) > 1 and bool(outlines.any(0).sum() > 0.9 * outlines.sum())

    def _is_background(self, leaf: Node) -> bool:
        """Paper, a wash or scenery: it fills the canvas, and is not a drawing on a flat colour."""
        box, canvas = self._document.box_of([leaf]), self._document.root.box
        if leaf.role is Role.MODIFY or box.width * box.height < 0.95 * canvas.width * canvas.height:
            return False
        pixels = self._small(leaf).pixels.copy()
        if np.mean(pixels[..., 3] > 0) < 0.95:
            return False
        pixels[..., 3] = 255
        backdrop = find_backdrop(pixels)
        return not backdrop or bool(np.mean(contrast_with(pixels, backdrop) > 50) < 0.002)

    def _figures_in(self, group: Node) -> list[Figure]:
        found, children = [], self._painted(group)
        for child in children:
            inner = self._figures_in(child)
            prefix = f"{child.name} " if len(inner) > 1 and len(children) > 1 else ""
            found += [replace(figure, name=prefix + figure.name) for figure in inner]
        if not (poses := self._poses_among(found, group)):
            return [Figure(group.name, group)]
        return _among(group, poses, [figure.node for figure in found if figure not in poses])

    def _poses_among(self, found: Sequence[Figure], group: Node) -> list[Figure]:
        if len(found) < 2:
            return []
        looks = [self._look(figure.node) for figure in found]
        colours = np.array([_colours(look) for look in looks])
        areas = colours.sum(1)
        alike = np.array([np.minimum(row, colours).sum(1) for row in colours])
        alike = alike > ALIKE * np.maximum(areas, areas[:, None])
        typical = (alike @ areas).argmax()
        chosen, outline = alike[typical], looks[typical][..., 3] > 25
        if all(overlap(outline, looks[n][..., 3] > 25) > SAME_OUTLINE for n in np.flatnonzero(chosen)):
            return []
        showing = set(group.leaves())
        shows = np.array([not showing.isdisjoint(figure.node.leaves()) for figure in found])
        # A pose in other colours is still known by its layers, once several others agree.
        names = [{plain_name(leaf.name) for leaf in figure.node.leaves()} for figure in found]
        named_alike = np.array(
            [len(each & names[typical]) > max(len(names[typical]) / 2, 2) for each in names]
        )
        room = min(LEFT_OVER * (chosen.sum() - 1), 1) * areas[typical]
        chosen = chosen | (named_alike & (areas > ALIKE * areas[typical]) & (chosen.sum() > 2))
        if areas[shows & ~chosen].sum() > room:
            return []
        return [figure for figure, is_pose in zip(found, chosen, strict=True) if is_pose]

    def _painted(self, group: Node) -> list[Node]:
        children = [child for child in group.children or () if child.role is not Role.MODIFY]
        return [child for child in children if self._has_paint(child)]

    def _has_paint(self, node: Node) -> bool:
        if node.children is not None:
            return bool(self._painted(node))
        return not self.is_background(node) and bool(self._small(node).pixels.any())

    def _small_picture(self, node: Node) -> Pixels:
        leaves = [leaf for leaf in node.leaves() if leaf.role is not Role.MODIFY]
        return flattened([self._small(leaf) for leaf in leaves if not self.is_background(leaf)], self._canvas)

    def _small_layer(self, leaf: Node) -> ArtLayer:
        step, box = self._step, self._document.box_of([leaf]).snapped(self._step)
        pixels = self._document.picture([leaf], box)[::step, ::step].copy()
        return ArtLayer(leaf.name, Canvas(box.left // step, box.top // step, *pixels.shape[1::-1]), pixels)


def _among(group: Node, poses: Sequence[Figure], others: Sequence[Node]) -> list[Figure]:
    shared = [child for child in group.children or () if child.role is Role.MODIFY and child.visible]
    return [
        replace(pose, shared=(*pose.shared, *shared), passed_over=(*pose.passed_over, *others))
        for pose in poses
    ]


def _colours(pixels: Pixels) -> np.ndarray:
    return np.bincount((pixels[pixels[..., 3] > 12, :3] // 64) @ (16, 4, 1), minlength=64)
