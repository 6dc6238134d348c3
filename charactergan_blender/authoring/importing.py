"""Bringing drawings into a character folder, or opening one."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Event, Operator, OperatorFileListElement, Scene, UILayout

from charactergan.character.labels import read_labels
from charactergan.errors import CharacterGANError
from server_bridge import calls

from .. import engine
from ..locations import INSTALLED, SAMPLE
from ..preferences import interpreter
from ..scene.paths import absolute
from ..scene.render_setup import PENCIL_TYPES
from ..ui.failures import draw_failure, remembering_failure, saying_why_not
from ..ui.sidebar import Step, StepPanel, paragraph
from ..ui.tasks import Progress, ReportingOperator, Steps, TaskOperator, browse_unless, draw_task
from . import grease_pencil
from .desk import desk_of
from .easel import easel
from .folder import folder_of, import_notes, new_folder, use_folder
from .setting_up.sample import draw_sample

ONCE = {"SKIP_SAVE", "HIDDEN"}
MOST_NOTES = 4


class ImportDrawings(TaskOperator):
    """Copy drawings into the character folder, cut out. The originals are never changed"""

    bl_idname = "charactergan.import_drawings"
    bl_label = "Import Drawings"

    directory: StringProperty(subtype="DIR_PATH", options=ONCE)
    files: CollectionProperty(type=OperatorFileListElement, options=ONCE)
    filter_image: BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(default="*.gif;*.psd;*.psb;*.ora;*.kra;*.xcf", options={"HIDDEN"})
    columns: IntProperty(name="Columns", default=1, min=1, soft_max=32, options={"SKIP_SAVE"})
    rows: IntProperty(name="Rows", default=1, min=1, soft_max=32, options={"SKIP_SAVE"})

    poses: EnumProperty(
        name="Poses",
        items=(
            ("auto", "Find Them", "Groups or layers that each hold the whole character are poses"),
            ("groups", "Each Group", "Every group at the top of the file is a pose"),
            ("file", "Each File", "What shows in the file is one pose"),
        ),
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> set[str]:
        return browse_unless(self.directory, self, context)

    def draw(self, context: Context) -> None:
        paragraph(self.layout, "Select pictures, a GIF, PSD or ORA. Select nothing to take the whole folder.")
        self.layout.separator()
        self.layout.prop(self, "poses")
        self.layout.separator()
        paragraph(self.layout, "For a sheet of drawings, give its grid:")
        column = self.layout.column(align=True)
        column.prop(self, "columns")
        column.prop(self, "rows")

    def steps(self, context: Context) -> Steps:
        with remembering_failure(ImportDrawings.bl_idname):
            if not self.directory:
                raise CharacterGANError("Choose the drawings to import.")
            directory = absolute(self.directory)
            sources = [directory / file.name for file in self.files if file.name] or [directory]
            folder = _destination(context.scene, _character_name(sources))
            grid = (self.columns, self.rows) if self.columns * self.rows > 1 else None
            names, notes = yield from engine.run(
                "Cutting out", calls.Import(sources, folder, grid, self.poses)
            )
            _show_imported(self, folder, names, notes)


class ImportGreasePencil(TaskOperator):
    """Take each keyframe of the active Grease Pencil object as a drawing, as the camera sees it"""

    bl_idname = "charactergan.import_grease_pencil"
    bl_label = "Import Grease Pencil"

    def steps(self, context: Context) -> Steps:
        with remembering_failure(ImportDrawings.bl_idname), TemporaryDirectory() as scratch:
            if not (context.object and context.object.type in PENCIL_TYPES):
                raise CharacterGANError("Select a Grease Pencil object.")
            engine.required_interpreter()
            name, uid, keyframes = context.object.name, context.object.session_uid, []
            frames = grease_pencil.keyframes_of(context.object, context.scene)
            for number, frame in enumerate(frames):
                yield Progress("Rendering keyframes", 0.8 * number / len(frames), pause=lambda seconds: None)
                pencil = next((each for each in bpy.data.objects if each.session_uid == uid), None)
                if not (pencil and bpy.context.scene.camera):
                    raise CharacterGANError(f"{name} or the camera was deleted during the import.")
                keyframes.append(
                    grease_pencil.render_keyframe(pencil, bpy.context.scene, frame, Path(scratch))
                )
            folder = _destination(bpy.context.scene, name)
            names, notes = yield from engine.run(
                "Importing", calls.ImportKeyframes(name, keyframes, folder), (0.8, 1)
            )
            _show_imported(self, folder, names, notes)


def _show_imported(operator: Operator, folder: Path, names: Sequence[str], notes: Sequence[str]) -> None:
    use_folder(bpy.context.scene, folder)
    bpy.ops.charactergan.show_drawing(drawing=names[0])
    import_notes.extend(notes)
    for text in (*notes, f"Imported {len(names)} drawing{'s' * (len(names) > 1)} into {folder}"):
        operator.report({"INFO"}, text)


def _destination(scene: Scene, name: str) -> Path:
    return folder_of(scene) if scene.charactergan_folder.path else new_folder(name)


def _character_name(sources: Sequence[Path]) -> str:
    if len(sources) > 1:
        return sources[0].parent.name
    return sources[0].name if sources[0].is_dir() else sources[0].stem


class OpenFolder(ReportingOperator):
    """Go on with a character folder that you have. Labels and the model are saved into it"""

    bl_idname = "charactergan.open_folder"
    bl_label = "Open Character Folder"

    directory: StringProperty(subtype="DIR_PATH", options=ONCE)
    invoke = ImportDrawings.invoke

    def act(self, context: Context) -> None:
        folder = absolute(self.directory)
        if folder.is_relative_to(INSTALLED):
            raise CharacterGANError(f"{folder} is emptied when the add-on is upgraded. Import it instead.")
        if not read_labels(folder).poses:
            raise CharacterGANError(f"{folder}: there are no drawings.")
        use_folder(context.scene, folder)


class CloseFolder(ReportingOperator):
    """Put this character folder away, to start another character. Nothing is deleted"""

    bl_idname = "charactergan.close_folder"
    bl_label = "Close Character Folder"

    def act(self, context: Context) -> None:
        easel.close()
        use_folder(context.scene, None)


class ImportPanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_import"
    bl_label = "Import"
    step = Step.IMPORT

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.charactergan_folder
        if interpreter() is None:
            paragraph(layout, "Set up the engine first.")
            return
        draw_failure(layout, ImportDrawings.bl_idname)
        if not settings.path:
            paragraph(layout, "Bring one drawing of a character, or more: transparent, or on paper.")
            row = layout.row()
            row.scale_y = 1.4
            draw_task(row, ImportDrawings.bl_idname, text="Import Drawings...", icon="IMPORT")
            _draw_grease_pencil(layout, context)
            row = layout.row(align=True)
            row.operator(OpenFolder.bl_idname, text="Open...")
            row.operator(ImportDrawings.bl_idname, text="Copy Sample").directory = str(SAMPLE / "pip")
            draw_sample(layout, context.scene)
            return
        row = layout.row(align=True)
        row.label(text=Path(settings.last_seen).name, translate=False, icon="IMAGE_DATA")
        row.operator("charactergan.open_path", text="", icon="FILE_FOLDER").path = settings.last_seen
        row.operator(CloseFolder.bl_idname, text="", icon="X")
        row = layout.row(align=True)
        with saying_why_not(layout):
            count = len(desk_of(context.scene).labels.poses)
            row.operator("charactergan.show_drawing", text=f"{count} Drawing{'s' * (count > 1)}")
        draw_task(row, ImportDrawings.bl_idname, text="Add More...")
        _draw_grease_pencil(layout, context)


class ImportNotesPanel(StepPanel):
    """Beside the cut-outs that they are about."""

    bl_idname = "CHARACTERGAN_PT_import_notes"
    bl_label = "About the Import"
    bl_order = 2
    step = Step.LABEL

    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) and bool(import_notes)

    def draw(self, context: Context) -> None:
        for text in import_notes[:MOST_NOTES]:
            paragraph(self.layout, text, "INFO")
        if (more := len(import_notes) - MOST_NOTES) > 0:
            paragraph(self.layout, f"The Info editor has {more} more.")


def _draw_grease_pencil(layout: UILayout, context: Context) -> None:
    if context.object and context.object.type in PENCIL_TYPES:
        draw_task(layout, ImportGreasePencil.bl_idname, icon="OUTLINER_OB_GREASEPENCIL")


CLASSES = (ImportDrawings, ImportGreasePencil, OpenFolder, CloseFolder, ImportPanel, ImportNotesPanel)
