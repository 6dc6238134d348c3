"""Opening the Parts view, adding a part, and its settings."""

from typing import ClassVar

from bpy.props import EnumProperty, StringProperty
from bpy.types import Context, Event, OperatorProperties, Scene

from charactergan.character.hints_file import check_part_name
from charactergan.character.part_settings import REMOVABLE, RIGID

from ..authoring.easel import easel
from ..authoring.easel.parts_view import PartsView
from ..authoring.training import trainable_desk
from ..ui.failures import NotYet
from ..ui.sidebar import redraw
from ..ui.tasks import ReportingOperator

FLAGS = {
    RIGID: "The part moves and turns, but never bends",
    REMOVABLE: "After training, the part has a switch that makes it invisible, and that can be keyed",
}


class ShowParts(ReportingOperator):
    """See how the character is cut into parts, and mend the cut with a brush"""

    bl_idname = "charactergan.show_parts"
    bl_label = "Show Parts"
    bl_options: ClassVar = {"INTERNAL"}

    def act(self, context: Context) -> None:
        if easel.parts_view():
            easel.close()
        else:
            show_parts(context.scene)


def show_parts(scene: Scene) -> None:
    desk = trainable_desk(scene)
    if desk.drawing not in desk.labels.labelled:
        desk.turn_to(next(iter(desk.labels.labelled)))
    easel.show()
    for shown in easel.opened:
        shown.parts, shown.zoomed = PartsView(), None
    redraw()


class NewPart(ReportingOperator):
    """Add a part such as a hat or a cape, and then brush over it. It moves with the nearest part"""

    bl_idname = "charactergan.new_part"
    bl_label = "New Part"
    bl_options: ClassVar = {"INTERNAL"}
    bl_property = "name"

    name: StringProperty(name="Name", options={"SKIP_SAVE"})

    def invoke(self, context: Context, event: Event) -> set[str]:
        return context.window_manager.invoke_props_dialog(self)

    def act(self, context: Context) -> None:
        check_part_name(self.name.strip(), trainable_desk(context.scene).skeleton)
        _view().label, _view().chaining = self.name.strip(), False
        redraw()


class AddChain(ReportingOperator):
    """Let the part bend, as a cape or hair does: drag along it next, and it gets three keypoints"""

    bl_idname = "charactergan.add_chain"
    bl_label = "Add a Chain"
    bl_options: ClassVar = {"INTERNAL"}

    def act(self, context: Context) -> None:
        view = _view()
        view.chaining = not view.chaining and view.can_chain(trainable_desk(context.scene))
        redraw()


class TogglePartSetting(ReportingOperator):
    bl_idname = "charactergan.toggle_part_setting"
    bl_label = "Part Setting"
    bl_options: ClassVar = {"INTERNAL"}

    setting: EnumProperty(items=[(flag, flag.title(), text) for flag, text in FLAGS.items()])

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return FLAGS[properties.setting]

    def act(self, context: Context) -> None:
        _view().toggle(self.setting, trainable_desk(context.scene))
        redraw()


def _view() -> PartsView:
    if not (view := easel.parts_view()):
        raise NotYet("Press Show Parts first.")
    return view


CLASSES = (ShowParts, NewPart, AddChain, TogglePartSetting)
