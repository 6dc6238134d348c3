"""Placing keypoints on a drawing. The easel's clicks and keys call these, as the panel's buttons do."""

from dataclasses import replace

import numpy as np
from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty
from numpy.typing import ArrayLike

from charactergan.character.label_warnings import left_right_pairs
from charactergan.core.limits import MAX_COORDINATE
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError

from ...ui.sidebar import Step, show_step
from ..desk import Desk, desk_of
from ..easel import easel
from .editing import ONCE, DeskOperator, keypoint_called
from .proposing import Propose, propose_if_possible
from .skeleton_edits import with_item


class ShowDrawing(DeskOperator):
    """Show this drawing"""

    bl_idname = "charactergan.show_drawing"
    bl_label = "Show Drawing"
    find_desk = staticmethod(desk_of)

    drawing: StringProperty(name="Drawing", options=ONCE)
    step: IntProperty(name="Step", description="How many drawings further on", options=ONCE)
    keypoint: StringProperty(name="Keypoint", options=ONCE)

    def edit(self, desk: Desk) -> None:
        names = list(desk.labels.poses)
        if self.drawing and self.drawing not in names:
            raise CharacterGANError(f'{desk.folder} has no drawing "{self.drawing}".')
        desk.turn_to(names[(names.index(self.drawing or desk.drawing) + self.step) % len(names)])
        desk.keypoint = keypoint_called(desk, self.keypoint)
        show_drawing(desk)


def show_drawing(desk: Desk) -> None:
    easel.show()
    show_step(Step.LABEL)
    propose_if_possible(desk)


class PlaceKeypoint(DeskOperator):
    """Put the keypoint here, in pixels from the drawing's top left corner"""

    bl_idname = "charactergan.place_keypoint"
    bl_label = "Place Keypoint"

    keypoint: StringProperty(name="Keypoint", description="If not the one asked for", options=ONCE)
    x: FloatProperty(min=-MAX_COORDINATE, max=MAX_COORDINATE, options=ONCE)
    y: FloatProperty(min=-MAX_COORDINATE, max=MAX_COORDINATE, options=ONCE)

    def edit(self, desk: Desk) -> None:
        _put(desk, keypoint_called(desk, self.keypoint), (round(self.x, 1), round(self.y, 1)))


class HideKeypoint(DeskOperator):
    """This drawing does not have the keypoint. If it is only covered, place it where it would be (H)"""

    bl_idname = "charactergan.hide_keypoint"
    bl_label = "Mark as Hidden"

    keypoint: StringProperty(name="Keypoint", options=ONCE)

    def edit(self, desk: Desk) -> None:
        _put(desk, keypoint_called(desk, self.keypoint), np.nan)


def _put(desk: Desk, keypoint: int, point: ArrayLike) -> None:
    points, asked_for = desk.pose.points.copy(), desk.keypoint in desk.unplaced
    points[keypoint] = point
    # Or a smile in the first drawing, being the only state so far, would pass to all the others.
    states = with_item(desk.pose.states, keypoint, "") if keypoint in desk.unplaced else desk.pose.states
    desk.change_pose(replace(desk.pose, points=points, states=states), desk.unplaced - {keypoint})
    # Adjusting an earlier keypoint does not lose the place in the order.
    start = desk.keypoint if asked_for else keypoint
    desk.keypoint = min(desk.unplaced, key=lambda k: (k < start, k), default=keypoint)


class AcceptDrawing(DeskOperator):
    """Keep these keypoints, and go on to the next drawing that lacks some (Enter)"""

    bl_idname = "charactergan.accept_drawing"
    bl_label = "Accept"

    def edit(self, desk: Desk) -> None:
        if desk.proposal:
            desk.change_pose(desk.proposal, ())
        names = list(desk.labels.poses)
        after = names.index(desk.drawing) + 1
        if waiting := [name for name in names[after:] + names[:after] if desk.labels.unplaced[name]]:
            desk.turn_to(waiting[0])
            propose_if_possible(desk)
        else:
            easel.close()
            show_step(Step.TRAIN)


class ClearDrawing(DeskOperator):
    """Clear this drawing's keypoints, to click them one by one. Training skips a drawing with none"""

    bl_idname = "charactergan.clear_drawing"
    bl_label = "Start Over"

    def edit(self, desk: Desk) -> None:
        everything = range(len(desk.skeleton.keypoints))
        desk.change_pose(Pose.of(desk.skeleton, np.full((len(everything), 2), np.nan)), everything)
        desk.keypoint = 0


class SwapSides(DeskOperator):
    """Exchange the selected keypoint, and the rest of its limb, with those of the other side (X)"""

    bl_idname = "charactergan.swap_sides"
    bl_label = "Swap Left and Right"

    def edit(self, desk: Desk) -> None:
        pairs = left_right_pairs(desk.skeleton)
        partners = dict(pairs) | {right: left for left, right in pairs}
        if desk.keypoint not in partners:
            raise CharacterGANError("Select a keypoint that has a left and a right, such as a shoulder.")
        limb, order = {desk.keypoint}, np.arange(len(desk.skeleton.keypoints))
        for keypoint, parent in desk.skeleton.parents().items():
            if parent in limb:
                limb.add(keypoint)
        for keypoint in limb & partners.keys():
            order[[keypoint, partners[keypoint]]] = partners[keypoint], keypoint
        pose = replace(
            desk.pose, points=desk.pose.points[order], states=tuple(desk.pose.states[k] for k in order)
        )
        desk.change_pose(pose, (int(order[k]) for k in desk.unplaced))


class DismissWarning(DeskOperator):
    """These keypoints are right. The warning stays away until you move one of them"""

    bl_idname = "charactergan.dismiss_warning"
    bl_label = "Dismiss"

    drawing: StringProperty(name="Drawing", description="If not the one shown", options=ONCE)
    text: StringProperty(name="Warning", description="If not all of the drawing's", options=ONCE)

    def edit(self, desk: Desk) -> None:
        settings = desk.settings
        for warning in desk.warnings:
            meant = warning.drawing == (self.drawing or desk.drawing) and self.text in ("", warning.text)
            if meant and not warning.is_missing:
                settings = settings.dismissing(warning, desk.labels)
        desk.change_settings(settings)


class UndoLabels(DeskOperator):
    """Undo the last change to the labels or the skeleton (Ctrl Z on the drawing), or redo it"""

    bl_idname = "charactergan.undo_labels"
    bl_label = "Undo"
    find_desk = staticmethod(desk_of)

    redo: BoolProperty(name="Redo", options=ONCE)

    def edit(self, desk: Desk) -> None:
        desk.step_back(self.redo)


class ForgetOrphans(DeskOperator):
    """Delete the labels of pictures that are no longer in the character folder"""

    bl_idname = "charactergan.forget_orphans"
    bl_label = "Forget Their Labels"

    def edit(self, desk: Desk) -> None:
        desk.change(replace(desk.labels, orphans={}))


CLASSES = (
    ShowDrawing,
    PlaceKeypoint,
    HideKeypoint,
    AcceptDrawing,
    ClearDrawing,
    SwapSides,
    DismissWarning,
    UndoLabels,
    ForgetOrphans,
    Propose,
)
