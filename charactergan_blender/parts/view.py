"""Opening the Parts view, and adding a part to it."""

from typing import ClassVar

from bpy.props import StringProperty
from bpy.types import Context, Event

from charactergan.character.hints_file import check_part_name

from ..authoring.easel import easel
from ..authoring.easel.parts_view import PartsView
from ..authoring.training import trainable_desk
from ..ui.failures import NotYet
from ..ui.sidebar import redraw
from ..ui.tasks import ReportingOperator


class ShowParts(ReportingOperator):
    """See how the character is cut into parts, and mend the cut with a brush"""

    bl_idname = "charactergan.show_parts"
    bl_label = "Show Parts"
    bl_options: ClassVar = {"INTERNAL"}

    def act(self, context: Context) -> None:
        if easel.parts_view():
            return easel.close()
        desk = trainable_desk(context.scene)
        if desk.drawing not in desk.labels.labelled:
            desk.turn_to(next(iter(desk.labels.labelled)))
        easel.show()
        for shown in easel.opened:
            shown.parts, shown.zoomed = PartsView(), None
        return redraw()


class NewPart(ReportingOperator):
    """Add a part that has no keypoint, such as a hat. Then brush over it; it moves with the nearest part"""

    bl_idname = "charactergan.new_part"
    bl_label = "New Part"
    bl_options: ClassVar = {"INTERNAL"}
    bl_property = "name"

    name: StringProperty(name="Name", options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self)

    def act(self, context: Context) -> None:
        if not (view := easel.parts_view()):
            raise NotYet("Press Show Parts first.")
        check_part_name(self.name.strip(), trainable_desk(context.scene).skeleton)
        view.label = self.name.strip()
        redraw()


CLASSES = (ShowParts, NewPart)
