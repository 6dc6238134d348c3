"""From a model and its clips to a rig."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from charactergan.core.blas import one_blas_thread
from charactergan.core.names import distinct, folded
from charactergan.errors import CharacterGANError
from charactergan.model.model import Model
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.rigs.atlas import packed
from charactergan.rigs.clip import RigClip
from charactergan.rigs.keys import animation_of
from charactergan.rigs.posing import Poser, Still
from charactergan.rigs.rig import Piece, Rig

RESERVED = re.compile(r'[\s.:@/\\"%\[\],\x00-\x1f]')  # in the names of Godot's or three.js's nodes
LOOSE_FIT = 0.015  # see `Still.miss`
LARGEST_TEXTURE = 4096  # that every phone takes


@one_blas_thread()
def build_rig(
    model: Model,
    clips: Sequence[RigClip],
    settings: RenderSettings,
    report: Callable[[float], None] = lambda share: None,
) -> tuple[Rig, list[str]]:
    """And what it could not hold."""
    if not (model.puppet and model.puppet.part_names):
        raise CharacterGANError(
            "A rig is made of the character's parts, and this model has none: it is from an earlier release, "
            "or was trained without them. Train it again."
        )
    renderer = Renderer(model)
    clips = _checked(renderer, clips, settings)
    poses = [pose for clip in clips for pose in clip.poses]
    poser, stills = Poser(renderer, poses, replace(settings, refine=False)), {}
    for done, pose in enumerate(poses):
        report(done / len(poses))
        if pose.key() not in stills:
            stills[pose.key()] = poser.still(pose)
    played = [[stills[pose.key()] for pose in clip.poses] for clip in clips]

    shown = sorted(
        dict.fromkeys(each for still in stills.values() for each in still.shown), key=lambda s: s[0]
    )
    if not shown:
        raise CharacterGANError("Every keypoint is hidden in every pose, so there is nothing to export.")
    atlas, corners = packed({mesh.picture_key: mesh.picture for _, mesh in shown})
    pivot, bones = poser.pivot, poser.armature.bones
    pieces = [
        Piece(
            name,
            mesh.vertices - pivot,
            mesh.texels + corners[mesh.picture_key],
            mesh.triangles,
            mesh.weights,
            mesh.part,
        )
        for name, (_, mesh) in zip(node_names(mesh.name for _, mesh in shown), shown, strict=True)
    ]
    names = node_names(bone.name for bone in bones)
    bones = [
        replace(bone, name=name, head=bone.head - pivot) for bone, name in zip(bones, names, strict=True)
    ]
    rig = Rig(bones, pieces, [], atlas, model.puppet.filter == "nearest", pivot)
    for clip, frames in zip(clips, played, strict=True):
        flags = np.array([[each in own for each in shown] for own in (set(still.shown) for still in frames)])
        transforms = np.array([still.transforms for still in frames])
        rig.animations.append(animation_of(clip, transforms, flags, rig.rest))
    return rig, _losses(settings, rig, played)


def node_names(wanted: Iterable[str]) -> list[str]:
    """Each of its own, and as every engine leaves it."""
    return distinct(RESERVED.sub("_", name) for name in wanted)


def _checked(renderer: Renderer, clips: Sequence[RigClip], settings: RenderSettings) -> list[RigClip]:
    if not clips:
        raise CharacterGANError("There is no clip to export.")
    checked, names = [], [folded(clip.name) for clip in clips]
    for clip in clips:
        if (count := names.count(folded(clip.name))) > 1:
            raise CharacterGANError(f"{count} clips are called {clip.name!r}. Give each a name of its own.")
        poses = []
        for number, pose in enumerate(clip.poses, 1):
            try:
                poses.append(renderer.check(pose, settings))
            except CharacterGANError as error:
                raise CharacterGANError(f"The clip {clip.name!r}, frame {number}: {error}") from error
        checked.append(replace(clip, poses=poses))
    return checked


def _losses(settings: RenderSettings, rig: Rig, played: list[list[Still]]) -> list[str]:
    losses = ["A rig shows the parts as they are, without refinement."] * settings.refine
    for animation, stills in zip(rig.animations, played, strict=True):
        if loose := [number for number, still in enumerate(stills, 1) if still.miss > LOOSE_FIT]:
            losses.append(
                f"The bones follow {animation.clip.name!r} only roughly in {len(loose)} of its frames, "
                f"from frame {loose[0]}."
            )
    if max(rig.atlas.shape) > LARGEST_TEXTURE:
        losses.append(f"The atlas is over {LARGEST_TEXTURE} pixels a side, which some phones cannot load.")
    return losses
