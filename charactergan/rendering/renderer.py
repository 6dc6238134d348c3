"""The one way from a pose to a frame. Preview, bake, command line and sheet all come through here."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from charactergan.character.canvas import Canvas, Pixels, union
from charactergan.character.pose import Pose
from charactergan.device import best_device
from charactergan.errors import CharacterGANError
from charactergan.limits import MAX_CANVAS_SIDE, MAX_COORDINATE
from charactergan.model.generator import SIZE_STEP
from charactergan.model.guide import Posed
from charactergan.model.hidden import with_hidden_placed
from charactergan.model.likeness import DRAWN_RANGE, FAR
from charactergan.model.model import Model
from charactergan.model.model_file import load_model
from charactergan.model.parts import Complex, as_complex, as_pairs
from charactergan.rendering.connectivity import Connectivity
from charactergan.rendering.frame import Frame, RenderSettings

DEFAULTS = RenderSettings()
MARGIN = 2  # around the guide, for the generator to draw in
FAINT = 6  # alpha under this is noise


class Renderer:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.info = model.info
        self.device = model.device
        self._connectivity = Connectivity(model.parts, model.drawn, model.info.pieces)

    @classmethod
    def load(cls, path: Path | str) -> "Renderer":
        return cls(load_model(Path(path), best_device()))

    @torch.inference_mode()
    def render(self, pose: Pose, settings: RenderSettings = DEFAULTS) -> Frame:
        if pose.mirrored:
            return self.render(pose.flipped(0), settings).flipped()
        points = self._placed(pose)
        frame = self._frame(pose, points, settings.fix)
        if frame.whole or not settings.fix:
            return frame
        mended = self._connectivity.mended(
            points,
            settings.share,
            lambda moved: self._frame(pose, moved, True).whole,
            self.model.guide is None,
        )
        return frame if mended is None else self._frame(pose, mended, True)

    @torch.inference_mode()
    def bounds(self, poses: Iterable[Pose], settings: RenderSettings = DEFAULTS) -> Canvas:
        """A rectangle that holds the frames of all these poses, found without drawing most of them."""
        return union(self._bounds(pose, settings) for pose in poses)

    def _bounds(self, pose: Pose, settings: RenderSettings) -> Canvas:
        if pose.mirrored:
            return self._bounds(pose.flipped(0), settings).flipped()
        points, guide = self._placed(pose), self.model.guide
        if guide is None or (settings.fix and self._connectivity.is_strained(points)):
            return self.render(pose, settings).box
        return guide.cover(guide.pose(pose.with_points(as_pairs(points))), MARGIN, 1).reach

    def _placed(self, pose: Pose) -> Complex:
        skeleton = self.info.skeleton
        if pose.points.shape != (len(skeleton.keypoints), 2):
            raise CharacterGANError(
                f"The pose has {len(pose.points)} keypoints, the model {len(skeleton.keypoints)}."
            )
        for label, state, drawn in zip(skeleton.keypoints, pose.states, skeleton.states, strict=True):
            if state not in drawn:
                raise CharacterGANError(
                    f"{label} was never drawn in the state {state!r}, only in {list(drawn)}."
                )
        shown = pose.points[~pose.hidden]
        if len(shown) == 0:
            raise CharacterGANError("Every keypoint of the pose is hidden, so there is nothing to draw.")
        if not np.abs(shown).max() <= MAX_COORDINATE or np.ptp(shown, axis=0).max() > MAX_CANVAS_SIDE:
            raise CharacterGANError(
                f"The pose is out of range: its keypoints must be numbers within {MAX_COORDINATE} px of the "
                f"canvas, and within {MAX_CANVAS_SIDE} px of each other."
            )
        return with_hidden_placed(skeleton, as_complex(pose.points), self.model.drawn)

    def _frame(self, pose: Pose, points: Complex, fix: bool) -> Frame:
        model = self.model
        placed = pose.with_points(as_pairs(points))
        pose = pose.with_points(np.where(pose.hidden[:, None], np.nan, placed.points))
        if model.guide:
            posed = model.guide.pose(placed)
            cover = model.guide.cover(posed, MARGIN, SIZE_STEP)
            box, reach = cover.grid.box, cover.reach
            guide = model.guide.draw(posed, cover, self.info.layers)[None]
            novelty = self._novelty(posed)
        else:
            box = reach = self._window(placed)
            guide, novelty = None, np.ones(len(points))
        maps = model.maps.draw(pose, box, self.info.design.map_step, self.device)[None]
        # At a drawn pose the guide is the drawing, and needs no correction.
        picture = model.generator(maps, guide, min(novelty.max() * FAR / DRAWN_RANGE, 1))[0]
        pixels = _bytes(picture[:, *reach.slices_in(box)])

        cleaned, whole = self._connectivity.without_blots(pixels, reach, points)
        if fix:
            pixels = cleaned
        left, top, width, height = cv2.boundingRect(cv2.extractChannel(pixels, 3))
        tight = Canvas(reach.left + left, reach.top + top, max(width, 1), max(height, 1))
        return Frame(pixels[tight.slices_in(reach)].copy(), tight, pose, whole, tuple(novelty.tolist()))

    def _novelty(self, posed: Posed) -> np.ndarray:
        members = self.model.parts.members
        return (members * posed.distances.min(1)[:, None]).max(0) / FAR

    def _window(self, pose: Pose) -> Canvas:
        """Where an unguided generator draws: as large as the canvas that it trained on, and around the pose."""
        around = Canvas.around(pose.points)
        width, height = self.info.canvas.width, self.info.canvas.height
        usual = Canvas(
            around.left + (around.width - width) // 2,
            around.top + (around.height - height) // 2,
            width,
            height,
        )
        box = union([usual, around.grown(round(self.model.parts.size / 6))])
        width, height = (max(-(-side // SIZE_STEP), 2) * SIZE_STEP for side in (box.width, box.height))
        return replace(box, width=width, height=height)


def _bytes(picture: Tensor) -> Pixels:
    """Premultiplied [4, height, width] as a frame's pixels."""
    rounded = (
        (picture.permute(1, 2, 0) * 255).add_(0.5).clamp_(0, 255).to(torch.uint8).contiguous().cpu().numpy()
    )
    straight = cv2.cvtColor(rounded, cv2.COLOR_mRGBA2RGBA)
    seen = cv2.threshold(cv2.extractChannel(rounded, 3), FAINT - 1, 255, cv2.THRESH_BINARY)[1]
    return np.asarray(cv2.copyTo(straight, seen), np.uint8)
