"""Exporting every clip of a character. Baked frames that still match are used, painted over or not."""

import shutil
import tempfile
from collections.abc import Collection, Generator
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Scene

from charactergan.core.canvas import union
from charactergan.core.pose import Pose
from charactergan.sheets.clip import Clip
from charactergan.sheets.settings import ANIMATIONS
from server_bridge import calls
from server_bridge.stamps import Stamp, read_stamp

from .. import engine
from ..baked.record import Bake
from ..rig.clips import SampledClip, sample_clips
from ..scene.action_range import may_be_cut_short
from ..scene.characters import Character
from ..scene.sheet_options import sheet_settings
from ..ui.tasks import Progress
from .bake import Outcome, listed
from .drawing import Drawer

Place = tuple[int, int]  # a clip's index, and a frame of it


def export_clips(character: Character, scene: Scene, path: Path) -> Generator[Progress, None, Outcome]:
    settings, skeleton = sheet_settings(character.settings.sheet), character.info.skeleton
    settings = replace(settings, format=ANIMATIONS.get(path.suffix.lower(), settings.format))
    fps = scene.render.fps / round(scene.render.fps_base, 6)
    sampled, drawer, bake = sample_clips(character, scene), Drawer.of(character), Bake.of(character)
    cut_short = [clip.name for clip in character.settings.clips if may_be_cut_short(clip)]
    poses = {
        (index, frame): pose
        for index, clip in enumerate(sampled)
        for frame, pose in zip(clip.frames, clip.poses, strict=True)
    }
    # Blender empties its own temporary folder, should we be killed.
    with tempfile.TemporaryDirectory(dir=bpy.app.tempdir, ignore_cleanup_errors=True) as scratch:
        files = {place: Path(scratch, "{}_{}.png".format(*place)) for place in poses}
        baked, stamps, left_out = _copy_baked(bake, sampled, poses, files) if bake else ({}, {}, [])
        unbaked = [pose for place, pose in poses.items() if place not in baked]
        if bake and not unbaked:
            canvas = bake.canvas
        else:
            canvas = yield from drawer.canvas_for(
                list(poses.values()), unbaked, bake.canvas if bake else None
            )
        if bake and baked:
            canvas = union([canvas, bake.canvas])
            if canvas == bake.canvas:
                files |= baked
            else:
                copies = [(original, files[place]) for place, original in baked.items()]
                yield from engine.run("Copying", calls.Reframe(copies, bake.canvas, canvas))
        torn = yield from drawer.draw({files[p]: pose for p, pose in poses.items() if p not in baked}, canvas)
        clips = [
            Clip(
                name=clip.name,
                frames=tuple(files[index, frame] for frame in clip.frames),
                loop=clip.loop,
                fps=fps,
                step=clip.step,
                events=clip.events,
                origin=(canvas.left, canvas.top),
                skeleton=skeleton,
                poses=tuple(
                    _as_drawn(poses[index, f], stamps.get((index, f)) or read_stamp(files[index, f]))
                    for f in clip.frames
                ),
            )
            for index, clip in enumerate(sampled)
        ]
        summary, warnings = yield from engine.run("Packing", calls.Sheet(clips, path, settings))
    in_pieces = [f"{sampled[index].name} {frame}" for (index, frame), file in files.items() if file in torn]
    notes: dict[str, Collection[object]] = {
        "Your painting is kept but was not used, since the pose or its size has changed, at frame": left_out,
        "The character is in pieces at": in_pieces,
        "The action is longer than its clip. Press Clips from Actions, or set End again, for": cut_short,
    }
    return Outcome(
        summary, [*warnings, *(f"{text} {listed(found)}" for text, found in notes.items() if found)]
    )


def _copy_baked(
    bake: Bake, clips: list[SampledClip], poses: dict[Place, Pose], files: dict[Place, Path]
) -> tuple[dict[Place, Path], dict[Place, Stamp | None], list[int]]:
    """Copies of the files that match, their stamps, and the frames whose painted-over file does not.

    Another Blender may bake into the same folder before the sheet is packed.
    """
    matching, stamps, left_out = {}, {}, []
    usable = bake.usable([(frame, pose) for (_, frame), pose in poses.items()])
    for (index, frame), baked in zip(poses, usable, strict=True):
        path, painting = bake.sequence.path(frame), bake.painting_at(frame)
        if baked:
            matching[index, frame] = shutil.copyfile(path, files[index, frame].with_suffix(".baked"))
            stamps[index, frame] = painting or bake.sequence.stamp_at(frame)
        elif painting and clips[index].on_timeline:
            left_out.append(frame)
    return matching, stamps, left_out


def _as_drawn(pose: Pose, stamp: Stamp | None) -> Pose:
    """A sword belongs in the hand that is seen, wherever the connectivity correction put it."""
    return pose.with_points(stamp.drawn) if stamp else pose
