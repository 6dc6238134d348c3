"""Putting a line or a blink on the timeline."""

from bpy.types import Context, Scene

from charactergan.motion.lip_sync import Feature, Frames, blink_of, spoken

from ..animate.operators import CharacterOperator
from ..capture.sources import scene_rate
from ..rig.keyframes import curve_of
from ..rig.switches import state_at
from ..rig.timeline import frame_length
from ..scene.characters import Character, active_character
from ..scene.properties import BARE_STATE
from .options import cues_of, options_of, shape_table, speaker


def key_states(
    character: Character, scene: Scene, feature: Feature, states: Frames, passing: str = ""
) -> None:
    """A key wherever the state changes, in place of those on these frames.

    Other frames stay as they were, except that the `passing` state ends with these frames.
    """
    character.learn_looks()
    owner = character.looks_owner
    look = (owner.charactergan.switches if feature.keypoint is None else owner.charactergan.looks)[
        feature.name
    ]
    curve = curve_of(look, "state")
    unkeyed, start, stop = look.state, min(states), max(states) + 1

    def earlier(frame: int) -> str:
        state = state_at(look, curve, frame) if curve else unkeyed
        return BARE_STATE if state == passing else state

    shown = {frame: state or BARE_STATE for frame, state in states.items()}
    keys = {frame: state for frame, state in shown.items() if state != shown.get(frame - 1)}
    keys[stop], now = earlier(stop), shown.get(scene.frame_current) or earlier(scene.frame_current)
    points, step = curve.keyframe_points if curve else [], frame_length(scene)
    if not any(key.co.x < start * step for key in points):
        keys[start - 1] = earlier(start - 1)  # or the first key would reach back
    for key in reversed(points):
        if start * step <= key.co.x < stop * step:
            points.remove(key)
    for frame, state in keys.items():
        look.state = state
        look.keyframe_insert("state", frame=frame * step, group=look.name)
    look.state = now


class KeyLipSync(CharacterOperator):
    """Keyframe the mouth from the cue file. Its earlier keyframes during the line are replaced"""

    bl_idname = "charactergan.key_lip_sync"
    bl_label = "Keyframe Line"

    def act(self, context: Context) -> None:
        character, scene = active_character(context), context.scene
        options = options_of(character)
        line, table = cues_of(character), shape_table(character)
        states = spoken(line, table, options.start, scene_rate(scene), options.cue_fps or None)
        key_states(character, scene, speaker(character), states)
        scene.frame_end = max(scene.frame_end, *states)
        self.report({"INFO"}, f"Keyframed frames {min(states)} to {max(states)}")


class KeyBlink(CharacterOperator):
    """Shut the eyes at this frame, and open them an eighth of a second later"""

    bl_idname = "charactergan.key_blink"
    bl_label = "Blink Here"

    def act(self, context: Context) -> None:
        character, scene = active_character(context), context.scene
        eyes, states = blink_of(character.info.skeleton, scene.frame_current, scene_rate(scene))
        key_states(character, scene, eyes, states, passing=states[scene.frame_current])


CLASSES = (KeyLipSync, KeyBlink)
