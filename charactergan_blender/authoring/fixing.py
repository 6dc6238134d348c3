"""A frame that came out wrong becomes a drawing, to be painted over and learnt."""

import hashlib
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Context, Scene, UILayout

from charactergan.character.labels import read_labels
from charactergan.core.names import folded
from charactergan.errors import CharacterGANError
from charactergan.model.versions import model_of
from server_bridge import calls
from server_bridge.until_changed import until_changed

from .. import engine
from ..locations import INSTALLED
from ..rig.reading import read_pose
from ..scene.characters import Character, active_character, model_info, selected_character
from ..ui.failures import NotYet, saying_why_not
from ..ui.opening import OpenPath
from ..ui.sidebar import Step, StepPanel, paragraph
from ..ui.tasks import Steps, TaskOperator, draw_task, running
from .desk import desk_of
from .folder import folder_of, use_folder
from .training import Train

checksum = until_changed(lambda path: hashlib.sha256(path.read_bytes()).hexdigest(), 2)


class SendFrame(TaskOperator):
    """Save this frame in the character folder as a new drawing, with its keypoints already placed"""

    bl_idname = "charactergan.send_frame"
    bl_label = "Send Frame to Drawings"

    def steps(self, context: Context) -> Steps:
        character = active_character(context)
        folder = folder_of_drawings(context.scene, character)
        pose = read_pose(character, context.evaluated_depsgraph_get())
        call = calls.FrameToDrawing(
            model=character.model,
            pose=replace(pose, switches=()),  # or a sword would be learnt as part of the arm
            settings=character.render_settings,
            folder=folder,
            stem=f"fix_{context.scene.frame_current:04}",
        )
        path = yield from engine.run("Saving", call)
        scene = bpy.context.scene
        use_folder(scene, folder)
        scene.charactergan_folder.sent, scene.charactergan_folder.sent_checksum = path.name, checksum(path)
        desk_of(scene).turn_to(path.name)
        self.report({"INFO"}, f"Paint over {path}")


def folder_of_drawings(scene: Scene, character: Character) -> Path:
    """The one that the model lies in, or else the open one, if it has this character's drawings."""
    info, model = character.info, character.model
    folders = [] if model.is_relative_to(INSTALLED) else [model_of(model).parent]
    for folder in folders + ([folder_of(scene)] if scene.charactergan_folder.path else []):
        try:
            labels = read_labels(folder)
        except CharacterGANError:
            continue
        stems = ({folded(Path(name).stem) for name in names} for names in (labels.labelled, info.poses))
        if set.intersection(*stems) and set(labels.skeleton.keypoints) & set(info.skeleton.keypoints):
            return folder
    if model.is_relative_to(INSTALLED):
        raise NotYet("The sample's drawings need a folder of yours. Press Copy Sample under Import first.")
    raise NotYet(f"Open the folder with the drawings of {character.name} first, under Import.")


class FixPanel(StepPanel):
    bl_idname = "CHARACTERGAN_PT_fix"
    bl_label = "Fix a Frame"
    step = Step.FIX

    def draw(self, context: Context) -> None:
        layout, scene, character = self.layout, context.scene, selected_character(context)
        if character is None:
            paragraph(layout, "Train or add a character first.")
            return
        with saying_why_not(layout):
            sent = scene.charactergan_folder.sent
            path = desk_of(scene).folder / sent if sent else None
            if sent and Train.bl_idname in running:
                draw_task(layout, Train.bl_idname)
            elif path and path.is_file() and sent not in model_info(model_of(character.model)).poses:
                _draw_sent(layout, context, character, path)
            else:
                paragraph(layout, "If a frame looks wrong, paint it right and let the character learn it.")
            draw_task(
                layout, SendFrame.bl_idname, text=f"Send Frame {scene.frame_current}", icon="BRUSH_DATA"
            )


def _draw_sent(layout: UILayout, context: Context, character: Character, path: Path) -> None:
    painted = checksum(path) != context.scene.charactergan_folder.sent_checksum
    if painted:
        paragraph(layout, f"{path.name} was painted over.", "CHECKMARK")
    else:
        paragraph(layout, f"Paint over {path.name} in any program, and save it in place.")
    row = layout.row(align=True)
    row.operator(OpenPath.bl_idname, text="Open It").path = str(path)
    row.operator(OpenPath.bl_idname, text="Its Folder").path = str(path.parent)
    row = layout.row()
    row.enabled = painted  # or it would learn its own mistake
    button = row.operator(Train.bl_idname, text="Train On", icon="PLAY")
    button.resume, button.character = True, character.name


CLASSES = (SendFrame, FixPanel)
