"""Going to a clip when it is clicked, and playing it."""

from collections.abc import Sequence

import bpy
from bpy.props import IntProperty
from bpy.types import Scene

from ..rig.clips import armature_of
from ..rig.keyframes import assign_action
from ..scene.characters import Character
from ..scene.handlers import playing
from ..scene.properties import CharacterSettings, Clip


def show_clip(character: Character, scene: Scene, clip: Clip) -> None:
    """Its frames become the preview range. The scene's own range, which is baked, stays."""
    if clip.action and not _bring_up(character, clip):
        return
    scene.use_preview_range = True
    scene.frame_preview_start, scene.frame_preview_end = clip.start, max(clip.end, clip.start)
    inside = playing() and clip.start <= scene.frame_current <= clip.end
    scene.frame_set(scene.frame_current if inside else clip.start)


def play_clip(character: Character, scene: Scene, clip: Clip) -> None:
    show_clip(character, scene, clip)
    if not (bpy.app.background or playing()):
        bpy.ops.screen.animation_play()


def play_clips(character: Character, scene: Scene, clips: Sequence[Clip]) -> None:
    """One after the other. Of clips that are actions, only one can play."""
    if clips and clips[-1].action:
        play_clip(character, scene, clips[-1])
    elif clips:
        play_clip(character, scene, clips[0])
        scene.frame_preview_end = clips[-1].end
        character.settings.clip_index = character.settings.clips.find(clips[0].name)


def can_show(character: Character, clip: Clip) -> bool:
    """Another active action would take the keys of the timeline's clips away."""
    armature, clips = armature_of(character), character.settings.clips
    if not clip.action or armature is None:
        return not clip.action
    animation = armature.animation_data
    if animation and animation.action == clip.action:
        return True
    return all(other.action for other in clips) and not (animation and animation.use_tweak_mode)


def _bring_up(character: Character, clip: Clip) -> bool:
    if not (can_show(character, clip) and (armature := armature_of(character))):
        return False
    animation = armature.animation_data or armature.animation_data_create()
    if animation.action and animation.action.users == 1:
        animation.action.use_fake_user = True  # or it would not be saved
    assign_action(armature, clip.action)
    return True


def _click(settings: CharacterSettings, index: int) -> None:
    settings.clip_index = index
    if 0 <= index < len(settings.clips):
        play_clip(Character(settings.id_data), bpy.context.scene, settings.clips[index])


def register() -> None:
    """The list sets this, and scripts set `clip_index`, which leaves the scene alone."""
    CharacterSettings.clicked_clip = IntProperty(
        name="Clip",
        description="Click to play it",
        get=lambda settings: settings.clip_index,
        set=_click,
        options=set(),
    )


def unregister() -> None:
    del CharacterSettings.clicked_clip
