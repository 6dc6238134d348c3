"""What the operators that change labels have in common."""

from typing import ClassVar

from bpy.types import Context

from ...ui.sidebar import redraw
from ...ui.tasks import ReportingOperator
from ..desk import Desk, desk_with_skeleton

ONCE = {"SKIP_SAVE"}


class DeskOperator(ReportingOperator):
    """Labels are files, which Blender's undo knows nothing of: the desk has its own."""

    bl_options: ClassVar = {"INTERNAL"}
    find_desk = staticmethod(desk_with_skeleton)

    def edit(self, desk: Desk) -> None:
        raise NotImplementedError

    def act(self, context: Context) -> None:
        self.edit(self.find_desk(context.scene))
        redraw()


def keypoint_called(desk: Desk, name: str) -> int:
    """With no name, the selected one."""
    return desk.skeleton.index_of(name) if name else desk.keypoint
