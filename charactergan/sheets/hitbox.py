"""A hitbox or hurtbox as the animator defines it. Blender imports this, so it needs no library."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from charactergan.core.names import folded
from charactergan.errors import CharacterGANError

HIT, HURT = "hit", "hurt"  # the groups that we use; any other name will do


@dataclass(frozen=True)
class Hitbox:
    name: str
    group: str = HURT
    parts: tuple[str, ...] = ()  # those of the character, and props' switches; none is the whole picture
    off: tuple[int, ...] = ()  # the clip's frames, from 0 and in order, in which it is switched off

    def is_on_during(self, start: int, stop: int) -> bool:
        return bisect_left(self.off, stop) - bisect_left(self.off, start) < stop - start


def parts_in(text: str) -> tuple[str, ...]:
    """Such as "Trunk + Head"."""
    return tuple(filter(None, map(str.strip, text.split("+"))))


def require_names(hitboxes: Sequence[Hitbox]) -> None:
    names = [folded(hitbox.name) for hitbox in hitboxes]
    for hitbox, name in zip(hitboxes, names, strict=True):
        if not (name and hitbox.group.strip()):
            raise CharacterGANError("Each hitbox needs a name and a group.")
        if names.count(name) > 1:
            raise CharacterGANError(f"Two hitboxes are called {hitbox.name!r}. Give each a name of its own.")
