"""A character's bake: which file is which frame, and whether it still shows that frame's pose."""

import re
from dataclasses import astuple, dataclass
from pathlib import Path

import bpy
from bpy.types import Scene

from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from server_bridge.stamps import Stamp, png_size, read_stamp
from server_bridge.until_changed import until_changed

from ..rig.sampling import sampling, scene_frames
from ..scene import surface
from ..scene.characters import Character
from ..scene.handlers import playing
from ..scene.paths import absolute, relative

FRAME_NAME = re.compile(r"(?P<prefix>.*_)(?P<frame>\d+)\.png")

stamp_in = until_changed(read_stamp, 4096)
_shown_versions: dict[Path, int] = {}  # each file's time when Blender last showed it


@dataclass(frozen=True)
class Sequence:
    """Files that are numbered by scene frame."""

    folder: Path
    prefix: str

    def path(self, frame: int) -> Path:
        return self.folder / f"{self.prefix}{frame:04}.png"

    def files(self) -> dict[int, Path]:
        names = (FRAME_NAME.fullmatch(path.name) for path in self.folder.glob("*.png"))
        frames = (int(name["frame"]) for name in names if name and name["prefix"] == self.prefix)
        return {frame: self.path(frame) for frame in frames if self.path(frame).is_file()}


@dataclass(frozen=True)
class Bake:
    character: Character
    sequence: Sequence
    canvas: Canvas
    frames: range

    @classmethod
    def of(cls, character: Character) -> "Bake | None":
        record = character.settings.bake
        path = absolute(record.image.filepath) if record.image else Path()
        if not (name := FRAME_NAME.fullmatch(path.name)):
            return None
        frames = range(record.first, record.first + len(record.stamps))
        return cls(character, Sequence(path.parent, name["prefix"]), Canvas(*record.canvas), frames)

    def stamp_for(self, pose: Pose) -> Stamp:
        return Stamp.of(self.character.info.fingerprint, self.character.render_settings, self.canvas, pose)

    def stamp_at(self, frame: int) -> Stamp | None:
        """What the frame's file shows. One that was painted over stands for the pose that was baked there."""
        path = self.sequence.path(frame)
        if frame not in self.frames or not path.is_file():
            return None
        if (stamp := stamp_in(path)) or png_size(path) != (self.canvas.width, self.canvas.height):
            return stamp
        return Stamp.parse(self.character.settings.bake.stamps[frame - self.frames.start].name)

    def has(self, frame: int, pose: Pose) -> bool:
        return self.stamp_for(pose).matches(self.stamp_at(frame))

    def first_stale_frame(self, scene: Scene) -> int | None:
        """Frames near the current one are tried first, since that is where an edit shows."""
        frames = sorted(scene_frames(scene), key=lambda frame: abs(frame - scene.frame_current))
        with sampling(self.character, scene, frames) as poses:
            return next((f for f, pose in zip(frames, poses, strict=True) if not self.has(f, pose)), None)

    def store(self, poses: list[Pose]) -> None:
        """Make this the character's bake. `poses` has one pose for each frame."""
        record, plane = self.character.settings.bake, self.character.plane
        if record.image is None:
            record.image = bpy.data.images.new(f"{plane.name} Bake", 1, 1, alpha=True)
        record.image.filepath = relative(self.sequence.path(self.frames.start), bpy.data.filepath)
        record.image.source = "SEQUENCE"
        record.canvas, record.first, record.fresh = astuple(self.canvas), self.frames.start, False
        record.blend = Path(bpy.data.filepath).name
        self.character.settings.fingerprint = self.character.info.fingerprint
        record.stamps.clear()
        for pose in poses:
            record.stamps.add().name = self.stamp_for(pose).text()
        timing = surface.texture_of(plane).image_user
        timing.frame_start, timing.frame_duration = self.frames.start, len(self.frames)
        timing.frame_offset = self.frames.start - 1

    def show(self, frame: int) -> None:
        image, path = self.character.settings.bake.image, self.sequence.path(frame)
        version = path.stat().st_mtime_ns if path.is_file() else 0
        texture = surface.texture_of(self.character.plane)
        rewritten = _shown_versions.setdefault(path, version) != version
        if rewritten:
            _shown_versions.clear()
            _shown_versions[path] = version
            image.reload()
        # After any change to the material, the viewport falls back on this number until the frame changes.
        # Setting it is such a change, which plain playback can do without.
        if texture.image_user.frame_current != frame and (
            rewritten or texture.image != image or not playing()
        ):
            texture.image_user.frame_current = frame
        surface.show(self.character.plane, image, self.canvas)
