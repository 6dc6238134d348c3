"""The Train step of the sidebar."""

from pathlib import Path

import numpy as np
from bpy.types import Context, Scene, UILayout

from charactergan.character.labels import Labels
from charactergan.character.layout import HINTS_FILE, PART_SETTINGS_FILE
from charactergan.model.info import FORMAT_VERSION, ModelInfo, read_format
from charactergan.model.versions import model_of
from charactergan.training.settings import early_path

from ..scene.characters import all_characters
from ..ui.failures import draw_failure, saying_why_not
from ..ui.sidebar import Step, StepPanel, paragraph
from ..ui.tasks import draw_task, running
from .desk import Desk
from .setting_up.sample import RemoveSample, samples_in
from .training import Train, earlier_model, model_path, trainable_desk
from .versions import draw_offer

MOST_NAMED = 3


class TrainPanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_train"
    bl_label = "Train"
    step = Step.TRAIN

    def draw(self, context: Context) -> None:
        layout, scene = self.layout, context.scene
        with saying_why_not(layout):
            if Train.bl_idname in running:
                draw_task(layout, Train.bl_idname)
                posable = any(c.model == early_path(model_path(scene)) for c in all_characters(scene))
                later = "The character appears here in a moment."
                if any(
                    model_of(c.model) == model_path(scene) and c.settings.bake.image
                    for c in all_characters(scene)
                ):
                    later = "A baked character stays as it is. You can give it the new model afterwards."
                paragraph(
                    layout, "You can pose it already. It gets better as it trains." if posable else later
                )
                return
            desk = trainable_desk(scene)
            draw_failure(layout, Train.bl_idname)
            _draw_buttons(layout, scene, desk)
            for character in all_characters(scene):
                if model_of(character.model) == model_path(scene):
                    draw_offer(layout, character)
            if samples_in(scene):
                paragraph(layout, "The sample stands where your character will.", "INFO")
                layout.operator(RemoveSample.bl_idname, icon="TRASH")


def _draw_buttons(layout: UILayout, scene: Scene, desk: Desk) -> None:
    output, row = model_path(scene), layout.row(align=True)
    if early_path(output).exists():
        row.operator(Train.bl_idname, text="Train On", icon="PLAY").resume = True
    elif info := earlier_model(output):
        if news := untrained_changes(output, info, desk):
            row.operator(Train.bl_idname, text="Train On", icon="PLAY").resume = True
            paragraph(layout, f"Changed since the last training: {news}.", "INFO")
        else:
            row.label(text="Trained", icon="CHECKMARK")
            row.operator(Train.bl_idname, text="Train Again")
        if all(model_of(character.model) != output for character in all_characters(scene)):
            layout.operator("charactergan.add_character", text="Add to Scene").filepath = str(output)
    else:
        row.scale_y = 1.4
        row.operator(Train.bl_idname, text="Start Training", icon="PLAY")
        paragraph(layout, "It makes the character from what you labelled, and puts it in the scene.")
    if left_out := len(desk.labels.poses) - len(desk.labels.labelled):
        paragraph(layout, f"It leaves out {left_out} with no labels.", "INFO")
    settings = scene.charactergan_folder
    layout.prop(settings, "minutes", text="Minutes" if settings.minutes else "Minutes (0 is auto)")


def untrained_changes(model: Path, info: ModelInfo, desk: Desk) -> str:
    """In words; empty if there are none."""
    if read_format(model) < FORMAT_VERSION:
        return "the add-on"
    saved, labelled = model.stat().st_mtime_ns, desk.labels.labelled
    pictures = (desk.folder / name for name in (*labelled, HINTS_FILE, PART_SETTINGS_FILE))
    if newer := [path.name for path in pictures if path.exists() and path.stat().st_mtime_ns > saved]:
        return ", ".join(newer) if len(newer) <= MOST_NAMED else f"{len(newer)} drawings"
    if not _learnt(info, desk.labels):
        return "the labels"
    rest = labelled.get(desk.settings.rest, info.rest)
    return (
        "" if np.allclose(rest.points[~rest.hidden], info.rest.points[~rest.hidden]) else "the rest drawing"
    )


def _learnt(info: ModelInfo, labels: Labels) -> bool:
    poses = labels.labelled
    return (info.skeleton, info.poses.keys()) == (labels.skeleton, poses.keys()) and all(
        np.allclose(old.points, new.points, equal_nan=True) and old.appearance() == new.appearance()
        for old, new in ((info.poses[name], poses[name]) for name in poses)
    )


CLASSES = (TrainPanel,)
