"""A character's bake: which file is which frame, and whether it still shows that frame's pose."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import lru_cache
from pathlib import Path

import bpy
from bpy.types import Scene

from charactergan.core.canvas import Canvas
from charactergan.core.files import head_of
from charactergan.core.png_note import HEADER_BYTES
from charactergan.core.pose import Pose
from charactergan.rendering.frame import RENDERER
from server_bridge.stamps import Stamp, png_size, read_stamp
from server_bridge.until_changed import until_changed

from ..scene import surface
from ..scene.characters import Character, characters_among
from ..scene.handlers import playing
from ..scene.paths import absolute, relative
from ..scene.properties import BakeRecord

FRAME_NAME = re.compile(r"(?P<prefix>.*_)(?P<frame>\d+)\.png")

stamp_in = until_changed(read_stamp, 4096)
_shown_versions: dict[int, dict[Path, int]] = {}  # by the image's uid: each file's time when last shown


@dataclass(frozen=True)
class ImageSequence:
    """Files that are numbered by scene frame."""

    folder: Path
    prefix: str

    def path(self, frame: int) -> Path:
        return self.folder / f"{self.prefix}{frame:04}.png"

    def files(self) -> dict[int, Path]:
        names = (FRAME_NAME.fullmatch(path.name) for path in self.folder.glob("*.png"))
        frames = sorted(int(name["frame"]) for name in names if name)
        return {frame: self.path(frame) for frame in frames if self.path(frame).is_file()}

    def stamp_at(self, frame: int) -> Stamp | None:
        """None if the file is missing, painted over or somebody else's."""
        try:
            return stamp_in(self.path(frame))
        except (FileNotFoundError, NotADirectoryError):  # a farm's other machine may have just removed it
            return None

    def stamps(self) -> dict[int, Stamp]:
        return {frame: stamp for frame in self.files() if (stamp := self.stamp_at(frame))}


