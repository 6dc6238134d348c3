"""Clips as a game plays them: on one canvas, about one pivot, each picture with its duration."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from charactergan.character.pictures import read_picture
from charactergan.core.canvas import Canvas, union
from charactergan.core.limits import MAX_CANVAS_SIDE, MAX_FRAMES
from charactergan.core.prefetch import prefetched
from charactergan.errors import CharacterGANError, require_range
from charactergan.sheets.clip import Clip, Event
from charactergan.sheets.settings import SheetSettings
from charactergan.sheets.sprite import Sprite, scan

READERS = 2  # threads


@dataclass(frozen=True, eq=False)
class Track:
    name: str
    clip: Clip
    sprites: tuple[Sprite, ...]
    starts: tuple[int, ...]  # the clip's frame at which each sprite appears, and then the end
    events: tuple[Event, ...]

    def lengths(self) -> list[int]:
        """In frames."""
        return [end - start for start, end in pairwise(self.starts)]

    def milliseconds(self, frame: int) -> int:
        return round(frame * 1000 / self.clip.fps)

    def durations(self) -> list[int]:
        """In milliseconds. The running total is what is rounded, so a long clip does not drift."""
        return [self.milliseconds(end) - self.milliseconds(start) for start, end in pairwise(self.starts)]


@dataclass(frozen=True, eq=False)
class Timeline:
    tracks: tuple[Track, ...]
    canvas: Canvas
    pivot: tuple[int, int]  # in pixels from the canvas's top left corner


def build_timeline(clips: Sequence[Clip], settings: SheetSettings, tick: Callable[[], None]) -> Timeline:
    """`tick` is called for each frame that has been read."""
    require_range("number of frames", sum(len(clip.frames) for clip in clips), 1, MAX_FRAMES)
    names = [clip.name for clip in clips] + [_mirrored_name(clip) for clip in clips if settings.mirror]
    for name, count in Counter(names).items():
        if count > 1:
            raise CharacterGANError(f"{count} clips are called {name!r}. Give each a name of its own.")

    stage = _stage(clips)
    tracks = []
    home = None
    for clip in clips:
        sprites = []
        read = partial(scan, clip, stage=stage, scale=settings.scale)
        for sprite in prefetched(read, range(len(clip.frames)), READERS):
            sprites.append(sprite)
            tick()
        if settings.in_place:
            course = _course(clip, sprites)
            home = course[0] if home is None else home
            sprites = [sprite.moved_back(round(x - home)) for sprite, x in zip(sprites, course, strict=True)]
        tracks.append(_timed(clip, sprites, settings.merge_holds))

    x, y = _pivot(tracks, _canvas(tracks, settings), settings)
    if settings.mirror:
        tracks += [
            replace(
                track, name=_mirrored_name(track.clip), sprites=tuple(s.flipped(x) for s in track.sprites)
            )
            for track in tracks
        ]
    canvas = _canvas(tracks, settings)
    require_range(
        "side of the canvas that holds every clip", max(canvas.width, canvas.height), 1, MAX_CANVAS_SIDE
    )
    return Timeline(tuple(tracks), canvas, (x - canvas.left, y - canvas.top))


def _mirrored_name(clip: Clip) -> str:
    return f"{clip.name}_mirrored"


def _stage(clips: Sequence[Clip]) -> Canvas:
    clip = next((clip for clip in clips if clip.origin), clips[0])
    height, width = read_picture(clip.frames[0]).shape[:2]
    return Canvas(*(clip.origin or (0, 0)), width, height)


def _course(clip: Clip, sprites: list[Sprite]) -> list[float]:
    """How far along its way the character is in each frame. Swaying on the spot is not travel."""
    xs = np.array([sprite.centre for sprite in sprites])
    if clip.skeleton and clip.poses:
        root = next(iter(clip.skeleton.parents()))
        roots = np.array([sprite.pose.points[root, 0] for sprite in sprites if sprite.pose])
        xs = xs if np.isnan(roots).any() else roots
    direction = np.sign(xs[-1] - xs[0])
    progress = np.maximum.accumulate(direction * (xs - xs[0])).clip(max=abs(xs[-1] - xs[0]))
    return list(xs[0] + direction * progress)


def _timed(clip: Clip, sprites: list[Sprite], merge_holds: bool) -> Track:
    # A cycle is keyed with its first pose again at the end; played, that would be a stutter.
    closed = len(sprites) > 2 and _same_pose(sprites[-1], sprites[0]) and not _same_pose(*sprites[-2:])
    end = len(sprites) - (clip.loop and closed)
    starts = list(range(0, end, clip.step))
    if not clip.loop and starts[-1] != end - 1:
        starts.append(end - 1)  # whatever the step, a clip that stops ends on its last pose
    if merge_holds:
        starts = [0] + [b for a, b in pairwise(starts) if not sprites[a].looks_like(sprites[b])]
    events = sorted((replace(event, frame=event.frame % end) for event in clip.events), key=lambda e: e.frame)
    return Track(clip.name, clip, tuple(sprites[start] for start in starts), (*starts, end), tuple(events))


def _same_pose(a: Sprite, b: Sprite) -> bool:
    """Moving by whole pixels to stay in place can leave equal poses up to a pixel apart."""
    if a.pose and b.pose and a.travel != b.travel:
        offsets = (a.pose.points - b.pose.points)[~(a.pose.hidden & b.pose.hidden)]
        alike = a.pose.appearance() == b.pose.appearance()
        return alike and np.allclose(offsets, offsets[:1], atol=0.05) and bool((abs(offsets) <= 1).all())
    return a.looks_like(b)


def _canvas(tracks: list[Track], settings: SheetSettings) -> Canvas:
    tight = settings.crop or settings.in_place
    return union(sprite.box if tight else sprite.frame for track in tracks for sprite in track.sprites)


def _pivot(tracks: list[Track], canvas: Canvas, settings: SheetSettings) -> tuple[int, int]:
    """On a pixel's corner, so that a game draws the sprite without resampling it."""
    if settings.pivot:
        x, y = settings.pivot
        return canvas.left + round(x * canvas.width), canvas.top + round(y * canvas.height)
    # Clips begin on the ground more often than they stay there.
    return round(tracks[0].sprites[0].centre), max(track.sprites[0].box.bottom for track in tracks)
