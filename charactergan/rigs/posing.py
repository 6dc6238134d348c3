"""What a rig shows of one pose, and where its bones then are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from charactergan.core.plane import Complex, Floats, scaled
from charactergan.core.pose import Pose
from charactergan.core.switches import FRAME
from charactergan.model.attachments import Patch, Rigid
from charactergan.rendering.drawn_frames import drawn_frame
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.invisible_parts import split_invisible
from charactergan.rendering.placing import place_all, replaced_with
from charactergan.rendering.renderer import Renderer
from charactergan.rendering.slices import Slices
from charactergan.rigs.atlas import typical_texture
from charactergan.rigs.bones import Armature
from charactergan.rigs.fitting import Placement
from charactergan.rigs.meshes import BoundMesh, erased_by, look_mesh, patch_meshes, rigid_mesh
from charactergan.rigs.rig import ROOT, SCALE

Shown = tuple[float, BoundMesh]  # with its depth; more is nearer


@dataclass(frozen=True, eq=False)
class Still:
    shown: list[Shown]
    transforms: Floats  # [bone, 5]; NaN for a bone that nothing shown depends on
    miss: float = 0  # the vertices' mean distance from the puppet's, in character sizes


class Poser:
    def __init__(self, renderer: Renderer, poses: Sequence[Pose], settings: RenderSettings) -> None:
        """Its armature has the bones that these poses need."""
        model = renderer.model
        assert model.puppet
        self._renderer, self._settings = renderer, settings
        box = renderer.render(model.info.rest).box
        self.pivot = complex(box.left + box.width // 2, box.bottom)
        puppet = replace(model.puppet, atlas=typical_texture(renderer, poses))
        self.armature = armature = Armature(puppet, self.pivot, poses)
        self._erased = cache(lambda key, tile: erased_by(armature.puppet, self._patches[key], tile))
        self._look_mesh = cache(self._bound_look)

        seen = (split_invisible(model, pose)[0] for pose in poses)
        chosen = sorted({(choice.switch, choice.state) for pose in seen for choice in pose.switches})
        attachments = {key: model.attachments[key] for key in chosen}
        self._patches = {key: each for key, each in attachments.items() if isinstance(each, Patch)}
        self._bones = {
            key: armature.add("_".join(key), None, self.pivot)
            if key[0] == FRAME
            else armature.add(
                "_".join(key), armature.holder(each.keypoint), model.puppet.handles.bind[each.keypoint]
            )
            for key, each in attachments.items()
            if isinstance(each, Rigid)
        }
        self._meshes = {
            key: patch_meshes(armature, "_".join(key), each)
            if isinstance(each, Patch)
            else [rigid_mesh(armature, "_".join(key), each.pixels, each.grip, self._bones[key])]
            for key, each in attachments.items()
        }

    def still(self, pose: Pose) -> Still:
        renderer, bones = self._renderer, self.armature.bones
        unknown = np.full((len(bones), 5), np.nan)
        if drawn := drawn_frame(renderer.model, pose):
            key, side = (FRAME, pose.state_of(FRAME)), -1 if pose.mirrored else 1
            (mesh,), box = self._meshes[key], drawn.box
            grip = self.pivot - mesh.vertices[0]
            x = (box.right if pose.mirrored else box.left) + side * grip.real
            unknown[self._bones[key]] = x - self.pivot.real, box.top + grip.imag - self.pivot.imag, 0, side, 1
            return Still([(0, mesh)], unknown)
        if pose.hidden.all():
            return Still([], unknown)
        if renderer.rough_box(pose, self._settings) is None:  # the correction moves some keypoints
            pose = renderer.render(pose, self._settings).pose

        painter, points, flipped = renderer.upright(pose)
        if not (posed := list(self._posed(Slices(painter, points)))):
            return Still([], unknown)
        shown, targets = zip(*posed, strict=True)
        heads, axes, aspects = self.armature.placed(points, painter.pose)
        unsquash = 1 / pose.squash[0], 1 / pose.squash[1]
        targets = tuple(scaled(each, unsquash) for each in targets)
        unused = set(self._bones.values())
        for key, bone in self._bones.items():  # a prop's bone is exact, and needs no fit
            for (_, mesh), target in zip(shown, targets, strict=True):
                if mesh is self._meshes[key][0]:
                    axes[bone] = (target[1] - target[0]) / (mesh.vertices[1] - mesh.vertices[0])
                    heads[bone] = target[0] + axes[bone] * (bones[bone].head - mesh.vertices[0])
                    unused.remove(bone)
        side = -1 if flipped else 1
        heads[ROOT] = scaled(np.array(self.pivot), (side * unsquash[0], unsquash[1]))
        placement, misses = Placement(heads, axes, aspects).fitted(
            bones,
            np.concatenate([mesh.vertices for _, mesh in shown]),
            np.vstack([mesh.weights for _, mesh in shown]),
            np.concatenate(targets),
            renderer.model.size,
        )
        transforms = placement.transforms(bones)
        transforms[ROOT, SCALE] = side * pose.squash[0], pose.squash[1]
        transforms[list(unused)] = np.nan
        return Still(list(shown), transforms, float(misses.mean() / renderer.model.size))

    def _posed(self, slices: Slices) -> Iterator[tuple[Shown, Complex]]:
        """Each mesh with its vertices on the canvas."""
        posed, tiles = slices.posed, self.armature.puppet.looks.tiles
        assert posed
        keys = [(choice.switch, choice.state) for choice in slices.painter.pose.switches]
        patched = {k: replaced_with(slices, self._patches[k].segment) for k in keys if k in self._patches}
        for segment, look in enumerate(posed.looks.tolist()):
            if len(own := np.unique(posed.mesh.triangles[posed.mesh.segments == segment])):
                erasing = (
                    k for k in patched if patched[k][segment] and self._erased(k, tiles[look]) is not None
                )
                mesh = self._look_mesh(look, segment, tuple(erasing))
                yield (posed.depths[segment], mesh), posed.vertices[own]
        for key, placed in zip(keys, place_all(slices), strict=True):
            for number, mesh in enumerate(self._meshes[key], 1):
                yield (placed.depth + number / 8, mesh), placed.anchors

    def _bound_look(self, look: int, segment: int, erasing: tuple[tuple[str, str], ...]) -> BoundMesh:
        tile = self.armature.puppet.looks.tiles[look]
        erasers = [(key, erased) for key in erasing if (erased := self._erased(key, tile)) is not None]
        return look_mesh(self.armature, look, segment, self._renderer.model.palette, erasers)
