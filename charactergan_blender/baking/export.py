"""Exporting a character's clips and views. Baked frames that still match are used, painted over or not."""

import shutil
import tempfile
from collections.abc import Collection, Generator
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Scene

from charactergan.core.canvas import Canvas, union
from charactergan.core.pose import Pose
from charactergan.rigs.clip import RigClip
from charactergan.sheets.clip import Clip
from charactergan.sheets.settings import ANIMATIONS
from server_bridge import calls
from server_bridge.stamps import Stamp, read_stamp

from .. import engine
from ..baked.record import Bake
from ..rig.clips import SampledClip, sample_clips
from ..rig.plane_motion import with_plane_motion
from ..scene.action_range import may_be_cut_short
from ..scene.characters import Character, all_characters
from ..scene.sheet_options import sheet_settings
from ..ui.tasks import Progress
from .bake import Outcome, listed
from .drawing import Drawer

CUT_SHORT = "The action is longer than its clip. Press Clips from Actions, or set End again, for"
Place = tuple[int, int]  # a clip's index, and a frame of it


def export_clips(character: Character, scene: Scene, path: Path) -> Generator[Progress, None, Outcome]:
    settings = sheet_settings(character.settings.sheet)
    settings = replace(settings, format=ANIMATIONS.get(path.suffix.lower(), settings.format))
    clips, notes = list[Clip](), list[str]()
    # Blender empties its own temporary folder, should we be killed.
    with tempfile.TemporaryDirectory(dir=bpy.app.tempdir, ignore_cleanup_errors=True) as scratch:
        views = views_of(character, scene)
        for draw in [_prepared(view, scene, Path(tempfile.mkdtemp(dir=scratch))) for view in views]:
            own, told = yield from draw
            clips, notes = clips + own, notes + told
        summary, warnings = yield from engine.run("Packing", calls.Sheet(clips, path, settings))
    return Outcome(summary, [*warnings, *notes])


def export_rig(character: Character, scene: Scene, path: Path) -> Generator[Progress, None, Outcome]:
    clips, bake, painted = [], Bake.of(character), []
    for clip in sample_clips(character, scene, chosen=True):
        events = [(event.frame, event.name) for event in clip.events]
        clips.append(
            RigClip(clip.name, _as_seen(character, scene, clip), _fps(scene), clip.loop, events, clip.step)
        )
        painted += [frame for frame in clip.frames if bake and clip.on_timeline and bake.painting_at(frame)]
    notes: dict[str, Collection[object]] = {
        "A rig cannot hold your painting over frame": sorted(set(painted)),
        CUT_SHORT: _cut_short(character),
    }
    call = calls.Rig(character.model, clips, path, character.render_settings)
    summary, warnings = yield from engine.run("Exporting", call)
    return Outcome(
        summary, [*warnings, *(f"{text} {listed(found)}" for text, found in notes.items() if found)]
    )


def views_of(character: Character, scene: Scene) -> list[Character]:
    """In an order that does not depend on which of them is selected."""
    options = character.settings.sheet
    if not options.view:
        return [character]
    sharing = (c for c in all_characters(scene) if c.settings.sheet.view_of == options.view_of)
    views = {character, *(c for c in sharing if c.settings.sheet.view)}
    return sorted(views, key=lambda view: view.settings.sheet.view)


