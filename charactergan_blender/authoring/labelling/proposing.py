"""Asking the worker where the keypoints of an unlabelled drawing are."""

from dataclasses import replace
from typing import ClassVar

import bpy
from bpy.types import Context

from server_bridge import calls

from ... import engine
from ...ui.sidebar import redraw
from ...ui.tasks import USERS_ERRORS, Steps, TaskOperator, running
from ..desk import Desk, desk_with_skeleton


def can_propose(desk: Desk) -> bool:
    untouched = len(desk.unplaced) == len(desk.skeleton.keypoints)
    return untouched and bool(desk.labels.labelled)


def propose_if_possible(desk: Desk) -> None:
    if can_propose(desk) and Propose.bl_idname not in running:
        bpy.ops.charactergan.propose("INVOKE_DEFAULT")


class Propose(TaskOperator):
    """Propose this drawing's keypoints from the drawings that are labelled"""

    bl_idname = "charactergan.propose"
    bl_label = "Propose Keypoints"
    bl_options: ClassVar = {"INTERNAL"}

    def steps(self, context: Context) -> Steps:
        desk = desk_with_skeleton(context.scene)
        try:
            while can_propose(desk):
                drawing, labels = desk.drawing, desk.labels
                pose = yield from engine.run("Proposing", calls.Propose(desk.folder, drawing))
                if desk.drawing == drawing and desk.labels is labels:  # or the animator has gone on
                    desk.proposal = replace(pose, states=("",) * len(pose.states))
        except USERS_ERRORS as error:
            desk.problem = f"No keypoints could be proposed: {error}"
        finally:
            redraw()
