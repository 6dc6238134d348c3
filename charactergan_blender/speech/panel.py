"""The Speech part of the Animate step."""

from bpy.types import UILayout

from ..animate.subpanels import SectionPanel
from ..scene.characters import Character
from ..ui.failures import saying_why_not
from ..ui.sidebar import Section, paragraph
from .options import cues_of, options_of, speaker


class SpeechPanel(SectionPanel):
    bl_idname = "CHARACTERGAN_PT_speech"
    bl_label = "Speech"
    section = Section.SPEECH

    def draw_character(self, layout: UILayout, character: Character) -> None:
        options = options_of(character)
        layout.use_property_split = False
        layout.prop(options, "filepath", text="")
        if options.filepath:
            with saying_why_not(layout):
                _draw_line(layout, character)
        else:
            paragraph(layout, "Choose a cue file from Rhubarb, Papagayo or Moho.")
        layout.operator("charactergan.key_blink", icon="HIDE_ON")


def _draw_line(layout: UILayout, character: Character) -> None:
    options, cues = options_of(character), cues_of(character)
    layout.prop(options, "mouth", placeholder="" if options.mouth else speaker(character).name)
    column = layout.column(align=True)
    for row in filter(None, map(options.table.get, cues.names)):
        line = column.split(factor=0.3)
        line.alert = not row.state
        line.label(text=row.name, translate=False)
        line.prop(row, "state", text="")
    column = layout.column(align=True)
    column.prop(options, "start")
    if cues.in_frames:
        column.prop(options, "cue_fps", text="File's Rate" if options.cue_fps else "Rate (0 is the scene's)")
    layout.operator("charactergan.key_lip_sync", icon="KEY_HLT")


CLASSES = (SpeechPanel,)
