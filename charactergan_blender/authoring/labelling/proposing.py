"""Asking the worker where the keypoints of an unlabelled drawing are."""

from dataclasses import replace
from typing import ClassVar

import bpy
from bpy.types import Context

from server_bridge import calls

from ... import engine
from ...ui.sidebar import redraw
from ...ui.tasks import USERS_ERRORS, Steps, TaskOperator, running
from ..desk import Desk, desk_of


def can_propose(desk: Desk) -> bool:
    return len(desk.unplaced) == len(desk.skeleton.keypoints)


def propose_if_possible(desk: Desk) -> None:
    if can_propose(desk) and Propose.bl_idname not in running:
        bpy.ops.charactergan.propose("INVOKE_DEFAULT")


class Propose(TaskOperator):
    """Propose this drawing's keypoints, and a skeleton if there is none yet"""

    bl_idname = "charactergan.propose"
    bl_label = "Propose Keypoints"
    bl_options: ClassVar = {"INTERNAL"}

    def steps(self, context: Context) -> Steps:
        desk = desk_of(context.scene)
        try:
            while can_propose(desk):
                drawing, labels = desk.drawing, desk.labels
                call = calls.Propose(desk.folder, drawing, bpy.app.online_access)
                found = yield from engine.run("Proposing", call)
                if desk.drawing == drawing and desk.labels is labels:  # or the animator has gone on
                    if found.template:
                        desk.change(labels.with_skeleton(found.skeleton))
                        self.report({"INFO"}, found.template)
                    desk.proposal = replace(found.pose, states=("",) * len(found.pose.states))
        except USERS_ERRORS as error:
            desk.problem = f"No keypoints could be proposed: {error}"
        finally:
            redraw()
