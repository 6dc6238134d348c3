"""Training in a process of its own, while the character in the scene gets better."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Scene

from charactergan.character.label_warnings import skeleton_errors
from charactergan.errors import CharacterGANError
from charactergan.model.info import ModelInfo
from charactergan.model.versions import keep_version, model_of
from charactergan.training.settings import early_path
from server_bridge.process import engine_environment

from .. import engine
from ..animate.adding import add_character
from ..locations import ENGINE
from ..preferences import processor_only
from ..preview import watch
from ..rig.empties import attach_empties
from ..scene.characters import Character, active_character, all_characters, model_info, selected_character
from ..ui.failures import NotYet, remembering_failure
from ..ui.sidebar import Step, show_step, shown
from ..ui.tasks import Progress, Steps, TaskOperator, cancel
from .child import Child, started
from .desk import Desk, desk_with_skeleton
from .easel import easel
from .folder import folder_of

GUESS_FROM = 0.05  # of the run; before that, the time left would be wild


def model_path(scene: Scene) -> Path:
    folder = folder_of(scene)
    return folder / f"{folder.name}.safetensors"


def earlier_model(output: Path) -> ModelInfo | None:
    """Refuses a file in the model's place that we cannot read: it may not be ours to replace."""
    try:
        return model_info(output) if output.exists() else None
    except CharacterGANError as error:
        raise CharacterGANError(f"{error} Before training, move that file out of the folder.") from error


def trainable_desk(scene: Scene) -> Desk:
    desk = desk_with_skeleton(scene)
    labels = desk.labels
    if skeleton_errors(desk.skeleton):
        raise NotYet("Join the skeleton into one piece first, under Label.")
    if not labels.labelled:
        raise NotYet("Label a drawing first.")
    if labels.orphans:
        raise NotYet("Some labelled pictures are gone. Put them back, or forget their labels under Label.")
    if unused := labels.never_placed:
        raise NotYet(f"No drawing has {', '.join(unused)}. Place or remove it, under Label.")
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
        output, character = model_path(bpy.context.scene), selected_character(bpy.context)
        if shown.step == Step.TRAIN and character and not character.settings.clips:
            show_step(Step.MOVES)
        staying = [
            c.name for c in all_characters(bpy.context.scene) if output == model_of(c.model) != c.model
        ]
        later = f". To see it on {', '.join(staying)}, press Use the New Model" if staying else ""
        self.report({"INFO"}, f"Training is finished{later}")


def train(scene: Scene, resume: bool, also: int | None = None) -> Steps:
    folder, output = trainable_desk(scene).folder, model_path(scene)
    before = earlier_model(output)
    command: list[str | Path] = [engine.required_interpreter(), "-m", "charactergan", "train", folder]
    command += ["-o", output, "--progress-json", *(["--resume"] if resume else [])]
    if minutes := scene.charactergan_folder.minutes:
        command += ["--minutes", str(minutes)]
    followers = Followers(output, also)
    followers.keep_models()
    easel.close()
    if shown.step in (Step.LABEL, Step.PARTS):
        show_step(Step.TRAIN)
    try:
        with started(command, engine_environment(ENGINE, processor_only())) as child:
            yield from _watch(child, followers)
            child.raise_failure("Training")
    except (GeneratorExit, CharacterGANError):
        after = earlier_model(output)  # one that does not give a drawing back is still written
        if after and (followers.model or not before or after.fingerprint != before.fingerprint):
            followers.use(output)  # the last finished model is better than one that was stopped halfway
        raise
    followers.use(output)


@dataclass
class Followers:
    """The characters that show the model being trained. If the scene has none, one is added.

    One that has been baked keeps its version, until the animator chooses the new one.
    """

    output: Path
    also: int | None  # the uid of one that has another model so far
    model: Path | None = None

    def characters(self) -> list[Character]:
        ours = (self.output, early_path(self.output))
        return [
            c for c in all_characters(bpy.context.scene) if model_of(c.model) in ours or c.uid == self.also
        ]

    def keep_models(self) -> None:
        """So that each can go back to what it has now, even if training will not replace that very file."""
        for character in self.characters():
            model, baked = character.model, character.settings.bake.image is not None
            if not model.is_file() or (model == early_path(self.output) and not baked):
                continue
            if model_of(model) != self.output:
                model = keep_version(self.output, model) or model
            character.use_model(model)

    def use(self, model: Path) -> None:
        context, characters = bpy.context, self.characters()
        for character in characters:
            chosen = character.model != model_of(character.model) and character.uid != self.also
            if not (chosen or character.settings.bake.image):
                character.use_model(model)
                attach_empties(character)
        if not characters and self.model is None:
            add_character(context, model, set_up=True)
            if not bpy.app.background:
                bpy.ops.ed.undo_push(message="Add Character")  # or undoing a first move would remove it
        self.model = model
        watch.refresh(context)


def _watch(child: Child, followers: Followers) -> Steps:
    progress = Progress("Starting", 0)
    while child.running:
        yield progress
        for news in map(json.loads, child.news()[-1:]):
            title = _time_left(news["seconds_left"]) if news["done"] >= GUESS_FROM else "Starting"
            progress = Progress(title, round(news["done"], 2))
            if news["model"] and followers.model is None and Path(news["model"]).exists():
                followers.use(Path(news["model"]))


def _time_left(seconds: float) -> str:
    return f"{round(seconds / 60)} min left" if seconds > 100 else f"{5 * math.ceil(seconds / 5)} s left"


def unregister() -> None:
    cancel(Train.bl_idname)  # while the characters' properties still exist


CLASSES = (Train,)
