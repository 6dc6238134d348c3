"""Bake, Export Sheet and Export Rig, and editing the list of clips."""

from pathlib import Path
from typing import ClassVar

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Operator, OperatorProperties

from charactergan.errors import CharacterGANError
from charactergan.sheets.settings import ANIMATIONS

from .. import engine
from ..baked.record import Bake
from ..follow_through.baking import bring_up_to_date
from ..preview import watch
from ..rig.clips import add_action_clips, add_clip
from ..rig.sampling import frame_range, scene_frames
from ..scene.characters import (
    Character,
    active_character,
    characters_among,
    find_character,
    selected_character,
)
from ..scene.duplicates import separate_duplicates
from ..scene.paths import PATH_OPTIONS, absolute
from ..ui.tasks import ReportingOperator, Steps, TaskOperator, browse_unless
from .bake import Outcome, bake_frames
from .export import export_clips, export_rig, views_of
from .ownership import default_folder, file_name
from .paintings import Outdated

SUFFIXES = {format: suffix for suffix, format in ANIMATIONS.items()}
ONCE = {"SKIP_SAVE", "HIDDEN"}
PAINTING_CHOICES = {
    Outdated.KEEP: ("Keep", "Leave a painting whose pose has changed where it is, unused"),
    Outdated.USE: ("Use Painting", "Let your painting stand for the pose as it is now"),
    Outdated.SET_ASIDE: (
        "Set Aside",
        "Keep your painting under another name, and bake the pose as it is now",
    ),
}

_last_exports: dict[int, Path] = {}  # by the character's uid; not in the .blend, which may be a stranger's
_last_rigs: dict[int, Path] = {}


def _chosen(context: Context, name: str) -> Character:
    """By its name, also one that the scene shows through an instance or as its background."""
    named = (character for character in characters_among(bpy.data.objects) if character.name == name)
    return next(named, None) or active_character(context, name)


def _beside_the_blend(name: str) -> Path:
    """An unsaved file's `//` is wherever Blender was started, such as its program folder."""
    return absolute(f"//{name}") if bpy.data.filepath else Path.home() / name


def _sheet_name(character: Character) -> str:
    """A character of one drawing is named after it, and the sheet must not aim at that file."""
    name = file_name(character.name)
    return f"{name}-sheet" if name in (Path(drawing).stem for drawing in character.info.poses) else name


def report_outcome(operator: Operator, uid: int, outcome: Outcome, earlier_mishaps: int) -> None:
    operator.report({"INFO"}, outcome.summary)
    if (character := find_character(uid)).is_behind:
        cure = "Press Use the New Model under Versions, or call use_version()"
        operator.report({"WARNING"}, f"{character.name} was drawn by an earlier model. {cure}")
    for warning in (*engine.mishaps()[earlier_mishaps:], *outcome.warnings):
        operator.report({"WARNING"}, warning)


class BakeCharacter(TaskOperator):
    """Render the scene's frames to an image sequence, which any Blender or farm can render"""

    bl_idname = "charactergan.bake"
    bl_label = "Bake"

    directory: StringProperty(name="Folder", subtype="DIR_PATH", options=PATH_OPTIONS)
    start: IntProperty(name="Start", description="The first frame, if not the scene's", options=ONCE)
    end: IntProperty(name="End", description="The last frame, if not the scene's", options=ONCE)
    character: StringProperty(name="Character", description="If not the active one", options=ONCE)
    paintings: EnumProperty(
        name="Paintings",
        items=[(choice.value, name, text) for choice, (name, text) in PAINTING_CHOICES.items()],
        options=ONCE,
    )

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        choice = Outdated(properties.paintings)
        return "" if choice == Outdated.KEEP else PAINTING_CHOICES[choice][1]

    def invoke(self, context: Context, event: Event) -> set[str]:
        return browse_unless(self.directory, self, context)

    def steps(self, context: Context) -> Steps:
        scene, given, mishaps = context.scene, self.properties.is_property_set, len(engine.mishaps())
        separate_duplicates(characters_among(bpy.data.objects))
        character = _chosen(context, self.character)
        uid, folder = character.uid, absolute(self.directory) if self.directory else default_folder(character)
        if folder is None:
            raise CharacterGANError("Save the .blend first, or choose a folder for the frames")
        first, last = (
            self.start if given("start") else scene.frame_start,
            self.end if given("end") else scene.frame_end,
        )
        wanted = frame_range(first, last, "The bake")
        bring_up_to_date(self, character, scene)
        try:
            outcome = yield from bake_frames(character, scene, folder, wanted, Outdated(self.paintings))
        finally:
            watch.note_edit()
        if bake := Bake.of(find_character(uid)):
            bake.show(bpy.context.scene)
        report_outcome(self, uid, outcome, mishaps)


