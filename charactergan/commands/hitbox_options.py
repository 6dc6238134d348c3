"""`sheet`'s options that define hitboxes and switch them on and off."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from charactergan.core.names import folded
from charactergan.errors import CharacterGANError
from charactergan.sheets.hitbox import HURT, Hitbox, parts_in

if TYPE_CHECKING:  # it loads numpy, which --help does without
    from charactergan.sheets.clip import Clip

DEFINITION_FORM, STRETCH_FORM = "[GROUP/]NAME[=PART+PART]", "NAME=CLIP[:FIRST-LAST]"
STRETCH = re.compile(r"(?P<name>[^=]+)=(?P<clip>.+?)(:\s*(?P<first>\d{1,9})\s*(-\s*(?P<last>\d{1,9}))?\s*)?")
Frames = dict[str, set[tuple[str, int]]]  # a hitbox's clips and frames, by folded names


def with_defined_hitboxes(
    clips: Sequence["Clip"], definitions: Sequence[str], on: Sequence[str], off: Sequence[str]
) -> list["Clip"]:
    hitboxes = [_defined(text) for text in definitions]
    only, never = _frames("--hitbox-on", on, hitboxes, clips), _frames("--hitbox-off", off, hitboxes, clips)

    def keyed(hitbox: Hitbox, clip: "Clip") -> Hitbox:
        name, places = folded(hitbox.name), [(folded(clip.name), f) for f in range(len(clip.frames))]
        shown = only.get(name, set(places)) - never.get(name, set())
        return replace(hitbox, off=tuple(place[1] for place in places if place not in shown))

    return [replace(clip, hitboxes=tuple(keyed(hitbox, clip) for hitbox in hitboxes)) for clip in clips]


def _defined(text: str) -> Hitbox:
    label, _, parts = text.partition("=")
    group, _, name = label.rpartition("/")
    if not name.strip():
        raise CharacterGANError(f'--hitbox takes {DEFINITION_FORM}, not "{text}".')
    return Hitbox(name.strip(), group.strip() or HURT, parts_in(parts))


def _frames(option: str, texts: Sequence[str], hitboxes: Sequence[Hitbox], clips: Sequence["Clip"]) -> Frames:
    frames: Frames = {}
    for text in texts:
        if not (found := STRETCH.fullmatch(text)):
            raise CharacterGANError(f'{option} takes {STRETCH_FORM}, not "{text}".')
        name, clip = folded(found["name"]), folded(found["clip"])
        if name not in (folded(hitbox.name) for hitbox in hitboxes):
            raise CharacterGANError(f'{option} {text}: no --hitbox is called "{found["name"]}".')
        length = max((len(each.frames) for each in clips if folded(each.name) == clip), default=0)
        if not length:
            raise CharacterGANError(f'{option} {text}: no clip is called "{found["clip"]}".')
        first, last = int(found["first"] or 0), int(found["last"] or found["first"] or length - 1)
        if not first <= last < length:
            raise CharacterGANError(f"{option} {text}: the clip's frames go from 0 to {length - 1}.")
        frames.setdefault(name, set()).update((clip, frame) for frame in range(first, last + 1))
    return frames
