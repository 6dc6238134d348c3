"""The switches of the active character, and the buttons that add to them."""

from pathlib import Path

from bpy.types import UILayout

from charactergan.character.attachments.table import Entry, read_entries
from charactergan.character.layout import ATTACHMENTS_FILE, drawings_folder, file_called
from charactergan.character.problems import Problems
from charactergan.core.switches import FRAME
from charactergan.model.versions import model_of
from server_bridge.until_changed import until_changed

from ..animate.subpanels import SectionPanel
from ..locations import INSTALLED
from ..scene.characters import Character
from ..scene.properties import BARE_STATE
from ..ui.failures import draw_failure, saying_why_not
from ..ui.opening import OpenPath
from ..ui.sidebar import Section, paragraph
from ..ui.tasks import draw_task
from .operators import AddDrawnFrame, AddPatch, AddProp, PaintOverFrame, RemoveAttachment, UpdateAttachments
from .steps import ATTACHING

_entries_in = until_changed(lambda table: read_entries(table.parent, Problems()), 4)


class SwitchesPanel(SectionPanel):
    bl_idname = "CHARACTERGAN_PT_switches"
    bl_label = "Faces, Props and Drawn Frames"
    section = Section.SWITCHES

    def draw_character(self, layout: UILayout, character: Character) -> None:
        with saying_why_not(layout):
            _draw_switches(layout, character)
            column = layout.column(align=True)
            row = column.row(align=True)
            for operator, text in ((AddPatch, "Patch"), (AddProp, "Prop"), (AddDrawnFrame, "Frame")):
                draw_task(row, operator.bl_idname, text=text, icon="ADD")
            draw_task(column, PaintOverFrame.bl_idname, icon="BRUSH_DATA")
            draw_task(column, UpdateAttachments.bl_idname, text="Update", icon="FILE_REFRESH")
            draw_failure(layout, ATTACHING)
            _draw_files(layout, character)


def _draw_switches(layout: UILayout, character: Character) -> None:
    column, looks = layout.column(), character.looks_owner.charactergan.switches
    column.use_property_decorate = True
    switches, lacking = {switch.name: switch for switch in character.info.skeleton.switches}, []
    for look in looks:
        switch = switches.get(look.name)
        shown = switch is not None and look.state in switch.states
        if not shown and look.state != BARE_STATE:
            lacking.append(f"{look.name}:{look.state}")
        if switch is None:
            continue
        row = column.row(align=True)
        row.prop(look, "state", text=look.name, translate=False)
        row = row.row(align=True)
        row.enabled = shown and switch.kind != "part"
        button = row.operator(RemoveAttachment.bl_idname, text="", icon="TRASH", emboss=False)
        button.switch, button.state = look.name, look.state
        if shown and switch.kind == "prop":
            column.prop(look, "layer")
            column.prop(look, "turn")
    if lacking:
        paragraph(layout, f"This model has no {', '.join(lacking)}. Any keyframes are kept.", "INFO")


def _draw_files(layout: UILayout, character: Character) -> None:
    """Of a model that lies in its folder: what was painted on since, and a way to the drawn frame."""
    model = character.model
    table = file_called(drawings_folder(model_of(model).parent), ATTACHMENTS_FILE)
    if model.is_relative_to(INSTALLED) or not table.exists():
        return
    entries: list[Entry] = _entries_in(table)
    saved = model.stat().st_mtime_ns
    paths: list[Path] = [table, *(entry.path for entry in entries)]
    if newer := [path.name for path in paths if path.exists() and path.stat().st_mtime_ns > saved]:
        paragraph(layout, f"Changed since: {', '.join(newer[:3])}. Press Update.", "INFO")
    look = character.looks_owner.charactergan.switches.get(FRAME)
    for entry in entries if look else ():
        if (entry.switch, entry.state) == (FRAME, look.state):
            button = layout.operator(OpenPath.bl_idname, text=f"Open {entry.path.name}", translate=False)
            button.path = str(entry.path)


CLASSES = (SwitchesPanel,)
