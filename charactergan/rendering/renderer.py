"""The one way from a pose to a frame. Preview, bake, command line and sheet all come through here."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
import torch

from charactergan.core.canvas import Canvas, Pixels, union
from charactergan.core.device import best_device, cores_for_torch
from charactergan.core.limits import MAX_CANVAS_SIDE, MAX_COORDINATE
from charactergan.core.plane import Complex, as_complex
from charactergan.core.pose import Pose
from charactergan.core.pose_limits import check_transforms
from charactergan.core.switches import checked, in_order
from charactergan.errors import CharacterGANError
from charactergan.model.facing import faces_other_way
from charactergan.model.hidden import with_hidden_placed
from charactergan.model.likeness import novelty
from charactergan.model.model import Model
from charactergan.model.model_file import load_model
from charactergan.rendering.correction import Correction
from charactergan.rendering.drawn_frames import drawn_frame
from charactergan.rendering.dressing import dressed, dressed_box
from charactergan.rendering.fixed_passes import FixedPasses
from charactergan.rendering.frame import Frame, RenderSettings
from charactergan.rendering.painter import Painter
from charactergan.rendering.palette import in_palette
from charactergan.rendering.passes import Passes
from charactergan.rendering.refinement import Refiner

DEFAULTS = RenderSettings()
LARGEST_SPRITE = 130  # see `Parts.size`
_NOTHING = Canvas(0, 0, 1, 1)


class Renderer:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.info = model.info
        self.device = model.device
        self._correction = Correction(model)
        on_cuda = self.device.type == "cuda"
        self._passes = FixedPasses(model, model.guide) if model.guide and on_cuda else Passes(model)

    @classmethod
    def load(cls, path: Path | str) -> "Renderer":
        return cls(load_model(Path(path), best_device()))

    @cores_for_torch()
    @torch.inference_mode()
    def render(self, pose: Pose, settings: RenderSettings = DEFAULTS) -> Frame:
        pose = self.check(pose, settings)
        if drawn := drawn_frame(self.model, pose, settings.layer):
            return drawn
        if pose.hidden.all():
            return Frame(np.zeros((1, 1, 4), np.uint8), _NOTHING, pose, True, (0.0,) * len(pose.points))
        painter, points, flipped = self.upright(pose)
        frame = self._frame(painter, points, settings)
        if flipped:
            frame = frame.flipped()
        return replace(frame, pose=replace(frame.pose, mirrored=pose.mirrored))

    def bounds(self, poses: Iterable[Pose], settings: RenderSettings = DEFAULTS) -> Canvas:
        """A rectangle that holds the frames of all these poses, found without drawing most of them."""
        return union(self.rough_box(pose, settings) or self.render(pose, settings).box for pose in poses)

    def upright(self, pose: Pose) -> tuple[Painter, Complex, bool]:
        """The pose as the model knows poses, facing its way with every keypoint placed, and whether that
        took a flip about x = 0."""
        model, flipped = self.model, pose.mirrored
        pose = pose.flipped(0) if flipped else pose
        turned = bool(model.turned.any()) and faces_other_way(as_complex(pose.points), model.drawn)
        if turned:
            pose, flipped = pose.flipped(0), not flipped
        points = with_hidden_placed(self.info.skeleton, as_complex(pose.points), model.drawn)
        return Painter(model, pose, turned, self._passes), points, flipped

    def rough_box(self, pose: Pose, settings: RenderSettings = DEFAULTS) -> Canvas | None:
        """A rectangle that holds the pose's frame, or None if only drawing it will tell."""
        pose = self.check(pose, settings)
        if drawn := drawn_frame(self.model, pose):
            return drawn.box
        if pose.hidden.all():
            return _NOTHING
        painter, points, flipped = self.upright(pose)
        guide = self.model.guide
        if guide is None or (settings.fix and self._correction.may_move(points)):
            return None
        box = guide.box(painter.posed(guide, points))
        if pose.switches:
            box = dressed_box(painter, points, box)
        return box.flipped() if flipped else box

    def _frame(self, painter: Painter, points: Complex, settings: RenderSettings) -> Frame:
        corrected = self._correction.paint(painter, points, settings)
        points, painting, whole = corrected.points, corrected.painting, corrected.whole
        if settings.layer is not None:
            painting = painter.paint(points, settings.layer)

        pixels, box = _trimmed(painting.pixels, painting.box)
        # Snapping blends to the palette speckles the outlines, which on a small sprite is most of it.
        if settings.refine or (len(self.model.palette) and self.model.parts.size < LARGEST_SPRITE):
            pixels = self._refiner.refined(pixels, box, points, painting.distances)
        if len(self.model.palette):
            pixels, box = _trimmed(in_palette(pixels, self.model.palette), box)
        if painter.pose.switches:
            pixels, box = _trimmed(*dressed(pixels, box, painter, points, settings.layer))
        return Frame(pixels, box, painter.shown(points), whole, novelty(self.model.parts, painting.distances))

    @cached_property
    def _refiner(self) -> Refiner:
        return Refiner(self.model)

    def check(self, pose: Pose, settings: RenderSettings) -> Pose:
        """Returns the pose with its switches in the model's own spelling."""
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
        if settings.layer is not None and settings.layer not in self.info.layers:
            raise CharacterGANError(f"The character has no layer {settings.layer}, only {self.info.layers}.")
        shown = pose.points[~pose.hidden]
        if len(shown) and not (
            np.abs(shown).max() <= MAX_COORDINATE and np.ptp(shown, axis=0).max() <= MAX_CANVAS_SIDE
        ):
            raise CharacterGANError(
                f"The pose is out of range: its keypoints must be numbers within {MAX_COORDINATE} px of the "
                f"canvas, and within {MAX_CANVAS_SIDE} px of each other."
            )
        check_transforms(pose, skeleton)
        if not pose.switches:
            return pose
        return replace(
            pose, switches=in_order(checked(choice, skeleton.switches) for choice in pose.switches)
        )


def _trimmed(pixels: Pixels, whole: Canvas) -> tuple[Pixels, Canvas]:
    left, top, width, height = cv2.boundingRect(cv2.extractChannel(pixels, 3))
    box = Canvas(whole.left + left, whole.top + top, max(width, 1), max(height, 1))
    return pixels[box.slices_in(whole)].copy(), box
