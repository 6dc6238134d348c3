"""Step 2: bringing drawings into a character folder, or opening one."""

from collections.abc import Sequence
from pathlib import Path

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, StringProperty
from bpy.types import Context, Event, OperatorFileListElement, Scene

from charactergan.character.labels import read_labels
from charactergan.errors import CharacterGANError

from .. import engine
from ..locations import INSTALLED, SAMPLE
from ..paths import absolute
from ..preferences import interpreter
from ..sidebar import SidebarPanel, Step, paragraph
from ..tasks import ReportingOperator, Steps, TaskOperator, browse_unless, draw_task
from .desk import desk_of
from .easel import easel
from .folder import folder_of, new_folder, use_folder
from .steps import draw_failure, remembering_failure, saying_why_not

ONCE = {"SKIP_SAVE", "HIDDEN"}


class ImportDrawings(TaskOperator):
    """Copy drawings into the character folder, cut out. The originals are never changed"""

    bl_idname = "charactergan.import_drawings"
    bl_label = "Import Drawings"

    directory: StringProperty(subtype="DIR_PATH", options=ONCE)
    files: CollectionProperty(type=OperatorFileListElement, options=ONCE)
    filter_image: BoolProperty(default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(default="*.gif", options={"HIDDEN"})  # a movie, to Blender
    columns: IntProperty(name="Columns", default=1, min=1, soft_max=32, options={"SKIP_SAVE"})
    rows: IntProperty(name="Rows", default=1, min=1, soft_max=32, options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        return browse_unless(self.directory, self, context)

    def draw(self, context: Context) -> None:
        paragraph(self.layout, "Select pictures or a GIF. Select nothing to take the whole folder.")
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
            folder = _destination(context.scene, sources)
            grid = (self.columns, self.rows) if self.columns * self.rows > 1 else None
            names = yield from engine.run("Cutting out", "import", sources=sources, folder=folder, grid=grid)
            use_folder(bpy.context.scene, folder)
            bpy.ops.charactergan.show_drawing(drawing=names[0])
        self.report({"INFO"}, f"Imported {len(names)} drawings into {folder}")


def _destination(scene: Scene, sources: Sequence[Path]) -> Path:
    if scene.charactergan_folder.path:
        return folder_of(scene)
    if len(sources) > 1:
        return new_folder(sources[0].parent.name)
    return new_folder(sources[0].name if sources[0].is_dir() else sources[0].stem)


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


class ImportPanel(SidebarPanel):
    bl_idname = "CHARACTERGAN_PT_import"
    bl_label = "2. Import"
    bl_order = Step.IMPORT

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, context.scene.charactergan_folder
        if interpreter() is None:
            paragraph(layout, "Set up the engine first.")
            return
        draw_failure(layout, ImportDrawings.bl_idname)
        if not settings.path:
            paragraph(layout, "Bring 8 to 15 drawings of one character, transparent or on a flat color.")
            draw_task(layout, ImportDrawings.bl_idname, text="Import Drawings...", icon="IMPORT")
            row = layout.row(align=True)
            row.operator(OpenFolder.bl_idname, text="Open...")
            row.operator(ImportDrawings.bl_idname, text="Copy Sample").directory = str(SAMPLE / "pip")
            return
        row = layout.row(align=True)
        row.label(text=Path(settings.last_seen).name, translate=False, icon="IMAGE_DATA")
        row.operator("wm.path_open", text="", icon="FILE_FOLDER").filepath = settings.last_seen
        row.operator(CloseFolder.bl_idname, text="", icon="X")
        row = layout.row(align=True)
        with saying_why_not(layout):
            count = len(desk_of(context.scene).labels.poses)
            row.operator(easel.ToggleEasel.bl_idname, text=f"{count} Drawings", depress=easel.is_open())
        draw_task(row, ImportDrawings.bl_idname, text="Add More...")


CLASSES = (ImportDrawings, OpenFolder, CloseFolder, ImportPanel)
