"""Seeing what training on has changed, and choosing which version of the model draws a character."""

from contextlib import suppress
from pathlib import Path
from typing import ClassVar

import bpy
from bpy.props import IntProperty, StringProperty
from bpy.types import Context, UILayout

from charactergan.errors import CharacterGANError
from charactergan.model.versions import (
    compared_versions,
    model_of,
    number_of,
    trained_at,
    version_path,
    versions_of,
)
from server_bridge import calls

from .. import engine
from ..animate.operators import CharacterOperator
from ..capture.sources import scene_rate
from ..rig.clips import sample_clips
from ..rig.empties import attach_empties
from ..scene.characters import Character, active_character, model_info, selected_character
from ..scene.paths import PATH_OPTIONS, absolute
from ..ui.sidebar import SidebarPanel, paragraph
from ..ui.tasks import USERS_ERRORS, Steps, TaskOperator, draw_task, running
from .fixing import FixPanel
from .training import Train

MOST_LISTED = 8


class UseVersion(CharacterOperator):
    """Draw the character with this version of its model. No file changes until you bake"""

    bl_idname = "charactergan.use_version"
    bl_label = "Use Version"

    number: IntProperty(
        name="Version", description="0 is the one in the model's own file", options={"SKIP_SAVE"}
    )
    character: StringProperty(name="Character", description="If not the active one", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, button: "UseVersion") -> str:
        """Attaching makes versions too, so the date alone does not tell which one to go back to."""
        with suppress(*USERS_ERRORS, KeyError):
            info = model_info(_versions(selected_character(context))[button.number])
            pictures = ", ".join(f"{s.name}: {' '.join(s.states)}" for s in info.skeleton.switches)
            return (
                f"{cls.__doc__}.\nLearnt from {len(info.poses)} drawings. Attached: {pictures or 'nothing'}"
            )
        return cls.__doc__ or ""

    def act(self, context: Context) -> None:
        character = active_character(context, self.character)
        model = model_of(character.model)
        character.use_model(version_path(model, self.number) if self.number else model)
        attach_empties(character)


class CompareVersions(TaskOperator):
    """Play every clip before and after training on, side by side, in your browser"""

    bl_idname = "charactergan.compare_versions"
    bl_label = "Compare Clips"
    bl_options: ClassVar = set()

    number: IntProperty(
        name="Version", description="0 is the newest, or else the one before", options={"SKIP_SAVE"}
    )
    filepath: StringProperty(name="Page", subtype="FILE_PATH", options=PATH_OPTIONS)

    def steps(self, context: Context) -> Steps:
        character = active_character(context)
        path = absolute(self.filepath) if self.filepath else Path(bpy.app.tempdir, "comparison.html")
        if path.suffix.lower() != ".html":
            raise CharacterGANError("The comparison is a web page. Name a file such as changes.html")
        clips = sample_clips(character, context.scene)
        call = calls.Compare(
            path=path,
            versions=compared_versions(character.model, self.number or None),
            settings=character.render_settings,
            skeleton=character.info.skeleton,
            clips={f"{number}. {clip.name}": clip.poses for number, clip in enumerate(clips, 1)},
            fps=scene_rate(context.scene),
        )
        for verdict in (yield from engine.run("Comparing", call)):
            self.report({"INFO"}, verdict)
        if not (self.filepath or bpy.app.background):
            bpy.ops.wm.url_open(url=path.as_uri())


def draw_offer(layout: UILayout, character: Character) -> None:
    """Without it, training would seem to have changed nothing."""
    if character.is_behind:
        box = layout.box()
        paragraph(box, f"{character.name} still has an earlier model, so its frames stay the same.", "INFO")
        box.operator(UseVersion.bl_idname, text="Use the New Model").character = character.name


def _versions(character: Character | None) -> dict[int, Path]:
    return versions_of(model_of(character.model)) if character else {}


class VersionsPanel(SidebarPanel):
    bl_idname = "CHARACTERGAN_PT_versions"
    bl_parent_id = FixPanel.bl_idname
    bl_label = "Versions"
    bl_options: ClassVar = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return Train.bl_idname not in running and len(_versions(selected_character(context))) > 1

    def draw(self, context: Context) -> None:
        layout, character = self.layout, active_character(context)
        versions, used = _versions(character), number_of(character.model)
        draw_offer(layout, character)
        column = layout.column(align=True)
        listed = sorted({used, *list(versions)[-MOST_LISTED:]}, reverse=True)
        for number in listed:
            row = column.row(align=True)
            text = f"{number}:  {trained_at(versions[number])}"
            row.operator(UseVersion.bl_idname, text=text, depress=number == used).number = number
            row = row.row(align=True)
            row.enabled = number != used and CompareVersions.bl_idname not in running
            row.operator(CompareVersions.bl_idname, text="", icon="ARROW_LEFTRIGHT").number = number
        if older := len(versions) - len(listed):
            paragraph(layout, f"Change Model finds {older} more in the folder of versions.")
        draw_task(layout, CompareVersions.bl_idname, icon="ARROW_LEFTRIGHT")


CLASSES = (UseVersion, CompareVersions, VersionsPanel)
