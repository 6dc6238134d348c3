"""The operators for presets, cycles and clips."""

from typing import ClassVar

from bpy.props import IntProperty, StringProperty
from bpy.types import Context, Event

from charactergan.errors import CharacterGANError
from charactergan.motion.presets.measuring import move_of
from charactergan.motion.presets.swapping import swapped

from ..capture.sources import scene_rate
from ..preview import watch
from ..rig.clips import sample_clip
from ..rig.follow_channels import own_motion
from ..rig.posing import apply_pose
from ..rig.reading import read_pose
from ..scene.action_range import note_both
from ..scene.characters import Character, active_character
from ..scene.properties import Clip
from ..ui.tasks import ReportingOperator
from .cycles import close_loop, mirror_half
from .library import figure_for, save_preset
from .playing import play_clip, play_clips, show_clip
from .presets import add_preset, key_again, missing_basics
from .retiming import retime


class AddPreset(ReportingOperator):
    """Keyframe this move as a new clip"""

    bl_idname = "charactergan.add_preset"
    bl_label = "Add Move"

    name: StringProperty(name="Name", description="Of a move, or the path of a preset's file", default="walk")

    def act(self, context: Context) -> None:
        character = active_character(context)
        play_clip(character, context.scene, add_preset(character, context.scene, self.name))
        watch.refresh(context)


class AddBasicMoves(ReportingOperator):
    """Keyframe idle, walk, run, jump, attack, hurt and death as clips, or those that this character has"""

    bl_idname = "charactergan.add_basic_moves"
    bl_label = "Add Basic Moves"

    def act(self, context: Context) -> None:
        character, scene = active_character(context), context.scene
        names = [add_preset(character, scene, name).name for name in missing_basics(character)]
        play_clips(character, scene, [character.settings.clips[name] for name in names])
        watch.refresh(context)


class PlayClip(ReportingOperator):
    """Play this move's clip, and show its sliders"""

    bl_idname = "charactergan.play_clip"
    bl_label = "Play Clip"
    bl_options: ClassVar = {"INTERNAL", "UNDO"}

    name: StringProperty(name="Name")

    def act(self, context: Context) -> None:
        settings = active_character(context).settings
        settings.clicked_clip = settings.clips.find(self.name)


class ClipOperator(ReportingOperator):
    """Changes the clip that is chosen in the list."""

    def change(self, context: Context, character: Character, clip: Clip) -> None:
        raise NotImplementedError

    def act(self, context: Context) -> None:
        character = active_character(context)
        clip = chosen_clip(character)
        self.change(context, character, clip)
        note_both(clip)
        if not clip.action:
            context.scene.frame_end = max(context.scene.frame_end, clip.end)
        show_clip(character, context.scene, clip)
        watch.refresh(context)


def chosen_clip(character: Character) -> Clip:
    settings = character.settings
    if not 0 <= settings.clip_index < len(settings.clips):
        raise CharacterGANError(f"{character.name} has no clip chosen. Add one under Clips")
    return settings.clips[settings.clip_index]


class KeyPresetAgain(ClipOperator):
    """Keyframe the clip's move afresh, in place of your changes to it"""

    bl_idname = "charactergan.key_preset_again"
    bl_label = "Key Again"

    def change(self, context: Context, character: Character, clip: Clip) -> None:
        if not clip.preset.move:
            raise CharacterGANError(f"{clip.name} was not made from a move")
        key_again(character, context.scene, clip)


class CloseLoop(ClipOperator):
    """Lead the clip back to its first pose, with no jump and no pause"""

    bl_idname = "charactergan.close_loop"
    bl_label = "Close Loop"

    def change(self, context: Context, character: Character, clip: Clip) -> None:
        close_loop(character, context.scene, clip)


class MirrorHalf(ClipOperator):
    """Replace the clip's second half by its first, with near and far limbs swapped, as in a walk"""

    bl_idname = "charactergan.mirror_half"
    bl_label = "Mirror Half"

    def change(self, context: Context, character: Character, clip: Clip) -> None:
        mirror_half(character, context.scene, clip)


class RetimeClip(ClipOperator):
    """Stretch the clip's keys and events over another number of frames"""

    bl_idname = "charactergan.retime_clip"
    bl_label = "Retime"

    frames: IntProperty(name="Frames", default=24, min=2)

    def invoke(self, context: Context, event: Event) -> set[str]:
        settings = active_character(context).settings
        for clip in settings.clips[settings.clip_index :][:1]:
            self.frames = clip.end - clip.start + 1
        return context.window_manager.invoke_props_dialog(self)

    def change(self, context: Context, character: Character, clip: Clip) -> None:
        start = clip.start
        retime(character, context.scene, clip, self.frames)
        if clip.start != start:
            self.report({"INFO"}, f"{clip.name} needed more room, and now starts at frame {clip.start}")


class SwapLimbs(ReportingOperator):
    """Exchange the poses of the near and the far limbs. Press Key Pose to keep it"""

    bl_idname = "charactergan.swap_limbs"
    bl_label = "Swap Limbs"

    def act(self, context: Context) -> None:
        character = active_character(context)
        with own_motion(character):
            pose = read_pose(character, context.evaluated_depsgraph_get())
        apply_pose(character, swapped(figure_for(character), [pose])[0])


class SavePreset(ReportingOperator):
    """Put the clip in the gallery, for any character of this kind in any file"""

    bl_idname = "charactergan.save_preset"
    bl_label = "Save as Preset"
    bl_options: ClassVar = {"REGISTER"}

    name: StringProperty(name="Name", description="Empty takes the clip's", options={"SKIP_SAVE"})

    def act(self, context: Context) -> None:
        character, scene = active_character(context), context.scene
        figure, clip = figure_for(character), sample_clip(character, scene, chosen_clip(character))
        events = [(event.frame, event.name) for event in clip.events]
        move = move_of(figure, clip.poses, scene_rate(scene), clip.loop, events)
        self.report({"INFO"}, f"Saved {save_preset(self.name or clip.name, move, figure.kind)}")


CLASSES = (
    AddPreset,
    AddBasicMoves,
    PlayClip,
    KeyPresetAgain,
    CloseLoop,
    MirrorHalf,
    RetimeClip,
    SwapLimbs,
    SavePreset,
)