class ExportSheet(TaskOperator):
    """Write the character's ticked clips to a sprite sheet, with its data files"""

    bl_idname = "charactergan.export_sheet"
    bl_label = "Export Sheet"
    bl_options: ClassVar = set()

    filepath: StringProperty(name="File", subtype="FILE_PATH", options=PATH_OPTIONS)
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    character: StringProperty(name="Character", description="If not the active one", options=ONCE)

    def invoke(self, context: Context, event: Event) -> set[str]:
        if character := selected_character(context):
            suffix = SUFFIXES.get(character.settings.sheet.format, ".png")
            path = _last_exports.get(character.uid) or _beside_the_blend(_sheet_name(character))
            self.filepath = self.filepath or str(path.with_suffix(suffix))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def steps(self, context: Context) -> Steps:
        character, mishaps = _chosen(context, self.character), len(engine.mishaps())
        path = absolute(self.filepath)
        if not self.filepath or path.is_dir():
            raise CharacterGANError("Name the file to write, such as hero.png")
        if not path.suffix:
            path = path.with_suffix(SUFFIXES.get(character.settings.sheet.format, ".png"))
            if path.exists():
                raise CharacterGANError(f"{path} exists. To replace it, give its whole name")
        for view in views_of(character, context.scene):
            bring_up_to_date(self, view, context.scene)
        _last_exports[uid := character.uid] = path
        report_outcome(self, uid, (yield from export_clips(character, context.scene, path)), mishaps)


class ExportRig(TaskOperator):
    """Write the character's parts, skeleton and ticked clips as glTF (.glb) or a Godot scene (.tscn)"""

    bl_idname = "charactergan.export_rig"
    bl_label = "Export Rig"
    bl_options: ClassVar = set()

    filepath: StringProperty(name="File", subtype="FILE_PATH", options=PATH_OPTIONS)
    filter_glob: StringProperty(default="*.glb;*.tscn", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    character: StringProperty(name="Character", description="If not the active one", options=ONCE)

    def invoke(self, context: Context, event: Event) -> set[str]:
        if character := selected_character(context):
            suffix = ".tscn" if character.settings.sheet.format == "godot" else ".glb"
            path = _last_rigs.get(character.uid) or _beside_the_blend(f"{file_name(character.name)}{suffix}")
            self.filepath = self.filepath or str(path)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def steps(self, context: Context) -> Steps:
        character, mishaps = _chosen(context, self.character), len(engine.mishaps())
        if not self.filepath:
            raise CharacterGANError("Name the file to write, such as hero.glb or hero.tscn")
        bring_up_to_date(self, character, context.scene)
        _last_rigs[uid := character.uid] = path = absolute(self.filepath)
        report_outcome(self, uid, (yield from export_rig(character, context.scene, path)), mishaps)


class AddClip(ReportingOperator):
    """Add a clip for the preview range, or the scene's range"""

    bl_idname = "charactergan.add_clip"
    bl_label = "Add Clip"

    name: StringProperty(name="Name", default="clip")

    def act(self, context: Context) -> None:
        scene = context.scene
        previewed = range(scene.frame_preview_start, scene.frame_preview_end + 1)
        add_clip(
            active_character(context),
            self.name,
            previewed if scene.use_preview_range else scene_frames(scene),
        )


class RemoveClip(ReportingOperator):
    """Remove the clip from the list. Its keyframes stay"""

    bl_idname = "charactergan.remove_clip"
    bl_label = "Remove Clip"

    def act(self, context: Context) -> None:
        settings = active_character(context).settings
        if 0 <= settings.clip_index < len(settings.clips):
            settings.clips.remove(settings.clip_index)
            settings.clip_index = max(settings.clip_index - 1, 0)


class AddActionClips(ReportingOperator):
    """Add a clip for each of the armature's actions"""

    bl_idname = "charactergan.add_action_clips"
    bl_label = "Clips from Actions"

    def act(self, context: Context) -> None:
        add_action_clips(active_character(context))


CLASSES = (BakeCharacter, ExportSheet, ExportRig, AddClip, RemoveClip, AddActionClips)
