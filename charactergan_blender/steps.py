"""The buttons at the top of the sidebar, which choose the step that it shows."""

from typing import ClassVar

from bpy.props import EnumProperty
from bpy.types import Context, OperatorProperties, Scene

from .authoring.desk import desk_of
from .authoring.easel import easel
from .authoring.labelling.label_operators import show_drawing
from .authoring.setting_up.installer import lacks_libraries
from .authoring.setting_up.readiness import readiness
from .authoring.setting_up.set_up import SetUp
from .authoring.training import Train
from .baking.operators import BakeCharacter, ExportRig, ExportSheet
from .parts.view import show_parts
from .preferences import interpreter
from .scene.characters import all_characters
from .scene.handlers import Handlers, add_handlers, remove_handlers
from .ui.sidebar import SidebarPanel, Step, draw_choices, show_step, shown
from .ui.tasks import USERS_ERRORS, ReportingOperator, draw_task, running

LONG_TASKS = {
    SetUp.bl_idname: Step.SET_UP,
    Train.bl_idname: Step.TRAIN,
    BakeCharacter.bl_idname: Step.EXPORT,
    ExportSheet.bl_idname: Step.EXPORT,
    ExportRig.bl_idname: Step.EXPORT,
}


class ShowStep(ReportingOperator):
    bl_idname = "charactergan.show_step"
    bl_label = "Show Step"
    bl_options: ClassVar = {"INTERNAL"}

    choice: EnumProperty(items=[(step.name, step.title, "") for step in Step])

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return Step[properties.choice].description

    def act(self, context: Context) -> None:
        """The 3D view follows: it shows the drawing, the parts or the scene."""
        step = Step[self.choice]
        show_step(step)
        try:
            if step == Step.LABEL:
                show_drawing(desk_of(context.scene))
            elif step == Step.PARTS:
                show_parts(context.scene)
            else:
                easel.close()
        except USERS_ERRORS:
            easel.close()  # the step's panel says what is missing


def first_step(scene: Scene) -> Step:
    if interpreter() is None or lacks_libraries():
        return Step.SET_UP
    if all_characters(scene):
        return Step.ANIMATE
    return Step.LABEL if scene.charactergan_folder.path else Step.IMPORT


class StepsPanel(SidebarPanel):
    bl_idname = "CHARACTERGAN_PT_steps"
    bl_label = "Steps"

    @classmethod
    def poll(cls, context: Context) -> bool:
        shown.step = shown.step or first_step(context.scene)  # before the panels below are polled
        return True

    def draw(self, context: Context) -> None:
        draw_choices(self.layout, ShowStep.bl_idname, Step, shown.step)
        for name, step in LONG_TASKS.items():
            if name in running and step != shown.step:
                draw_task(self.layout, name)
        if shown.step != Step.SET_UP and SetUp.bl_idname not in running and _engine_fails():
            button = self.layout.operator(ShowStep.bl_idname, text="The Engine Needs Set Up", icon="ERROR")
            button.choice = Step.SET_UP.name


def _engine_fails() -> bool:
    return interpreter() is None or bool((state := readiness()) and state.problem)


def _after_loading(*_: object) -> None:
    shown.step = None


HANDLERS: Handlers = {"load_post": _after_loading}
CLASSES = (ShowStep, StepsPanel)


def register() -> None:
    add_handlers(HANDLERS)


def unregister() -> None:
    remove_handlers(HANDLERS)