def _prepared(
    character: Character, scene: Scene, scratch: Path
) -> Generator[Progress, None, tuple[list[Clip], list[str]]]:
    """Reads the scene at once, since the animator may undo or delete while the steps that it returns run."""
    skeleton, fps = character.info.skeleton, _fps(scene)
    options, listed_clips = character.settings.sheet, character.settings.clips
    view, mirrored_view = options.view, options.mirrored_view if options.view else ""
    sampled, drawer, bake = (
        sample_clips(character, scene, chosen=True),
        Drawer.of(character),
        Bake.of(character),
    )
    if view and not listed_clips:  # or each view's clip would be named after its own character
        sampled = [replace(sampled[0], name=options.view_of or "clip")]
    cut_short = _cut_short(character)
    poses = {
        (index, frame): pose
        for index, clip in enumerate(sampled)
        for frame, pose in zip(clip.frames, _as_seen(character, scene, clip), strict=True)
    }
    files = {place: scratch / "{}_{}.png".format(*place) for place in poses}
    baked, stamps, left_out = _copy_baked(bake, sampled, poses, files) if bake else ({}, {}, [])
    stretched = _copy_stretched(bake, sampled, poses, files, left_out) if bake else {}
    unused = [frame for index, frame in left_out if (index, frame) not in stretched]

    def steps() -> Generator[Progress, None, tuple[list[Clip], list[str]]]:
        unbaked = [pose for place, pose in poses.items() if place not in baked]
        if bake and not unbaked:
            canvas = bake.canvas
        else:
            canvas = yield from drawer.canvas_for(
                list(poses.values()), unbaked, bake.canvas if bake else None
            )
        canvas = union([canvas, *(box for box, _ in stretched.values())])
        if bake and baked:
            canvas = union([canvas, bake.canvas])
            if canvas == bake.canvas:
                files.update(baked)
            else:
                copies = [(original, files[place]) for place, original in baked.items()]
                yield from engine.run("Copying", calls.Reframe(copies, bake.canvas, canvas))
        for place, (box, mirrored) in stretched.items():
            yield from engine.run("Copying", calls.Stretch(files[place], box, mirrored, canvas))
        missing = {files[p]: pose for p, pose in poses.items() if p not in baked and p not in stretched}
        torn = yield from drawer.draw(missing, canvas)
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
                view=view,
                model=drawer.model,
                hitboxes=clip.hitboxes,
                poses=tuple(
                    _as_drawn(poses[index, f], stamps.get((index, f)) or read_stamp(files[index, f]))
                    for f in clip.frames
                ),
            )
            for index, clip in enumerate(sampled)
        ]
        if mirrored_view:
            clips += [replace(clip, view=mirrored_view, mirrored=True) for clip in clips]
        in_pieces = [
            f"{sampled[index].name} {frame}" for (index, frame), file in files.items() if file in torn
        ]
        notes: dict[str, Collection[object]] = {
            "Your painting is kept but was not used, since its pose or size has changed, at frame": unused,
            "The character is in pieces at": in_pieces,
            CUT_SHORT: cut_short,
        }
        of_view = f" (view {view})" if view else ""
        return clips, [f"{text} {listed(found)}{of_view}" for text, found in notes.items() if found]

    return steps()


def _fps(scene: Scene) -> float:
    return scene.render.fps / round(scene.render.fps_base, 6)


def _cut_short(character: Character) -> list[str]:
    return [clip.name for clip in character.settings.clips if clip.export and may_be_cut_short(clip)]


def _as_seen(character: Character, scene: Scene, clip: SampledClip) -> list[Pose]:
    return with_plane_motion(character, scene, clip.frames, clip.poses) if clip.on_timeline else clip.poses


def _copy_baked(
    bake: Bake, clips: list[SampledClip], poses: dict[Place, Pose], files: dict[Place, Path]
) -> tuple[dict[Place, Path], dict[Place, Stamp | None], list[Place]]:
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
            left_out.append((index, frame))
    return matching, stamps, left_out


def _copy_stretched(
    bake: Bake,
    clips: list[SampledClip],
    poses: dict[Place, Pose],
    files: dict[Place, Path],
    painted: list[Place],
) -> dict[Place, tuple[Canvas, bool]]:
    """Copies the paintings that only the plane's motion sets apart. Returns each one's box and mirroring."""
    stretched = {}
    for index, frame in painted:
        own, seen = clips[index].poses[frame - clips[index].frames.start], poses[index, frame]
        if bake.has(frame, own) and not own.hidden.all():
            mirrored, canvas = seen.mirrored != own.mirrored, bake.canvas
            scale = np.divide(seen.squash, own.squash) * (-1 if mirrored else 1, 1)
            shift = np.nanmean(seen.points - own.points * scale, axis=0)
            corners = np.array([(canvas.left, canvas.top), (canvas.right, canvas.bottom)]) * scale + shift
            first, last = np.sort(corners.round().astype(int), axis=0)
            stretched[index, frame] = Canvas(*first.tolist(), *np.maximum(last - first, 1).tolist()), mirrored
            shutil.copyfile(bake.sequence.path(frame), files[index, frame])
    return stretched


def _as_drawn(pose: Pose, stamp: Stamp | None) -> Pose:
    """A sword belongs in the hand that is seen, wherever the connectivity correction put it."""
    return pose.with_points(stamp.drawn) if stamp else pose
