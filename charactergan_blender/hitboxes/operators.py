"""Adding, removing and keying hitboxes."""

from typing import Any

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from charactergan.core.names import folded, numbered
from charactergan.errors import CharacterGANError
from charactergan.sheets.hitbox import HIT, HURT, parts_in
from server_bridge import calls

from .. import engine
from ..rig.hitboxes import key_hitbox, listed_hitboxes
from ..rig.sampling import frame_range
from ..scene.characters import Character, active_character, find_character
from ..ui.sidebar import redraw
from ..ui.tasks import ReportingOperator, Steps, TaskOperator

ONCE = {"SKIP_SAVE", "HIDDEN"}


def _add(character: Character, name: str, group: str, parts: str) -> None:
    taken, options = {folded(hitbox.name) for hitbox in listed_hitboxes(character)}, character.settings.sheet
    hitbox = character.looks_owner.charactergan.hitboxes.add()
    hitbox.name = next(free for free in numbered(name) if folded(free) not in taken)
    hitbox.group, hitbox.parts = group, parts
    if options.hitboxes == "none":
        options.hitboxes = "box"
    redraw()


def _called(character: Character, name: str) -> Any:
    for hitbox in listed_hitboxes(character):
        if hitbox.name == name:
            return hitbox
    raise CharacterGANError(f"{character.name} has no hitbox called {name}")


class AddHitbox(ReportingOperator):
    """Add a hitbox of your own, around one or more parts"""

    bl_idname = "charactergan.add_hitbox"
    bl_label = "Add Hitbox"

    name: StringProperty(name="Name", default="Hitbox", options=ONCE)
    group: StringProperty(name="Group", default=HIT, options=ONCE)
    parts: StringProperty(name="Parts", options=ONCE)

    def act(self, context: Context) -> None:
        _add(active_character(context), self.name, self.group or HURT, self.parts)


class AddPartHitboxes(TaskOperator):
    """List a hitbox for each part and prop that is in none yet, to rename, group and key"""

    bl_idname = "charactergan.add_part_hitboxes"
    bl_label = "Hitboxes from Parts"

    def steps(self, context: Context) -> Steps:
        uid, model = (character := active_character(context)).uid, character.model
        hitboxes = yield from engine.run("Finding the parts", calls.PartHitboxes(model))
        character = find_character(uid)
        used = {folded(part) for box in listed_hitboxes(character) for part in parts_in(box.parts) or [""]}
        for hitbox in hitboxes:
            if folded(parts := "".join(hitbox.parts)) not in used:
                _add(character, hitbox.name, hitbox.group, parts)


class RemoveHitbox(ReportingOperator):
    """Remove the hitbox"""

    bl_idname = "charactergan.remove_hitbox"
    bl_label = "Remove Hitbox"

    name: StringProperty(name="Name", options=ONCE)

    def act(self, context: Context) -> None:
        _called(active_character(context), self.name).removed = True
        redraw()


class KeyHitbox(ReportingOperator):
    """Key the hitbox on or off for some frames. Its first keys leave it the other way on all the rest"""

    bl_idname = "charactergan.key_hitbox"
    bl_label = "Key Hitbox"

    name: StringProperty(name="Name", options=ONCE)
    start: IntProperty(name="Start", default=1)
    end: IntProperty(name="End", description="The last frame, which is included", default=1)
    on: BoolProperty(name="On", default=True)

    def invoke(self, context: Context, event: Event) -> set[str]:
        self.start = self.end = context.scene.frame_current
        return context.window_manager.invoke_props_dialog(self)

    def act(self, context: Context) -> None:
        frames = frame_range(self.start, self.end, "The stretch")
        character = active_character(context)
        key_hitbox(character, _called(character, self.name), context.scene, frames, self.on)


CLASSES = (AddHitbox, AddPartHitboxes, RemoveHitbox, KeyHitbox)
