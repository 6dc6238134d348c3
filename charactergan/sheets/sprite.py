"""One frame as the sheet sees it: where its visible pixels lie, and how to read them again.

Pixels are never kept, so memory does not grow with the number of frames.
"""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
from PIL import Image

from charactergan.character.pictures import read_picture
from charactergan.core.canvas import Canvas, Pixels, reframed, union
from charactergan.core.limits import MAX_CANVAS_SIDE
from charactergan.core.masks import box_of
from charactergan.core.pose import Points, Pose
from charactergan.errors import CharacterGANError
from charactergan.sheets.channels import Channel
from charactergan.sheets.clip import Clip
from charactergan.sheets.hitbox_shapes import hull_of, shapes_of
from charactergan.sheets.settings import SheetSettings
from charactergan.sheets.skins import Skin

if TYPE_CHECKING:
    from charactergan.rendering.renderer import Renderer


@dataclass(frozen=True, eq=False)
class Sprite:
    read: Callable[[Channel | Skin | None], Pixels]  # covers `box`; with no channel, the colours
    box: Canvas  # of the visible pixels; one pixel if there are none
    frame: Canvas  # of the whole picture
    digest: bytes  # equal for equal pixels
    centre: float  # x of the centre of mass
    pose: Pose | None
    shapes: dict[str, Points]  # each hitbox's corners, clockwise, whether it is on or off
    travel: int = 0  # how far it was moved back to stay in place

    def on(self, canvas: Canvas, channel: Channel | Skin | None = None) -> Pixels:
        return reframed(self.read(channel), self.box, canvas)

    def moved(self, x: int, y: int) -> "Sprite":
        return replace(
            self,
            box=self.box.moved(x, y),
            frame=self.frame.moved(x, y),
            centre=self.centre + x,
            pose=self.pose and self.pose.with_points(np.add(self.pose.points, (x, y))),
            shapes={name: corners + np.array((x, y)) for name, corners in self.shapes.items()},
        )

    def moved_back(self, travel: int) -> "Sprite":
        return replace(self.moved(-travel, 0), travel=travel)

    def flipped(self, axis: int) -> "Sprite":
        def read(channel: Channel | Skin | None) -> Pixels:
            pixels = self.read(channel)[:, ::-1]
            for component in channel.signed_x if isinstance(channel, Channel) else ():
                pixels[..., component] = 255 - pixels[..., component]
            return pixels

        return Sprite(
            read,
            replace(self.box, left=2 * axis - self.box.right),
            replace(self.frame, left=2 * axis - self.frame.right),
            self.digest[::-1],
            2 * axis - self.centre,
            self.pose and self.pose.flipped(axis),
            {name: corners[::-1] * (-1, 1) + (2 * axis, 0) for name, corners in self.shapes.items()},
            -self.travel,
        )

    def looks_like(self, other: "Sprite") -> bool:
        return (self.digest, self.box) == (other.digest, other.box)


def scan(
    clip: Clip,
    index: int,
    stage: Canvas,
    settings: SheetSettings,
    nearest: bool,
    renderer: "Renderer | None",
    skins: Sequence[Skin],
) -> Sprite:
    """Measure one frame. A picture with no origin of its own stands at the bottom centre of `stage`."""

    pose, scale, shapes = clip.poses[index] if clip.poses else None, settings.scale, {}
    reaches = [skin.frame(clip, index).box for skin in skins]

    def load(channel: Channel | Skin | None = None) -> tuple[Pixels, Canvas]:
        pixels = read_picture(clip.frames[index])
        height, width = pixels.shape[:2]
        left, top = clip.origin or (stage.left + (stage.width - width) // 2, stage.bottom - height)
        frame = Canvas(left, top, width, height)
        if skins:  # which may have a taller hat
            whole = union([frame, *reaches])
            pixels, frame = reframed(pixels, frame, whole), whole
        if isinstance(channel, Skin):
            pixels = channel.frame(clip, index).on(frame)
        elif channel:
            painted = _visible_box(pixels, frame)
            drawn = channel.draw(pixels[painted.slices_in(frame)], painted, renderer, pose)
            pixels = reframed(drawn, painted, frame)
        return _scaled(clip.frames[index], pixels, frame, scale, nearest)

    def visible(pixels: Pixels, frame: Canvas) -> Pixels:
        cut = np.ascontiguousarray(pixels[box.slices_in(frame)])
        return cv2.copyTo(cut, cut[..., 3].copy(), np.zeros_like(cut)).astype(np.uint8, copy=False)

    pixels, frame = load()
    box = union([_visible_box(pixels, frame), *(_visible_box(*load(skin)) for skin in skins)])
    cut = visible(pixels, frame)
    mass = cut[..., 3].sum(axis=0) + 1e-9
    if settings.hitboxes != "none":
        shapes = shapes_of(
            clip.hitboxes, settings.hitboxes, hull_of(cut[..., 3], box) / scale, renderer, pose
        )
    return Sprite(
        lambda channel: visible(*load(channel)),
        box,
        frame,
        hashlib.sha256(f"{box.width}:".encode() + cut.tobytes()).digest(),
        box.left + float(np.average(np.arange(box.width) + 0.5, weights=mass)),
        pose and pose.with_points(pose.points * scale),
        {name: corners * scale for name, corners in shapes.items()},
    )


def _visible_box(pixels: Pixels, frame: Canvas) -> Canvas:
    box = box_of(pixels[..., 3])
    box = box if box.width else Canvas(frame.width // 2, frame.height // 2, 1, 1)
    return box.moved(frame.left, frame.top)


def _scaled(path: Path, pixels: Pixels, frame: Canvas, scale: float, nearest: bool) -> tuple[Pixels, Canvas]:
    """Scaled about the drawings' origin, so that clips with different canvases stay on one pixel grid."""
    if scale == 1:
        return pixels, frame
    left, top = (math.floor(edge * scale + 1e-6) for edge in (frame.left, frame.top))
    right, bottom = (math.ceil(edge * scale - 1e-6) for edge in (frame.right, frame.bottom))
    if max(right - left, bottom - top) > MAX_CANVAS_SIDE:
        raise CharacterGANError(
            f"{path}: scaled by {scale}, it passes the limit of {MAX_CANVAS_SIDE} pixels."
        )
    padded = frame.grown(math.ceil(1 / scale) + 1)
    x0, y0, x1, y1 = np.array([left, top, right, bottom]) / scale - (padded.left, padded.top) * 2
    image = Image.fromarray(reframed(pixels, frame, padded))
    # Pillow weighs colour by alpha, so nothing darkens at the outline.
    resampling = Image.Resampling.NEAREST if nearest else Image.Resampling.BICUBIC
    image = image.resize((right - left, bottom - top), resampling, (x0, y0, x1, y1))
    return np.asarray(image), Canvas(left, top, right - left, bottom - top)
