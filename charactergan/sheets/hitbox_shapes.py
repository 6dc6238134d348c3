"""The box or polygon that each hitbox has in a frame."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import cv2
import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.names import folded, spellings
from charactergan.core.pose import Points, Pose
from charactergan.errors import CharacterGANError
from charactergan.sheets.clip import Clip
from charactergan.sheets.hitbox import HIT, Hitbox, require_names
from charactergan.sheets.models import Renderers
from charactergan.sheets.settings import HitboxShape

if TYPE_CHECKING:
    from charactergan.rendering.renderer import Renderer

MOST_CORNERS = 8  # Box2D's limit
SOLID = 127  # alpha; a glow or a shadow is not hit


def hitboxes_of_parts(renderer: "Renderer | None") -> list[Hitbox]:
    """A hurtbox for each part and a hitbox for each prop. With no parts, one for the whole figure."""
    if not (renderer and renderer.model.part_names):
        return [Hitbox("Body")]
    props = [switch.name for switch in renderer.info.skeleton.switches if switch.kind == "prop"]
    names = spellings([*renderer.model.part_names, *props]).values()
    return [Hitbox(name, HIT, (name,)) if name in props else Hitbox(name, parts=(name,)) for name in names]


def check_hitboxes(hitboxes: Sequence[Hitbox], renderers: Sequence["Renderer"]) -> None:
    """One view may lack a part that another has."""
    require_names(hitboxes)
    known = spellings(part for each in renderers for box in hitboxes_of_parts(each) for part in box.parts)
    for hitbox in hitboxes if known else ():
        for part in (part for part in hitbox.parts if folded(part) not in known):
            raise CharacterGANError(
                f'The hitbox "{hitbox.name}" names "{part}", which is no part or prop. '
                f"The choices are {', '.join(known.values())}."
            )


def with_hitboxes(clip: Clip, renderers: Renderers) -> Clip:
    check_hitboxes(clip.hitboxes, list(renderers.values()))
    return replace(clip, hitboxes=clip.hitboxes or tuple(hitboxes_of_parts(renderers.get(clip.model))))


def shapes_of(
    hitboxes: Sequence[Hitbox],
    shape: HitboxShape,
    whole: Points,
    renderer: "Renderer | None",
    pose: Pose | None,
) -> dict[str, Points]:
    """Clockwise corners, by name, for those that have anything to cover. `whole` is the picture's hull."""
    hulls = _part_hulls(renderer, pose) if renderer and pose else None
    shapes = {}
    for hitbox in hitboxes:
        names = set(map(folded, hitbox.parts))
        own = [hull for name, hull in hulls if folded(name) in names] if hulls and names else [whole]
        if len(points := np.vstack([np.zeros((0, 2)), *own])):
            shapes[hitbox.name] = _box(points) if shape == "box" else _polygon(points)
    return shapes


def hull_of(alpha: np.ndarray, box: Canvas) -> Points:
    """Around the solid pixels' corners. Empty if there are none."""
    solid = alpha > SOLID
    rows = np.flatnonzero(solid.any(1))
    if not len(rows):
        return np.zeros((0, 2))
    sides = solid[rows].argmax(1), box.width - solid[rows, ::-1].argmax(1)
    corners = np.vstack([np.column_stack([x, y]) for x in sides for y in (rows, rows + 1)])
    return np.add(cv2.convexHull(corners.astype(np.int32)).reshape(-1, 2), (box.left, box.top), dtype=float)


def _part_hulls(renderer: "Renderer", pose: Pose) -> list[tuple[str, Points]] | None:
    from charactergan.rendering.frame_parts import FrameParts  # slow to load, and a plain sheet does without

    if not (parts := FrameParts.of(renderer, pose)):
        return None
    side = -1 if parts.flipped else 1
    return [(name, hull_of(alpha, box) * (side, 1)) for name, alpha, box in parts.alphas()]


def _box(points: Points) -> Points:
    (left, top), (right, bottom) = points.min(0), points.max(0)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def _polygon(points: Points) -> Points:
    """Convex, and around all the points."""
    origin = points.min(0)  # so that the shape does not depend on where the character stands
    hull = cv2.convexHull((points - origin).astype(np.float32))
    if len(hull) > MOST_CORNERS:
        hull = cv2.convexHull(cv2.approxPolyN(hull, MOST_CORNERS))
    return hull.reshape(-1, 2) + origin
