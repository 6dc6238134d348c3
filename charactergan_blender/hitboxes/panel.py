"""The Hitboxes part of the Animate step."""

from bpy.types import UILayout

from ..animate.subpanels import SectionPanel
from ..rig.hitboxes import listed_hitboxes
from ..scene.characters import Character
from ..ui.sidebar import Section, paragraph
from ..ui.tasks import draw_task
from .outlines import outlines


class HitboxPanel(SectionPanel):
    bl_idname = "CHARACTERGAN_PT_hitboxes"
    bl_label = "Hitboxes"
    section = Section.HITBOXES

    def draw_character(self, layout: UILayout, character: Character) -> None:
        settings, hitboxes = character.settings, listed_hitboxes(character)
        layout.use_property_split = False
        layout.row().prop(settings.sheet, "hitboxes", expand=True)
        if settings.sheet.hitboxes == "none":
            return
        layout.prop(settings, "show_hitboxes")
        if (own := outlines.get(character.uid)) and own.shapes.problem:
            paragraph(layout, own.shapes.problem, "ERROR")
        if not hitboxes:
            paragraph(layout, "Each part is a hurtbox, and each prop a hitbox. List them to change that.")
        for hitbox in hitboxes:
            column = layout.box().column(align=True)
            row = column.row(align=True)
            row.prop(hitbox, "on", text="")
            row.prop(hitbox, "name", text="")
            row.operator("charactergan.key_hitbox", text="", icon="KEY_HLT").name = hitbox.name
            row.operator("charactergan.remove_hitbox", text="", icon="X").name = hitbox.name
            row = column.split(factor=0.3, align=True)
            row.prop(hitbox, "group", text="")
            row.prop(hitbox, "parts", text="", placeholder="The whole picture")
        row = layout.row(align=True)
        draw_task(row, "charactergan.add_part_hitboxes", text="From Parts")
        row.operator("charactergan.add_hitbox", text="Add", icon="ADD")


CLASSES = (HitboxPanel,)
