"""Operators that take a while: written as generators, shown with progress, and open to cancelling."""

import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import ClassVar

import bpy
from bpy.props import StringProperty
from bpy.types import Context, Event, Operator, OperatorProperties, UILayout

from charactergan.errors import CharacterGANError

from .sidebar import redraw

STEP_SECONDS = 0.02
USERS_ERRORS = (CharacterGANError, OSError)


@dataclass(frozen=True)
class Progress:
    title: str
    done: float  # 0 to 1
    pause: Callable[[float], object] = time.sleep  # how a script waits up to so long for the next step


Steps = Generator[Progress, None, None]

running: dict[str, Progress] = {}  # by the operator's bl_idname
_steps: dict[str, Steps] = {}


class ReportingOperator(Operator):
    """Does `act`, and reports what the user can mend instead of raising it."""

    bl_options: ClassVar = {"REGISTER", "UNDO"}

    def act(self, context: Context) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        try:
            self.act(context)
        except USERS_ERRORS as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class TaskOperator(Operator):
    """Runs `steps` beside the interface when a button started it, and to its end when a script did.

    The user may undo between two steps, so nothing from `bpy.data` is held across a `yield`.
    Cancelling closes the generator: tidy up in `finally`.
    """

    bl_options: ClassVar = {"UNDO"}
    _shown: object = ()

    def steps(self, context: Context) -> Steps:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        self._name = type(self).bl_idname
        if self._name in running:
            self.report({"ERROR"}, f"{self.bl_label} is already running")
            return {"CANCELLED"}
        _steps[self._name] = self.steps(context)
        outcome = self._advance()
        if outcome is None and self.options.is_invoke and not bpy.app.background:
            self._timer = context.window_manager.event_timer_add(STEP_SECONDS, window=context.window)
            context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}
        try:
            while outcome is None:
                running[self._name].pause(STEP_SECONDS)
                outcome = self._advance()
        finally:
            cancel(self._name)
        return outcome

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        outcome = self._advance() if self._name in _steps else {"CANCELLED"}
        progress = running.get(self._name)
        if (shown := progress and (progress.title, round(progress.done, 2))) != self._shown:
            self._shown = shown
            redraw("UI")
        if outcome:
            self.cancel(context)
        return outcome or {"PASS_THROUGH"}

    def cancel(self, context: Context) -> None:
        # Blender also calls this when a file browser is closed, before anything has begun.
        if hasattr(self, "_timer"):
            context.window_manager.event_timer_remove(self._timer)
            cancel(self._name)

    def _advance(self) -> set[str] | None:
        running.pop(self._name, None)
        try:
            running[self._name] = next(_steps[self._name])
        except StopIteration:
            return {"FINISHED"}
        except USERS_ERRORS as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return None


class CancelTask(Operator):
    """Stop, and keep what is finished"""

    bl_idname = "charactergan.cancel"
    bl_label = "Cancel"
    bl_options: ClassVar = {"INTERNAL"}

    task: StringProperty()

    def execute(self, context: Context) -> set[str]:
        cancel(self.task)
        return {"FINISHED"}


def browse_unless(given: str, operator: Operator, context: Context) -> set[str]:
    """For `invoke`: run at once if the path is given, else open the file browser for it."""
    if given:
        return operator.execute(context)
    context.window_manager.fileselect_add(operator)
    return {"RUNNING_MODAL"}


def cancel(name: str) -> None:
    running.pop(name, None)
    if steps := _steps.pop(name, None):
        steps.close()


def draw_task(layout: UILayout, name: str, **button: str) -> OperatorProperties | None:
    """Draws and returns the operator's button or, while it runs, draws its progress and a way to cancel."""
    if progress := running.get(name):
        row = layout.row(align=True)
        row.progress(factor=progress.done, text=progress.title)
        row.operator(CancelTask.bl_idname, text="", icon="X").task = name
        return None
    return layout.operator(name, **button)


def unregister() -> None:
    for name in list(_steps):
        cancel(name)


CLASSES = (CancelTask,)
