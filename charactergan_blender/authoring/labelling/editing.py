"""What the operators that change labels have in common."""

from typing import ClassVar

from bpy.types import Context

from charactergan.character.names import folded
from charactergan.errors import CharacterGANError

from ...sidebar import redraw
from ...tasks import ReportingOperator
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
    names = [folded(label) for label in desk.skeleton.keypoints]
    if name and folded(name) not in names:
        raise CharacterGANError(f'The skeleton has no keypoint "{name}".')
    return names.index(folded(name)) if name else desk.keypoint
