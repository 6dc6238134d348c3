"""Step 5: training in a process of its own, while the character in the scene gets better."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Scene, UILayout

from charactergan.character.label_warnings import skeleton_errors
from charactergan.character.labels import Labels
from charactergan.errors import CharacterGANError
from charactergan.model.info import ModelInfo
from server_bridge.process import engine_environment

from .. import engine
from ..adding import add_character
from ..characters import active_character, all_characters, model_info
from ..locations import ENGINE
from ..preview import watch
from ..rig.empties import attach_empties
from ..sidebar import SidebarPanel, Step, paragraph
from ..tasks import Progress, Steps, TaskOperator, cancel, draw_task, running
from .child import Child, started
from .desk import Desk, desk_with_skeleton
from .easel import easel
from .folder import folder_of
from .steps import NotYet, draw_failure, remembering_failure, saying_why_not

LEAST_DRAWINGS = 2
GUESS_FROM = 0.05  # of the run; before that, the time left would be wild


def early_path(output: Path) -> Path:
    return output.with_suffix(".early.safetensors")


def model_path(scene: Scene) -> Path:
    folder = folder_of(scene)
    return folder / f"{folder.name}.safetensors"


def trainable_desk(scene: Scene) -> Desk:
    desk = desk_with_skeleton(scene)
    labels, names = desk.labels, desk.skeleton.keypoints
    if skeleton_errors(desk.skeleton):
        raise NotYet("Join the skeleton into one piece first (step 3).")
    if len(labels.labelled) < LEAST_DRAWINGS:
        raise NotYet(f"Label at least {LEAST_DRAWINGS} drawings first.")
    if labels.orphans:
        raise NotYet("Some labelled pictures are gone. Put them back, or forget their labels (step 4).")
    never_shown = np.all([pose.hidden for pose in labels.labelled.values()], axis=0)
    if unused := [name for name, never in zip(names, never_shown, strict=True) if never]:
        raise NotYet(f"No drawing has {', '.join(unused)}. Place it (step 4) or remove it (step 3).")
    return desk


class Train(TaskOperator):
    """Learn the character from its labelled drawings. You can pose it long before that is finished"""

    bl_idname = "charactergan.train"
    bl_label = "Train"

    resume: BoolProperty(name="Resume", description="Go on from what was learnt", options={"SKIP_SAVE"})
    character: StringProperty(
        name="Character", description="One more to give the model to", options={"SKIP_SAVE"}
    )

    def steps(self, context: Context) -> Steps:
        with remembering_failure(Train.bl_idname):
            also = active_character(context, self.character).uid if self.character else None
            yield from train(context.scene, self.resume, also)
        self.report({"INFO"}, "Training is finished")


def train(scene: Scene, resume: bool, also: int | None = None) -> Steps:
    folder, output = trainable_desk(scene).folder, model_path(scene)
    if output.exists():
        model_info(output)  # refuses a file of that name that is not one of our models
    command: list[str | Path] = [engine.required_interpreter(), "-m", "charactergan", "train", folder]
    command += ["-o", output, "--progress-json", *(["--resume"] if resume else [])]
    if minutes := scene.charactergan_folder.minutes:
        command += ["--minutes", str(minutes)]
    offline = {} if bpy.app.online_access else {"HF_HUB_OFFLINE": "1"}
    followers = Followers(output, also)
    easel.close()
    try:
        with started(command, engine_environment(ENGINE) | offline) as child:
            yield from _watch(child, followers)
            child.raise_failure("Training")
    except (GeneratorExit, CharacterGANError):
        if followers.model and output.exists():
            followers.use(output)  # the last finished model is better than one that was stopped halfway
        raise
    followers.use(output)


@dataclass
class Followers:
    """The characters that show the model being trained. If the scene has none, one is added."""

    output: Path
    also: int | None  # the uid of one that has another model so far
    model: Path | None = None

    def use(self, model: Path) -> None:
        context, ours = bpy.context, (self.output, early_path(self.output))
        characters = [c for c in all_characters(context.scene) if c.model in ours or c.uid == self.also]
        for character in characters:
            character.use_model(model)
            attach_empties(character)
        if not characters and self.model is None:
            add_character(context, model, set_up=True)
            if not bpy.app.background:
                bpy.ops.ed.undo_push(message="Add Character")  # or undoing a first move would remove it
        self.model = model
        watch.note_edit()
        watch.update(context, wait=bpy.app.background)


def _watch(child: Child, followers: Followers) -> Steps:
    progress, seen = Progress("Starting", 0), 0
    while child.running:
        yield progress
        lines = child.lines()
        for news in [json.loads(line) for line in lines[seen:] if line.startswith("{")][-1:]:
            title = _time_left(news["seconds_left"]) if news["done"] >= GUESS_FROM else "Starting"
            progress = Progress(title, round(news["done"], 2))
            if news["model"] and followers.model is None and Path(news["model"]).exists():
                followers.use(Path(news["model"]))
        seen = len(lines)


def _time_left(seconds: float) -> str:
    return f"{round(seconds / 60)} min left" if seconds > 100 else f"{5 * math.ceil(seconds / 5)} s left"


class TrainPanel(SidebarPanel):
    bl_idname = "CHARACTERGAN_PT_train"
    bl_label = "5. Train"
    bl_order = Step.TRAIN

    def draw(self, context: Context) -> None:
        layout, scene = self.layout, context.scene
        with saying_why_not(layout):
            if Train.bl_idname in running:
                draw_task(layout, Train.bl_idname)
                posable = any(c.model == early_path(model_path(scene)) for c in all_characters(scene))
                later = "The character appears here in a moment."
                paragraph(
                    layout, "You can pose it already. It gets better as it trains." if posable else later
                )
                return
            desk = trainable_desk(scene)
            draw_failure(layout, Train.bl_idname)
            _draw_buttons(layout, scene, desk)


def _draw_buttons(layout: UILayout, scene: Scene, desk: Desk) -> None:
    output, row = model_path(scene), layout.row(align=True)
    if early_path(output).exists():
        row.operator(Train.bl_idname, text="Resume", icon="PLAY").resume = True
        row.operator(Train.bl_idname, text="Restart")
    elif output.exists():
        if _learnt(model_info(output), desk.labels):
            row.label(text="Trained", icon="CHECKMARK")
        else:
            paragraph(layout, "The labels have changed since the last training.", "INFO")
        row.operator(Train.bl_idname, text="Train Again")
        if all(character.model != output for character in all_characters(scene)):
            layout.operator("charactergan.add_character", text="Add to Scene").filepath = str(output)
    else:
        row.scale_y = 1.4
        row.operator(Train.bl_idname, text="Start Training", icon="PLAY")
    if left_out := len(desk.labels.poses) - len(desk.labels.labelled):
        paragraph(layout, f"Drawings without labels are left out: {left_out}.", "INFO")
    settings = scene.charactergan_folder
    layout.prop(settings, "minutes", text="Minutes" if settings.minutes else "Minutes (0 is auto)")


def _learnt(info: ModelInfo, labels: Labels) -> bool:
    poses = labels.labelled
    return (info.skeleton, info.poses.keys()) == (labels.skeleton, poses.keys()) and all(
        np.allclose(old.points, new.points, equal_nan=True)
        and (old.states, old.layers, old.mirrored) == (new.states, new.layers, new.mirrored)
        for old, new in ((info.poses[name], poses[name]) for name in poses)
    )


def unregister() -> None:
    cancel(Train.bl_idname)  # while the characters' properties still exist


CLASSES = (Train, TrainPanel)