@dataclass(frozen=True)
class Bake:
    character: Character
    sequence: ImageSequence
    canvas: Canvas
    frames: range

    @classmethod
    def of(cls, character: Character) -> "Bake | None":
        record = character.settings.bake
        path = absolute(record.image.filepath) if record.image else Path()
        if not (name := FRAME_NAME.fullmatch(path.name)):
            return None
        frames = range(record.first, record.first + (len(record.stamps) or record.count))
        return cls(character, ImageSequence(path.parent, name["prefix"]), Canvas(*record.canvas), frames)

    def stamp_for(self, pose: Pose, fingerprint: str = "") -> Stamp:
        fingerprint = fingerprint or self.character.info.fingerprint
        return Stamp.of(fingerprint, self.character.render_settings, self.canvas, pose)

    def painting_at(self, frame: int) -> Stamp | None:
        """If the frame's file was painted over, what it showed before."""
        path, record = self.sequence.path(frame), self.character.settings.bake
        if self.sequence.stamp_at(frame) or not path.is_file():
            return None
        return Stamp.parse(_read_stamps(record).get(frame, ""))

    def paintings(self) -> dict[int, Stamp]:
        return {frame: stamp for frame in self.sequence.files() if (stamp := self.painting_at(frame))}

    def was_painted_for(self, painting: Stamp, pose: Pose) -> bool:
        """A painting outlasts a change of model, settings or renderer."""
        settings = self.character.settings
        return self.stamp_for(pose, settings.bake.fingerprint or settings.fingerprint).same_pose(painting)

    def has(self, frame: int, pose: Pose) -> bool:
        """By whichever renderer: see `usable`."""
        if painting := self.painting_at(frame):
            size = png_size(head_of(self.sequence.path(frame), HEADER_BYTES))
            return size == (self.canvas.width, self.canvas.height) and self.was_painted_for(painting, pose)
        return self.stamp_for(pose).matches(self.sequence.stamp_at(frame))

    def renderer_at(self, frame: int) -> int | None:
        stamp = self.sequence.stamp_at(frame)
        return stamp.renderer if stamp else None

    def is_old(self, frame: int) -> bool:
        """Another release's renderer drew it, and nobody has painted over it."""
        return self.renderer_at(frame) not in (None, RENDERER)

    def usable(self, wanted: Sequence[tuple[int, Pose]]) -> list[bool]:
        """Two renderers' frames are never mixed: old ones do only if nothing has to be drawn."""
        matching = [self.has(frame, pose) for frame, pose in wanted]
        if all(matching) and len({self.renderer_at(frame) for frame, _ in wanted} - {None}) <= 1:
            return matching
        return [match and not self.is_old(frame) for match, (frame, _) in zip(matching, wanted, strict=True)]

    def store(self, poses: Mapping[int, Pose], paintings: Mapping[int, Stamp]) -> None:
        """Make this the character's bake. `poses` has one for each frame, and `paintings` may lie outside."""
        record, plane = self.character.settings.bake, self.character.plane
        if record.image is None:
            record.image = bpy.data.images.new(f"{plane.name} Bake", 1, 1, alpha=True)
        record.image.filepath = relative(self.sequence.path(self.frames.start), bpy.data.filepath)
        record.image.source = "SEQUENCE"
        record.blend, record.borrowed = Path(bpy.data.filepath).name, False
        self.character.settings.fingerprint = self.character.info.fingerprint
        stamps = {frame: self.stamp_for(poses[frame]) for frame in self.frames} | dict(paintings)
        for bake in self.sharing():
            record = bake.character.settings.bake
            record.canvas, record.first, record.fresh = astuple(self.canvas), self.frames.start, False
            record.fingerprint = self.character.info.fingerprint
            _write_stamps(record, len(self.frames), {frame: stamp.text() for frame, stamp in stamps.items()})

    def note_files(self) -> None:
        """Record what the frames' files show now, for when one is painted over."""
        stamps = {frame: stamp for frame in self.frames if (stamp := self.sequence.stamp_at(frame))}
        texts = {frame: stamp.text() for frame, stamp in stamps.items()}
        for bake in self.sharing():
            record = bake.character.settings.bake
            record.renderer = min((stamp.renderer for stamp in stamps.values()), default=RENDERER)
            _write_stamps(record, len(bake.frames), _read_stamps(record) | texts)

    def upgrade(self) -> None:
        """From the way that release 0.2 stored it."""
        if (record := self.character.settings.bake).stamps:
            _write_stamps(record, len(self.frames), _read_stamps(record))

    def sharing(self) -> list["Bake"]:
        """Its own character's bake, and those of its duplicates until they are baked themselves."""
        return [bake for bake in all_bakes() if bake.sequence == self.sequence]

    def show(self, scene: Scene) -> None:
        image, frame = self.character.settings.bake.image, scene.frame_current
        path, shown = self.sequence.path(frame), _shown_versions.setdefault(image.session_uid, {})
        version = path.stat().st_mtime_ns if path.is_file() else 0
        texture = surface.texture_of(self.character.plane)
        rewritten = shown.setdefault(path, version) != version
        if rewritten:
            shown.clear()
            shown[path] = version
            image.reload()
        # After any change to the material, the viewport falls back on this number until the frame changes.
        # Setting it is such a change, which plain playback can do without.
        if texture.image_user.frame_current != frame and (
            rewritten or texture.image != image or not playing()
        ):
            texture.image_user.frame_current = frame
        surface.number_by_scene_frame(self.character.plane, scene)
        surface.show(self.character.plane, image, self.canvas)


def all_bakes() -> list[Bake]:
    return [bake for character in characters_among(bpy.data.objects) if (bake := Bake.of(character))]


def _read_stamps(record: BakeRecord) -> dict[int, str]:
    if record.stamps:
        return {frame: entry.name for frame, entry in enumerate(record.stamps, record.first)}
    return _parsed(record.stamp_lines)


@lru_cache(4)
def _parsed(lines: str) -> dict[int, str]:
    pairs = (line.partition(" ") for line in lines.splitlines())
    return {int(frame): text for frame, _, text in pairs if frame.isdecimal()}


def _write_stamps(record: BakeRecord, count: int, texts: Mapping[int, str]) -> None:
    record.count, record.stamp_lines = count, "\n".join(f"{frame} {text}" for frame, text in texts.items())
    record.stamps.clear()
