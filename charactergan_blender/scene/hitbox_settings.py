"""A hitbox as a .blend stores it."""

from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, PropertyGroup

from charactergan.sheets.hitbox import HIT, HURT, parts_in

HITBOX_DEFINITION = ("name", "group", "parts", "removed")

part_names: dict[int, list[str]] = {}  # as the worker has told them, by the uid of the hitboxes' object


def _groups(hitbox: PropertyGroup, context: Context, text: str) -> list[str]:
    return list(dict.fromkeys([HIT, HURT, *(each.group for each in hitbox.id_data.charactergan.hitboxes)]))


def _with_one_more_part(hitbox: PropertyGroup, context: Context, text: str) -> list[str]:
    known = part_names.get(hitbox.id_data.session_uid, [])
    chosen = [part for part in parts_in(text) if part in known]
    more = [" + ".join([*chosen, part]) for part in known if part not in chosen]
    return [" + ".join(chosen), *more] if chosen else more  # first, so that Enter adds nothing


class HitboxSettings(PropertyGroup):
    """Keyframes count hitboxes, so a removed one keeps its place."""

    group: StringProperty(
        name="Group",
        description="Such as hit for what deals a blow, and hurt for what takes it",
        default=HURT,
        search=_groups,
        options=set(),
    )
    parts: StringProperty(
        name="Parts",
        description="The parts and props that it covers, such as Trunk + Head. None is the whole picture",
        search=_with_one_more_part,
        options=set(),
    )
    on: BoolProperty(name="On", description="It counts in this frame. Can be keyed", default=True)
    removed: BoolProperty(options=set())
