"""The note inside every baked PNG that says what it shows and that we wrote it. Needs only numpy.

Each frame carries its own, so a farm's machines share no list and a crash leaves none half-written.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.png_note import HEADER_BYTES, note_in, with_note
from charactergan.core.pose import Points, Pose
from charactergan.rendering.frame import RenderSettings

# In pixels. Blender's single precision moves keypoints by less than this when the whole character is moved.
TOLERANCE = 0.03


@dataclass(frozen=True, eq=False)
class Stamp:
    recipe: str  # a digest of everything that decides the picture, but for the points
    points: Points  # as asked for
    drawn: Points  # after the connectivity correction

    @classmethod
    def of(cls, fingerprint: str, settings: RenderSettings, canvas: Canvas, pose: Pose) -> "Stamp":
        chosen = {name: value for name, value in vars(settings).items() if value is not None}
        recipe = [fingerprint, chosen, vars(canvas), pose.states, pose.layers, pose.mirrored]
        recipe += map(vars, pose.switches)
        return cls(hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:16], pose.points, pose.points)

    @classmethod
    def parse(cls, text: str | bytes) -> "Stamp | None":
        try:
            recipe, *points = json.loads(text)
            return cls(recipe, *np.array(points, np.float64).reshape(2, -1, 2))
        except (ValueError, TypeError):
            return None

    def text(self) -> str:
        return json.dumps([self.recipe, self.points.tolist(), self.drawn.round(2).tolist()])

    def matches(self, other: "Stamp | None") -> bool:
        if other is None or (self.recipe, self.points.shape) != (other.recipe, other.points.shape):
            return False
        return np.allclose(self.points, other.points, rtol=0, atol=TOLERANCE, equal_nan=True)


def stamped(png: bytes, stamp: Stamp) -> bytes:
    return with_note(png, stamp.text().encode())


def read_stamp(path: Path) -> Stamp | None:
    """None unless the file is, byte for byte, one that we wrote."""
    note = note_in(path.read_bytes())
    return Stamp.parse(note) if note else None


def png_size(path: Path) -> tuple[int, int]:
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
    return int.from_bytes(header[16:20]), int.from_bytes(header[20:24])
