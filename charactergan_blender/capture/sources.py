"""The scene's armatures and movie clips, read as recorded motions."""

from collections.abc import Iterable

import numpy as np
from bpy.types import MovieClip, Object, Scene

from charactergan.core.limits import MAX_JOINTS
from charactergan.core.plane import Complex, as_complex
from charactergan.errors import CharacterGANError, require_range
from charactergan.motion.capture import Motion

from ..rig.sampling import frame_range, scene_frames, scratch_scene


def scene_rate(scene: Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def performed_frames(armature: Object, scene: Scene) -> range:
    """Those of its action. What the NLA or constraints move is taken over the scene's range."""
    animation = armature.animation_data
    if not (animation and animation.action) or any(not track.mute for track in animation.nla_tracks):
        return scene_frames(scene)
    first, last = map(round, animation.action.frame_range)
    return frame_range(first, last, f"The action {animation.action.name}")


def armature_motion(armature: Object, scene: Scene, frames: Iterable[int]) -> Motion:
    """Each bone's head is a joint. So is the tail of a last bone, named like a BVH file's End Site."""
    names = armature.pose.bones.keys()
    require_range(f"number of bones in {armature.name}", len(names), 1, MAX_JOINTS)
    parents = [names.index(bone.parent.name) if bone.parent else None for bone in armature.pose.bones]
    last = [k for k, name in enumerate(names) if k not in parents and f"{name}_End" not in names]
    positions, (heads, tails) = [], np.empty((2, len(names), 3), np.float32)
    with scratch_scene(scene, armature) as scratch:
        for frame in frames:
            scratch.frame_set(frame)
            moved = armature.evaluated_get(scratch.view_layers[0].depsgraph)
            moved.pose.bones.foreach_get("head", heads.ravel())
            moved.pose.bones.foreach_get("tail", tails.ravel())
            matrix = np.array(moved.matrix_world, np.float64)
            positions.append(np.concatenate([heads, tails[last]]) @ matrix[:3, :3].T + matrix[:3, 3])
    joints = (*names, *(f"{names[k]}_End" for k in last))
    return Motion(joints, (*parents, *last), np.array(positions), scene_rate(scene))


def track_paths(clip: MovieClip, names: Iterable[str]) -> dict[str, Complex]:
    """In the video's pixels, from the first marker to the last. Where a track is lost, it goes straight."""
    width, height = clip.size
    if not width:
        raise CharacterGANError(f"The video of {clip.name} cannot be read at {clip.filepath}")
    markers = {}
    for name in names:
        track = clip.tracking.objects.active.tracks.get(name)
        markers[name] = [(m.frame, *m.co) for m in track.markers if not m.mute] if track else []
        if not markers[name]:
            raise CharacterGANError(f'{clip.name} has no track "{name}" with an enabled marker')
    marked = [frame for rows in markers.values() for frame, *_ in rows]
    frames = frame_range(min(marked), max(marked), f"The tracking of {clip.name}")
    tables = {name: np.array(rows) for name, rows in markers.items()}
    return {
        name: np.interp(frames, table[:, 0], as_complex(table[:, 1:] * (width, -height)))
        for name, table in tables.items()
    }
