"""Offering the sample, and clearing it away: it stands where the animator's own character will."""

import bpy
from bpy.types import Context, Scene, UILayout

from ...locations import SAMPLE_MODEL
from ...scene.camera_view import replaced_view
from ...scene.characters import Character, all_characters
from ...ui.sidebar import paragraph
from ...ui.tasks import ReportingOperator


def samples_in(scene: Scene) -> list[Character]:
    return [character for character in all_characters(scene) if character.model == SAMPLE_MODEL]


def draw_sample(layout: UILayout, scene: Scene) -> None:
    if samples_in(scene):
        paragraph(layout, "Drag the sample's hands and feet to pose it. Space plays it.")
        layout.operator(RemoveSample.bl_idname, icon="TRASH")
    elif not all_characters(scene) and not scene.charactergan_folder.path:
        layout.operator("charactergan.add_sample", text="Try the Sample", icon="PLAY")


class RemoveSample(ReportingOperator):
    """Delete the sample with its rig and keyframes, to make room for your own character"""

    bl_idname = "charactergan.remove_sample"
    bl_label = "Remove the Sample"

    def act(self, context: Context) -> None:
        parts = set()
        for character in samples_in(context.scene):
            empties = (keypoint.empty for keypoint in character.settings.keypoints)
            parts |= {character.plane, character.settings.armature, character.settings.root, *empties} - {
                None
            }
        alone = len(samples_in(context.scene)) == len(all_characters(context.scene))
        if (
            parts
            and alone
            and (camera := context.scene.camera)
            and camera.name.startswith("Character Camera")
        ):
            parts.add(camera)  # the next character brings its own
            if earlier := replaced_view(context.scene):
                earlier.apply(context.scene)
        homes = {home for part in parts for home in part.users_collection if not home.is_embedded_data}
        bpy.data.batch_remove(parts)
        bpy.data.batch_remove([home for home in homes if not home.all_objects])
