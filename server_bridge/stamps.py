"""The note inside every baked PNG that says what it shows, and for which .blend. Needs only numpy.

Each frame carries its own, so a farm's machines share no list and a crash leaves none half-written.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.png_note import note_in, with_note
from charactergan.core.pose import Points, Pose
from charactergan.rendering.frame import RENDERER, RenderSettings

# In pixels. Blender's single precision moves keypoints by less than this when the whole character is moved.
TOLERANCE = 0.03
TRANSFORM_TOLERANCE = (0.02, 2e-4, 2e-4)  # likewise, for a turn in degrees and two scales
IDENTITY = (0.0, 1.0, 1.0)
WHOLE = -1  # in place of a keypoint, for the squash
UNSAVED = ""  # in place of a .blend

Transform = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Stamp:
    """Release 0.2 wrote only the first three fields, so the defaults describe its frames."""

    recipe: str  # a digest of the model, settings, canvas, states, layers, mirroring and switches
    points: Points  # as asked for
    drawn: Points  # after the connectivity correction
    renderer: int = 1
    look: str | None = None  # a digest of the pose alone, less what is compared within a tolerance
    transforms: Mapping[int, Transform] = field(default_factory=dict)  # by keypoint
    blend: str | None = None  # the file that it was baked for, relative to the frame's folder

    @classmethod
    def of(cls, fingerprint: str, settings: RenderSettings, canvas: Canvas, pose: Pose) -> "Stamp":
        chosen = {name: value for name, value in vars(settings).items() if value is not None}
        recipe = [fingerprint, chosen, vars(canvas), pose.states, pose.layers, pose.mirrored, *pose.switches]
        look = {name: value for name, value in pose.appearance().items() if name not in ("ends", "squash")}
        transforms = {end.keypoint: (end.turn, *end.scale) for end in pose.ends} | {WHOLE: (0, *pose.squash)}
        changing = {
            keypoint: transform for keypoint, transform in transforms.items() if transform != IDENTITY
        }
        return cls(_digest(recipe), pose.points, pose.points, RENDERER, _digest(look), changing)

    @classmethod
    def parse(cls, text: str | bytes) -> "Stamp | None":
        try:
            recipe, asked, drawn, *more = json.loads(text)
            asked, drawn = np.array([asked, drawn], np.float64).reshape(2, -1, 2)
            if not more:
                return cls(recipe, asked, drawn)
            renderer, look, rows, blend = more[:4]
            transforms = {int(k): (float(turn), float(x), float(y)) for k, turn, x, y in rows}
            return cls(
                recipe, asked, drawn, int(renderer), look, transforms, blend if blend is None else str(blend)
            )
        except (ValueError, TypeError, OverflowError):
            return None

    def text(self) -> str:
        rows = [(keypoint, *transform) for keypoint, transform in self.transforms.items()]
        points = self.points.tolist(), self.drawn.round(2).tolist()
        return json.dumps([self.recipe, *points, self.renderer, self.look, rows, self.blend])

    def matches(self, other: "Stamp | None") -> bool:
        """Whichever renderer drew it, and for whichever .blend."""
        return other is not None and self.recipe == other.recipe and self.same_pose(other)

    def same_pose(self, other: "Stamp") -> bool:
        """Under any model, settings and canvas. Where `other` has no `look`, only the recipe can tell."""
        alike = self.recipe == other.recipe if other.look is None else self.look == other.look
        if not alike or self.points.shape != other.points.shape:
            return False
        differences = (
            np.subtract(self.transforms.get(keypoint, IDENTITY), other.transforms.get(keypoint, IDENTITY))
            for keypoint in {*self.transforms, *other.transforms}
        )
        return all((abs(difference) <= TRANSFORM_TOLERANCE).all() for difference in differences) and (
            np.allclose(self.points, other.points, rtol=0, atol=TOLERANCE, equal_nan=True)
        )


def stamped(png: bytes, stamp: Stamp) -> bytes:
    return with_note(png, stamp.text().encode())


def read_stamp(path: Path) -> Stamp | None:
    """None unless the file is, byte for byte, one that we wrote."""
    note = note_in(path.read_bytes())
    return Stamp.parse(note) if note else None


def png_size(png: bytes) -> tuple[int, int]:
    return int.from_bytes(png[16:20]), int.from_bytes(png[20:24])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=vars).encode()).hexdigest()[:16]
