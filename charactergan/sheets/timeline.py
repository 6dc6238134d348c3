"""Clips as a game plays them: on one canvas, about one pivot, each picture with its duration."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from charactergan.character.pictures import read_picture
from charactergan.core.canvas import Canvas, union
from charactergan.core.limits import MAX_FRAMES
from charactergan.core.pose import Points
from charactergan.core.prefetch import prefetched
from charactergan.errors import CharacterGANError, require_range
from charactergan.sheets.clip import Clip, Event
from charactergan.sheets.framing import Framing, Point, choose_framing
from charactergan.sheets.hitbox import Hitbox
from charactergan.sheets.models import Renderers
from charactergan.sheets.pixel_art import is_pixel_art
from charactergan.sheets.settings import SheetSettings
from charactergan.sheets.skins import Skin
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

    def hitboxes(self, index: int) -> list[tuple[Hitbox, Points]]:
        """Those that are on at any time while that sprite shows, with their corners."""
        shapes, on = self.sprites[index].shapes, _on_during(self.clip, *self.starts[index : index + 2])
        return [(hitbox, shapes[hitbox.name]) for hitbox in on if hitbox.name in shapes]

    def milliseconds(self, frame: int) -> int:
        return round(frame * 1000 / self.clip.fps)

    def durations(self) -> list[int]:
        """In milliseconds. The running total is what is rounded, so a long clip does not drift."""
        return [self.milliseconds(end) - self.milliseconds(start) for start, end in pairwise(self.starts)]


@dataclass(frozen=True, eq=False)
class Timeline:
    tracks: tuple[Track, ...]
    framing: Framing

    @property
    def canvas(self) -> Canvas:
        return self.framing.cell

    @property
    def pivot(self) -> tuple[int, int]:
        """In pixels from the canvas's top left corner."""
        return self.framing.pivot_in_cell


def build_timeline(
    clips: Sequence[Clip],
    settings: SheetSettings,
    tick: Callable[[], None],
    last: Framing | None = None,
    renderers: Renderers | None = None,
    skins: Sequence[Skin] = (),
) -> Timeline:
    """`tick` is called for each frame that has been read. `last` is kept if the frames fit it."""
    require_range("number of frames", sum(len(clip.frames) for clip in clips), 1, MAX_FRAMES)
    names = [_name(clip) for clip in clips] + [_mirrored_name(clip) for clip in clips if settings.mirror]
    for name, count in Counter(names).items():
        if count > 1:
            raise CharacterGANError(f"{count} clips are called {name!r}. Give each a name of its own.")

    views = [_tracks(view, settings, tick, renderers or {}, skins) for view in _views(clips)]
    feet = _feet(views[0])
    tracks = [track for view in views for track in _standing_on(feet, view)]

    def all_tracks(axis: int) -> list[Track]:
        own = [_flipped(track, axis) if track.clip.mirrored else track for track in tracks]
        copies = (replace(_flipped(track, axis), name=_mirrored_name(track.clip)) for track in own)
        return [*own, *copies] if settings.mirror else own

    tight, pivot = settings.crop or settings.in_place, feet
    if settings.pivot and not settings.cell:
        box, (x, y) = _canvas(tracks, tight), settings.pivot
        pivot = box.left + round(x * box.width), box.top + round(y * box.height)
    natural = Framing(_canvas(all_tracks(pivot[0]), tight), pivot)
    framing = choose_framing(natural, lambda axis: _canvas(all_tracks(axis), tight=True), settings, last)
    return Timeline(tuple(all_tracks(framing.pivot[0])), framing)


def _name(clip: Clip) -> str:
    return f"{clip.name}_{clip.view}" if clip.view else clip.name


def _mirrored_name(clip: Clip) -> str:
    return f"{_name(clip)}_mirrored"


def _views(clips: Sequence[Clip]) -> list[list[Clip]]:
    """Each view's clips in the same order, so that their feet are found in the same pose."""
    order = list(dict.fromkeys(clip.name for clip in clips))
    views: dict[str, list[Clip]] = {clip.view: [] for clip in clips}
    for clip in sorted(clips, key=lambda clip: order.index(clip.name)):
        views[clip.view].append(clip)
    return list(views.values())


def _tracks(
    clips: Sequence[Clip],
    settings: SheetSettings,
    tick: Callable[[], None],
    renderers: Renderers,
    skins: Sequence[Skin],
) -> list[Track]:
    stage, tracks, home = _stage(clips), [], None
    for clip in clips:
        sprites = []
        read = partial(
            scan,
            clip,
            stage=stage,
            settings=settings,
            nearest=_is_sharp(clip, settings),
            renderer=renderers.get(clip.model),
            skins=skins,
        )
        for sprite in prefetched(read, range(len(clip.frames)), READERS):
            sprites.append(sprite)
            tick()
        if settings.in_place:
            course = _course(clip, sprites)
            home = course[0] if home is None else home
            sprites = [sprite.moved_back(round(x - home)) for sprite, x in zip(sprites, course, strict=True)]
        tracks.append(_timed(clip, sprites, settings.merge_holds))
    return tracks


def _is_sharp(clip: Clip, settings: SheetSettings) -> bool:
    """Decided for the whole clip, which would flicker otherwise."""
    if settings.filter != "auto" or settings.scale == 1:
        return settings.filter == "nearest"
    return all(is_pixel_art(read_picture(frame), settings.scale) for frame in clip.frames)


def _standing_on(feet: Point, tracks: list[Track]) -> list[Track]:
    x, y = (there - here for there, here in zip(feet, _feet(tracks), strict=True))
    return [replace(track, sprites=tuple(s.moved(x, y) for s in track.sprites)) for track in tracks]


def _flipped(track: Track, axis: int) -> Track:
    return replace(track, sprites=tuple(sprite.flipped(axis) for sprite in track.sprites))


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
        on = {start: _on_during(clip, start, stop) for start, stop in pairwise([*starts, end])}
        starts = [0] + [
            b for a, b in pairwise(starts) if on[a] != on[b] or not sprites[a].looks_like(sprites[b])
        ]
    events = sorted((replace(event, frame=event.frame % end) for event in clip.events), key=lambda e: e.frame)
    return Track(_name(clip), clip, tuple(sprites[start] for start in starts), (*starts, end), tuple(events))


def _on_during(clip: Clip, start: int, stop: int) -> list[Hitbox]:
    return [hitbox for hitbox in clip.hitboxes if hitbox.is_on_during(start, stop)]


def _same_pose(a: Sprite, b: Sprite) -> bool:
    """Moving by whole pixels to stay in place can leave equal poses up to a pixel apart."""
    if a.pose and b.pose and a.travel != b.travel:
        offsets = (a.pose.points - b.pose.points)[~(a.pose.hidden & b.pose.hidden)]
        alike = a.pose.appearance() == b.pose.appearance()
        return alike and np.allclose(offsets, offsets[:1], atol=0.05) and bool((abs(offsets) <= 1).all())
    return a.looks_like(b)


def _canvas(tracks: list[Track], tight: bool) -> Canvas:
    return union(sprite.box if tight else sprite.frame for track in tracks for sprite in track.sprites)


def _feet(tracks: list[Track]) -> Point:
    # Clips begin on the ground more often than they stay there.
    return round(tracks[0].sprites[0].centre), max(track.sprites[0].box.bottom for track in tracks)
