"""What the networks train on: augmented windows onto the drawings, with their keypoints and guides."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.core.canvas import Canvas, reframed
from charactergan.core.device import to_device
from charactergan.core.plane import as_pairs
from charactergan.core.pose import Pose
from charactergan.model.guide import Guide
from charactergan.model.model import Model
from charactergan.model.warp import nudged
from charactergan.network.augmentation import Augmentation
from charactergan.network.conditioning import blob_maps
from charactergan.network.generator import SIZE_STEP, Guided, composed, whole_steps
from charactergan.training.fitting.examples import Examples, premultiplied
from charactergan.training.settings import Preset

SCENES_KEPT, FEWEST_SCENES = 12, 4
AREA_KEPT = 4_000_000  # pixels of character in all scenes, which bounds their memory
# A new guide is drawn whenever the crops since the last one add up to this share of the character's area.
SCENE_USE = 2.0
MOST_UNSEEN = 0.8  # how far a part strays toward the shape that it would get without its drawing
NUDGE = 0.15  # pixels


@dataclass(frozen=True, eq=False)
class Batch:
    maps: Tensor  # [batch, layer, 3, ...]
    guides: Guided | None
    drawings: Tensor  # [batch, 4, height, width], premultiplied


@dataclass(frozen=True, eq=False)
class _Scene:
    pose: Pose
    box: Canvas
    pictures: Tensor  # [(1 + layer) * 4, height, width] over `box`: the drawing, then any guide
    inked: np.ndarray  # [n, 2], places on the character


class Batches:
    def __init__(self, model: Model, examples: Examples, preset: Preset, random: np.random.Generator) -> None:
        self._model, self._examples, self._preset, self._random = model, examples, preset, random
        self._window = (
            Canvas(0, 0, preset.crop, preset.crop) if preset.crop else whole_steps(model.info.canvas)
        )
        count = int(np.clip(AREA_KEPT / model.parts.size**2, FEWEST_SCENES, SCENES_KEPT))
        self._scenes = deque((self._scene() for _ in range(count)), count)
        self._used = 0.0

    def next(self) -> Batch:
        window, model, step = self._window, self._model, self._model.info.design.map_step
        blobs, pictures = [], []
        for _ in range(self._preset.batch):
            self._used += window.width * window.height / model.parts.size**2
            if self._used > SCENE_USE:
                self._scenes.append(self._scene())
                self._used = 0
            scene = self._scenes[self._random.integers(len(self._scenes))]
            augmentation = Augmentation.random(self._placed_window(scene), self._random)
            pose = scene.pose.with_points(augmentation.of_points(scene.pose.points))
            blobs.append(model.maps.blobs(pose, window, step))
            pictures.append(augmentation.of_pictures(scene.pictures, scene.box))
        maps = blob_maps(
            to_device(np.stack(blobs), model.device), window.height // step, window.width // step
        )
        stacked = torch.stack(pictures).unflatten(1, (-1, 4))
        drawings, layers = stacked[:, 0], stacked[:, 1:]
        if model.guide is None:
            return Batch(maps, None, drawings)
        small = F.avg_pool2d(layers.flatten(1, 2), step).unflatten(1, (-1, 4))
        return Batch(maps, Guided(small, composed(layers)), drawings)

    def _placed_window(self, scene: _Scene) -> Canvas:
        sides = np.array([self._window.width, self._window.height])
        if self._preset.crop:
            centre = scene.inked[self._random.integers(len(scene.inked))]
        else:
            centre = (scene.inked.min(0) + scene.inked.max(0)) / 2
        left, top = (centre + sides * self._random.uniform(-0.65, -0.35, 2)).astype(int).tolist()
        return replace(self._window, left=left, top=top)

    def _scene(self) -> _Scene:
        drawing = int(self._random.integers(len(self._examples)))
        pixels = self._examples.pictures[drawing]
        box = source = Canvas.of(pixels)
        guides: list[Tensor] = []
        if self._model.guide:
            box, layers = self._as_if_unseen(self._model.guide, drawing)
            guides = list(layers)
        picture = to_device(premultiplied(reframed(pixels, source, box)), self._model.device).permute(2, 0, 1)
        inked = np.argwhere(pixels[::2, ::2, 3] >= pixels[::2, ::2, 3].max())[:, ::-1] * 2
        return _Scene(self._examples.poses[drawing], box, torch.cat([picture, *guides]), inked)

    def _as_if_unseen(self, guide: Guide, drawing: int) -> tuple[Canvas, Tensor]:
        """A guide that is already right teaches nothing. This one lacks the drawing's own details, and its
        parts are a little out of place: far enough to open seams, not so far that blurring would pay."""
        weights = guide.likeness.weigh_without(drawing)
        unseen = self._random.uniform(0, MOST_UNSEEN, (len(weights), 1))
        weights *= unseen
        weights[:, drawing] = 1 - unseen[:, 0]
        pose = self._examples.poses[drawing].with_points(as_pairs(self._examples.points[drawing]))
        posed = guide.pose(pose, bool(self._examples.turned[drawing]), weights)
        nudges = self._random.normal(0, NUDGE, (len(weights), 4)) * (0, 0, 1, 1)
        warp = replace(posed.warp, affine=nudged(posed.warp.affine, posed.warp.affine.new_tensor(nudges)))
        posed.distances[:, drawing] = np.inf
        posed = replace(posed, warp=warp)
        box = guide.box(posed).snapped(SIZE_STEP)
        grid = guide.grid(box)
        return box, grid.join(guide.draw(posed, grid, self._model.info.layers))
