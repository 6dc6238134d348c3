"""Whether each character's bake still matches its animation, for the panel."""

from dataclasses import dataclass

from bpy.types import Scene

from ..scene.characters import all_characters
from ..ui.tasks import USERS_ERRORS, running
from .record import Bake


@dataclass(frozen=True)
class Verdict:
    stale_frame: int | None  # one frame that differs, if any does
    given: object  # what else it rests on, besides the animation


verdicts: dict[int, Verdict] = {}  # by the character's uid; none without a bake, or if it cannot be told


def check(scene: Scene, edited: bool) -> None:
    if edited:
        verdicts.clear()
    for character in all_characters(scene) if "charactergan.bake" not in running else ():
        earlier, bake = verdicts.pop(character.uid, None), Bake.of(character)
        if bake is None:
            continue
        try:
            folder = bake.sequence.folder
            changed = folder.stat().st_mtime_ns if folder.is_dir() else None
            given = (character.info.fingerprint, scene.frame_start, scene.frame_end, changed)
            holds = earlier and earlier.given == given
            verdicts[character.uid] = (
                earlier if earlier and holds else Verdict(bake.first_stale_frame(scene), given)
            )
        except USERS_ERRORS:
            continue  # the preview has the same trouble, and says so
