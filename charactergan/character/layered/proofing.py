"""Checking our picture of a file against the one that the painting program saved in it.

Krita 5.1 leaves Inherit Alpha out of both PSD and OpenRaster, so shading spills over the canvas. The saved
picture tells which layers had it.
"""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from charactergan.character.layered.document import Document, Node, Role
from charactergan.character.layered.layer_names import plain_name
from charactergan.character.layered.plain_layers import MOST_AMISS, NOTICEABLE, without_hairlines
from charactergan.core.alpha import on_backdrop

MOST_SUSPECTS = 40


def proofed(document: Document, note: Callable[[str], None]) -> Document:
    canvas, saved = document.root.box, document.preview()
    if saved is None or saved.shape[:2] != (canvas.height, canvas.width):
        return document
    wanted = on_backdrop(saved, 255)
    figure = np.count_nonzero(np.abs(wanted - wanted[0, 0]).max(2) > NOTICEABLE / 2)

    def amiss(clipped: Collection[Node]) -> np.ndarray:
        tried = _with_clipped(document, clipped)
        difference = np.abs(on_backdrop(tried.picture(tried.root.leaves(), canvas), 255) - wanted).max(2)
        return without_hairlines(difference) > NOTICEABLE / 2

    wrong = amiss(())
    if not figure or wrong.sum() <= MOST_AMISS * figure:
        return document

    def is_there(leaf: Node) -> bool:
        box = document.box_of([leaf])
        return bool(wrong[box.slices_in(canvas)][document.picture([leaf], box)[..., 3] > 0].any())

    groups = [document.root, *document.root.descendants()]
    above_another = [node for group in groups for node in (group.children or ())[1:] if node.children is None]
    free, showing = [leaf for leaf in above_another if leaf.role is not Role.MODIFY], document.root.leaves()
    clipped = [leaf for leaf in free if leaf in showing and is_there(leaf)][-MOST_SUSPECTS:]
    # All at once and then released one by one, since two layers may spill on the same place.
    least = amiss(clipped).sum()
    for suspect in tuple(clipped):
        others = [leaf for leaf in clipped if leaf is not suspect]
        if (count := amiss(others).sum()) <= least:
            clipped, least = others, count

    if clipped and least < wrong.sum() / 2:
        names = {plain_name(leaf.name): leaf.name for leaf in clipped}
        hidden_alike = [leaf for leaf in free if leaf not in showing and plain_name(leaf.name) in names]
        quoted = ", ".join(f'"{name}"' for name in names.values())
        note(f"{document.path.name}: the export lost Inherit Alpha. It is put back on layers named {quoted}.")
        document = _with_clipped(document, clipped + hidden_alike)
    else:
        least = wrong.sum()
    if least > 5 * MOST_AMISS * figure:
        note(
            f"{document.path.name} looks different here than where it was painted, so look at the drawings. "
            "Merge any layer that has a style, a filter or Inherit Alpha into what it acts on."
        )
    return document


def _with_clipped(document: Document, clipped: Collection[Node]) -> Document:
    def changed(node: Node) -> Node:
        children = node.children and tuple(map(changed, node.children))
        return replace(node, children=children, role=Role.MODIFY if node in clipped else node.role)

    return replace(document, root=changed(document.root))
