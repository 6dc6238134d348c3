"""Keyframing a preset as a clip, and again as its sliders are dragged."""

import base64
import zlib
from pathlib import Path

import numpy as np
from bpy.props import BoolProperty, FloatProperty, PointerProperty, StringProperty
from bpy.types import Context, PropertyGroup, Scene

from charactergan.core.plane import Floats
from charactergan.motion.presets.catalogue import MOVES, STAND_INS
from charactergan.motion.presets.move_file import SUFFIX
from charactergan.motion.presets.performing import RANGES, Performance, Style, perform

from ..capture.sources import scene_rate
from ..rig.clips import frames_of, mark_events, playing_clip
from ..rig.follow_channels import swing_muted
from ..rig.keying import key_poses
from ..rig.new_clips import clips_are_actions, new_clip
from ..rig.reading import PoseReader
from ..rig.sampling import sample_poses
from ..scene.action_range import note_both
from ..scene.characters import Character
from ..scene.properties import Clip
from ..ui.tasks import USERS_ERRORS
from .library import figure_for, preset_called
from .playing import show_clip
from .retiming import refuse_time_stretching, retime

BASICS = ("idle", "walk", "run", "jump", "attack", "hurt", "death", "flap")
SAME_POSE = 0.1  # pixels, degrees or hundredths of a scale
EDITED = "You have changed this clip, so the sliders leave it alone. Key Again replaces your changes."


def _dragged(settings: "PresetSettings", context: Context) -> None:
    character = Character(settings.id_data)
    clip = next(clip for clip in character.settings.clips if clip.preset == settings)
    if not settings.move:
        return
    try:
        settings.problem = EDITED if is_edited(character, context.scene, clip) else ""
        if not settings.problem:
            key_again(character, context.scene, clip)
    except USERS_ERRORS as error:
        settings.problem = str(error)


def _slider(name: str, description: str) -> FloatProperty:
    least, most = RANGES[name]
    return FloatProperty(
        name=name.title(),
        description=description,
        default=getattr(Style, name),
        min=least,
        max=most,
        soft_min=0.5 if name == "speed" else least,
        soft_max=min(most, 2) if name == "speed" else most,
        options=set(),
        update=_dragged,
    )


class PresetSettings(PropertyGroup):
    """What a clip was made from. A .blend stores this."""

    move: StringProperty()  # empty on a clip that is no preset's
    speed: _slider("speed", "2 plays it twice as fast")
    stride: _slider("stride", "How far the feet go")
    bounce: _slider("bounce", "How far the body rises, sinks and squashes")
    energy: _slider("energy", "How far arms, spine and head swing")
    lean: _slider("lean", "Degrees further forward")
    root_motion: BoolProperty(
        name="Travel", description="Walk or run across the picture", options=set(), update=_dragged
    )
    ground_speed: FloatProperty()  # in pixels a second
    keyed: StringProperty()  # the poses as they played when we keyed them, to tell the animator's changes by
    problem: StringProperty()  # why the sliders did nothing


def add_preset(character: Character, scene: Scene, name: str) -> Clip:
    """After all that is on the timeline or, if the character's clips are actions, as a new action."""
    PoseReader(character)  # says what the rig lacks
    figure = figure_for(character)
    performance = perform(preset_called(name, figure.kind), figure, scene_rate(scene), Style())
    title = Path(name).stem if name.lower().endswith(SUFFIX) else name.strip()
    if clips_are_actions(character):
        refuse_time_stretching(scene)
    with new_clip(character, scene, title, len(performance.poses), performance.loop) as clip:
        _key(character, scene, clip, performance, with_events=True)
    clip.preset.move = name
    return clip


def missing_basics(character: Character) -> list[str]:
    """The moves that most games ask for, as far as this kind of character has them and no clip is one yet."""
    moves, added = MOVES[figure_for(character).kind], {clip.preset.move for clip in character.settings.clips}
    names = (name if name in moves else STAND_INS.get(name, "") for name in BASICS)
    return [name for name in dict.fromkeys(names) if name in moves and name not in added]


def key_again(character: Character, scene: Scene, clip: Clip) -> None:
    """In place of the clip's keys, as its sliders say. Keys on switches stay."""
    settings, figure = clip.preset, figure_for(character)
    style = Style(**{name: round(getattr(settings, name), 4) for name in RANGES})
    move = preset_called(settings.move, figure.kind)
    performance = perform(move, figure, scene_rate(scene), style, settings.root_motion)
    if resized := len(performance.poses) != len(frames_of(clip, scene)):
        retime(character, scene, clip, len(performance.poses))
    _key(character, scene, clip, performance, with_events=resized)
    settings.problem = ""
    if resized:
        show_clip(character, scene, clip)


def is_edited(character: Character, scene: Scene, clip: Clip) -> bool:
    then, now = (
        np.frombuffer(base64.b64decode(clip.preset.keyed), np.float32),
        _as_played(character, scene, clip),
    )
    return then.shape != now.shape or not np.allclose(then, now, 0, SAME_POSE, equal_nan=True)


def _as_played(character: Character, scene: Scene, clip: Clip) -> Floats:
    with playing_clip(character, clip.action), swing_muted(character):
        poses = sample_poses(character, scene, frames_of(clip, scene))
    ends = list(filter(character.info.skeleton.is_end, range(len(poses[0].points))))
    numbers: list[float] = []
    for pose in poses:
        looks = zlib.crc32(repr((pose.states, pose.layers, pose.mirrored, pose.pinned)).encode()) % 10**6
        scales = [*pose.squash, *(factor for keypoint in ends for factor in pose.end_at(keypoint).scale)]
        numbers += [
            looks,
            *pose.points.ravel(),
            *(pose.end_at(k).turn for k in ends),
            *np.multiply(scales, 100),
        ]
    return np.array(numbers, np.float32)


def _key(character: Character, scene: Scene, clip: Clip, performance: Performance, with_events: bool) -> None:
    poses, settings = list(performance.poses), clip.preset
    if performance.loop:  # the first pose comes again, for the last frames to lead to
        way = figure_for(character).direction * performance.ground_speed / scene_rate(scene) * len(poses)
        poses.append(poses[0].with_points(np.add(poses[0].points, (way * settings.root_motion, 0))))
    frames = range(clip.start, clip.start + len(poses))
    with playing_clip(character, clip.action):
        key_poses(character, scene, poses, frames, name=clip.name, beats=performance.beats, planted=True)
    note_both(clip)
    if with_events:
        mark_events(character, scene, clip, performance.events)
    settings.ground_speed = performance.ground_speed
    settings.keyed = base64.b64encode(_as_played(character, scene, clip).tobytes()).decode()
    if not clip.action:
        scene.frame_end = max(scene.frame_end, clip.end)


CLASSES = (PresetSettings,)


def register() -> None:
    Clip.preset = PointerProperty(type=PresetSettings)


def unregister() -> None:
    del Clip.preset
