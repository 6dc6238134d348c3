"""The one way from a pose to a frame. Preview, bake, command line and sheet all come through here."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from charactergan.core.alpha import trimmed
from charactergan.core.blas import one_blas_thread
from charactergan.core.canvas import Canvas, union
from charactergan.core.hidden import with_hidden_placed
from charactergan.core.limits import MAX_CANVAS_SIDE, MAX_COORDINATE
from charactergan.core.palette import in_palette
from charactergan.core.plane import Complex, as_complex
from charactergan.core.pose import Pose
from charactergan.core.pose_limits import check_transforms
from charactergan.core.switches import checked, in_order
from charactergan.errors import CharacterGANError
from charactergan.model.info import reading_model
from charactergan.model.model import Model
from charactergan.model.model_file import load_model
from charactergan.puppet.pixel_art import LARGEST_SPRITE
from charactergan.puppet.regression import novelty
from charactergan.rendering.attachments import box_with_attachments, with_attachments_shown
from charactergan.rendering.correction import Correction
from charactergan.rendering.drawn_frames import drawn_frame
from charactergan.rendering.facing import faces_other_way
from charactergan.rendering.frame import Frame, RenderSettings
from charactergan.rendering.invisible_parts import split_invisible
from charactergan.rendering.painter import Painter
from charactergan.rendering.slices import Slices

# These two load torch, which takes seconds and which a puppet does without.
if TYPE_CHECKING:
    from charactergan.rendering.generating import Generating
    from charactergan.rendering.refinement import Refiner

DEFAULTS = RenderSettings()
_NOTHING = Canvas(0, 0, 1, 1)


class Renderer:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.info = model.info
        self._correction = Correction(model)
        self._generating: Generating | None = None
        if model.info.generator:
            from charactergan.rendering import generating

            self._generating = generating.Generating(model)

    @classmethod
    def load(cls, path: Path | str) -> "Renderer":
        model = load_model(Path(path))
        with reading_model(Path(path)):
            return cls(model)

    @one_blas_thread()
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
        return replace(frame, pose=replace(frame.pose, mirrored=pose.mirrored, switches=pose.switches))

    def bounds(self, poses: Iterable[Pose], settings: RenderSettings = DEFAULTS) -> Canvas:
        """A rectangle that holds the frames of all these poses, found without drawing most of them."""
        return union(self.rough_box(pose, settings) or self.render(pose, settings).box for pose in poses)

    def upright(self, pose: Pose) -> tuple[Painter, Complex, bool]:
        """The pose as the model knows poses, facing its way, unsquashed and with every keypoint placed, and
        whether that took a flip about x = 0."""
        model, flipped = self.model, pose.mirrored
        pose = pose.flipped(0) if flipped else pose
        points = as_complex(pose.points / pose.squash)
        turned = bool(model.turned.any()) and faces_other_way(points, model.drawn)
        if turned:
            pose, points, flipped = pose.flipped(0), -points.conj(), not flipped
        points = with_hidden_placed(self.info.skeleton, points, model.drawn)
        pose, invisible = split_invisible(model, pose)
        return Painter(model, pose, turned, self._generating, invisible), points, flipped

    def rough_box(self, pose: Pose, settings: RenderSettings = DEFAULTS) -> Canvas | None:
        """A rectangle that holds the pose's frame, or None if only drawing it will tell."""
        pose = self.check(pose, settings)
        if drawn := drawn_frame(self.model, pose):
            return drawn.box
        if pose.hidden.all():
            return _NOTHING
        painter, points, flipped = self.upright(pose)
        slices = Slices(painter, points)
        if slices.posed is None or (settings.fix and self._correction.may_move(points)):
            return None
        box = box_with_attachments(slices.posed.box, slices)
        return box.flipped() if flipped else box

    def _frame(self, painter: Painter, points: Complex, settings: RenderSettings) -> Frame:
        corrected = self._correction.paint(painter, points, settings)
        points, painting, whole = corrected.points, corrected.painting, corrected.whole
        if settings.layer is not None:
            painting = painter.paint(points, settings.layer)

        model, (pixels, box) = self.model, trimmed(painting.pixels, painting.box)
        is_on_the_grid = model.puppet is not None and model.puppet.filter == "nearest"
        # Snapping blends to the palette speckles the outlines, which on a small sprite is most of it.
        would_speckle = len(model.palette) and model.size < LARGEST_SPRITE and not is_on_the_grid
        if settings.refine or would_speckle:
            pixels = self._refiner.refined(pixels, box, painter.seen(points), painting.distances)
        if len(model.palette):
            pixels, box = trimmed(in_palette(pixels, model.palette), box)
        if painter.pose.switches:
            pixels, box = trimmed(
                *with_attachments_shown(pixels, box, Slices(painter, points), settings.layer)
            )
        return Frame(pixels, box, painter.shown(points), whole, novelty(model.segments, painting.distances))

    @cached_property
    def _refiner(self) -> "Refiner":
        from charactergan.rendering.refinement import Refiner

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
