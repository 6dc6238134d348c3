"""A line's cue file, and the table from its shapes to the character's states. A .blend stores both."""

import contextlib

import bpy
from bpy.props import CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context, PropertyGroup

from charactergan.core.limits import MAX_FPS
from charactergan.errors import CharacterGANError
from charactergan.motion.cues import Cues, read_cues
from charactergan.motion.lip_sync import Feature, features_of, mouth_of
from charactergan.motion.mouths import Table, match_shapes
from server_bridge.until_changed import until_changed

from ..scene.characters import Character
from ..scene.paths import PATH_OPTIONS, absolute
from ..scene.properties import BARE_STATE
from ..ui.tasks import USERS_ERRORS

_cues_in = until_changed(read_cues, 4)


def source_chosen(options: "SpeechOptions", context: Context) -> None:
    with contextlib.suppress(*USERS_ERRORS):  # the panel has the same trouble, and says so
        shape_table(Character(options.id_data))


def mouth_names(options: "SpeechOptions", context: Context, typed: str) -> list[str]:
    return [feature.name for feature in features_of(Character(options.id_data).info.skeleton)]


def state_names(row: "ShapeRow", context: Context, typed: str) -> list[str]:
    return [state or BARE_STATE for state in speaker(Character(row.id_data)).states]


class ShapeRow(PropertyGroup):
    """For the shape of this name."""

    state: StringProperty(name="State", description="What shows it", search=state_names, search_options=set())
    matched: StringProperty()  # by meaning; a state that differs from this is a correction


class SpeechOptions(PropertyGroup):
    filepath: StringProperty(
        name="Cues",
        description="Rhubarb's TSV, or switch data from Moho or Papagayo",
        subtype="FILE_PATH",
        options=PATH_OPTIONS - {"SKIP_SAVE", "HIDDEN"},
        update=source_chosen,
    )
    mouth: StringProperty(
        name="Mouth",
        description="The switch or keypoint that speaks. Empty is the one most like a mouth",
        search=mouth_names,
        search_options=set(),
        update=source_chosen,
    )
    table: CollectionProperty(type=ShapeRow)
    start: IntProperty(
        name="Start", description="The frame at which the recording starts", default=1, options=set()
    )
    cue_fps: FloatProperty(
        name="File's Rate",
        description="The frame rate that the switch data was made for. 0 is the scene's",
        min=0,
        max=MAX_FPS,
        options=set(),
    )


def options_of(character: Character) -> SpeechOptions:
    return character.plane.charactergan_speech


def cues_of(character: Character) -> Cues:
    if not (given := options_of(character).filepath):
        raise CharacterGANError("Choose a cue file from Rhubarb, Papagayo or Moho.")
    path = absolute(given)
    return _cues_in(path) if path.is_file() else read_cues(path)  # which says why


def speaker(character: Character) -> Feature:
    return mouth_of(character.info.skeleton, options_of(character).mouth)


def shape_table(character: Character) -> Table:
    """Also brings the rows up to date. Corrections are kept for the next line."""
    rows, shapes, states = options_of(character).table, cues_of(character).names, speaker(character).states
    known = {state or BARE_STATE: state for state in states}
    matches = {shape: state or BARE_STATE for shape, state in match_shapes(shapes, states).items()}
    for shape in shapes:
        if shape not in rows:
            rows.add().name = shape
        row, match = rows[shape], matches.get(shape, "")
        if row.state == row.matched or (match != row.matched and row.state not in known):
            row.state = match
        row.matched = match
    return {shape: known[rows[shape].state] for shape in shapes if rows[shape].state in known}


CLASSES = (ShapeRow, SpeechOptions)


def register() -> None:
    bpy.types.Object.charactergan_speech = PointerProperty(type=SpeechOptions)


def unregister() -> None:
    del bpy.types.Object.charactergan_speech
