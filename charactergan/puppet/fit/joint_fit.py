"""Fitting the parts' pictures and their places to all drawings at once, at one resolution."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce

import cv2
import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.core.alpha import reduced, with_colours_continued
from charactergan.core.canvas import Canvas, reframed
from charactergan.core.cores import THREADS, in_parallel
from charactergan.core.masks import distance_to, near, subsampled
from charactergan.core.plane import Complex, Floats
from charactergan.puppet.fit.analysis import Analysis
from charactergan.puppet.fit.capsules import marked, read_at
from charactergan.puppet.fit.completion import Completer
from charactergan.puppet.fit.gradients import Gradients, Target, View, compare
from charactergan.puppet.fit.meshing import Meshes
from charactergan.puppet.fit.ownership import HINT_RADIUS
from charactergan.puppet.fit.registration import Fit, Registration
from charactergan.puppet.fit.texture_steps import TextureOptimiser
from charactergan.puppet.fit.variants import Variants
from charactergan.puppet.layout import Layout
from charactergan.puppet.order import Order

TEXTURE_STEPS = 4  # for each step of the meshes
MOST_DRAWINGS_PER_STEP = 16
REACH = 3  # texels that a part may grow by in a round


@dataclass(frozen=True, eq=False)
class Draft:
    """The fit so far."""

    analysis: Analysis
    variants: Variants
    completer: Completer  # in the bind pose
    owners: list[np.ndarray]  # [drawing], see `Analysis.owners`
    meshes: Meshes
    pictures: list[ArtLayer]  # [tile], in the bind pose
    fits: list[Fit]  # [drawing]
    order: Order


class Level:
    def __init__(self, start: Draft, step: int) -> None:
        """Texels and samples are `step` pixels wide."""
        self.start, self.step, self.fits, self.order = start, step, list(start.fits), start.order
        self.meshes, self.analysis = start.meshes, start.analysis
        self.layout = Layout.of([self.meshes.grids[part].box for part in start.variants.parts], step)
        small = [
            ArtLayer("", box, reduced(reframed(picture.pixels, picture.box, self.in_pixels(box)), step))
            for picture, box in zip(start.pictures, self.layout.boxes, strict=True)
        ]
        continued = [replace(picture, pixels=with_colours_continued(picture.pixels)) for picture in small]
        self.atlas = self.layout.packed(continued) * np.float32(1 / 255)
        self.interpolation = cv2.INTER_CUBIC if step == 1 else cv2.INTER_LINEAR
        self.targets = [self._target(drawing) for drawing in range(len(self.fits))]
        self.registration = Registration(self.meshes)

    def in_pixels(self, box: Canvas) -> Canvas:
        step = self.step
        return Canvas(box.left * step, box.top * step, box.width * step, box.height * step)

    def view(self, drawing: int, vertices: Complex | None = None, reach: Floats | None = None) -> View:
        """With `reach` over the atlas, only the triangles whose middle is within it."""
        meshes, anatomy = self.meshes, self.meshes.anatomy
        vertices = self.fits[drawing].motion(meshes)[0] if vertices is None else vertices
        layers = self.order.layers_in(
            self.analysis.examples.poses[drawing], anatomy.skeleton, anatomy.segments
        )
        chosen = np.argsort(self.order.depths(layers)[meshes.segments], kind="stable")
        shifts = self.layout.shifts[self.start.variants.drawn[drawing]][meshes.segments]
        if reach is not None:
            chosen = chosen[(read_at(reach, self._middles + shifts) < self._radii)[chosen]]
        triangles, parts = meshes.triangles[chosen], anatomy.segments.part[meshes.segments[chosen]]
        texels = meshes.skin.rest[triangles] / self.step + shifts[chosen, None]
        return View(triangles, vertices[triangles] / self.step, texels, parts, self.targets[drawing])

    def mismatch(self, view: View) -> float:
        """As a share of the character's area."""
        total = compare(view, self.atlas, self.interpolation, Gradients.zeros())
        return total * (self.step / self.meshes.anatomy.size) ** 2

    def fit(self, rounds: Iterable[float], stiffness: float = 1.0, paints: bool = True) -> None:
        """`rounds` gives the share done at each. Unless it `paints`, only the meshes move."""
        optimiser = TextureOptimiser(self.atlas, self.layout, self.start.variants.parts)
        drawings, slopes = range(len(self.fits)), dict[int, Complex]()
        moved = [drawing for drawing in drawings if paints or drawing != self.analysis.bind]
        batches = -(-len(drawings) // MOST_DRAWINGS_PER_STEP)

        def register(drawing: int, reach: Floats) -> None:
            fit, sums = self.fits[drawing], Gradients.zeros(vertices=len(self.meshes.skin.rest))
            if drawing not in slopes:
                slopes[drawing] = self.registration.slopes(fit)
            compare(self.view(drawing, reach=reach), self.atlas, self.interpolation, sums)
            self.fits[drawing] = self.registration.stepped(
                fit, slopes[drawing], sums.vertices, self.step, stiffness
            )

        for number, done in enumerate(rounds):
            reach = self.reach()
            in_parallel(partial(register, reach=reach), moved)
            if not paints:
                continue
            views = [self.view(drawing, reach=reach) for drawing in drawings]
            for turn in range(number * TEXTURE_STEPS, (number + 1) * TEXTURE_STEPS):
                batch = views[turn % batches :: batches]
                optimiser.step(self._summed(batch)[..., :4] / len(batch), min(1, 2 * (1 - done)))

    def reach(self) -> Floats:
        """Over the atlas: how many texels each is from where a part may grow to."""
        return distance_to(self.atlas[..., 3] >= 0.03) - REACH

    def exposure(self) -> Floats:
        """Over the atlas: in how many drawings nothing covers each texel."""
        return self._summed([self.view(drawing) for drawing in range(len(self.fits))])[..., 4]

    def _summed(self, views: list[View]) -> Floats:
        def summed(some: list[View]) -> Floats:
            sums = Gradients.zeros(self.atlas.shape)
            for view in some:
                compare(view, self.atlas, self.interpolation, sums)
            return sums.atlas

        return reduce(
            np.add, in_parallel(summed, [views[first::THREADS] for first in range(min(THREADS, len(views)))])
        )

    @cached_property
    def _middles(self) -> Complex:
        return self.meshes.skin.rest[self.meshes.triangles].mean(1) / self.step

    @cached_property
    def _radii(self) -> Floats:
        return np.abs(self.meshes.skin.rest[self.meshes.triangles] / self.step - self._middles[:, None]).max(
            1
        )

    def _target(self, drawing: int) -> Target:
        analysis, step = self.analysis, self.step
        pixels = reduced(analysis.examples.pictures[drawing], step)
        owners = np.ascontiguousarray(subsampled(self.start.owners[drawing], step))
        inside = cv2.morphologyEx(owners.view(np.uint8), cv2.MORPH_GRADIENT, np.ones((3, 3))) == 0
        spots = marked(analysis.hints[drawing].spots / step, owners.shape)
        told = near(spots, HINT_RADIUS * analysis.examples.size / step) & inside & (owners >= 0)
        return Target(pixels, owners, told * np.uint8(255))
