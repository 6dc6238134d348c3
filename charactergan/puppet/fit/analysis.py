"""What can be told from the drawings one at a time: the parts, their order, and whose each pixel is."""

from dataclasses import dataclass, replace

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.core.canvas import Canvas
from charactergan.core.masks import distance_to, near
from charactergan.core.plane import Floats, Indices
from charactergan.core.pose import state_numbers
from charactergan.puppet.fit.anatomy import Anatomy
from charactergan.puppet.fit.art_layers import Match, match_layers
from charactergan.puppet.fit.borders import refined
from charactergan.puppet.fit.capsules import find_capsules, keypoint_radii, marked, read_at
from charactergan.puppet.fit.completion import Completer
from charactergan.puppet.fit.cutting import cut_apart
from charactergan.puppet.fit.estimate import Estimate, Estimator
from charactergan.puppet.fit.examples import Examples, made_solid
from charactergan.puppet.fit.hints import hints_of, with_riders, with_what_hangs_behind
from charactergan.puppet.fit.line_art import find_line_art
from charactergan.puppet.fit.ordering import as_stacked, first_order, part_depths
from charactergan.puppet.fit.ownership import HINT_RADIUS, NOBODY, Hints, LayerHints, Segmenter
from charactergan.puppet.fit.parts import TRUNK, Part, find_parts
from charactergan.puppet.fit.roles import Role
from charactergan.puppet.fit.seams import find_seams
from charactergan.puppet.order import Order, moved_beside

# Samples across the character's size at which the bind drawing is cut, and the others.
FINE, ROUGH = 220, 110
FOLDED = np.radians(70)  # a limb that is bent farther hides some of itself
WITNESSES = 12  # drawings that have a say in the order
# An arm is in front of the trunk, and a leg behind it, unless so many times more pixels show otherwise.
CONTRARY = 3.0


@dataclass(frozen=True, eq=False)
class Analysis:
    examples: Examples
    bind: int  # the drawing whose pose the parts' pictures are in
    anatomy: Anatomy
    estimator: Estimator
    segmenter: Segmenter
    hints: list[Hints]  # [drawing]
    match: Match | None  # of the artist's layers
    order: Order

    def depths(self, drawing: int) -> Floats:
        """[part]"""
        return part_depths(self.anatomy, self.order, self.examples.poses[drawing])

    def owners(self, drawing: int, samples: int = ROUGH) -> Indices:
        """[height, width]: the part that each pixel shows, roughly."""
        examples, step = self.examples, max(round(self.examples.size / samples), 1)
        pixels, points = examples.pictures[drawing], examples.points[drawing]
        return self.segmenter.owners(
            pixels,
            points,
            self.depths(drawing),
            self.hints[drawing],
            self._layers(drawing),
            step,
            self.estimate(drawing),
        )

    def estimate(self, drawing: int) -> Estimate:
        return self.estimator.estimate(self.anatomy.parts, drawing)

    def completer(self, drawing: int) -> Completer:
        anatomy = replace(self.anatomy, bind=self.examples.points[drawing])
        return Completer(
            anatomy,
            self.segmenter.line_art,
            self.examples.pixel_art,
            self._painted_whole(drawing),
            self.estimate(drawing),
        )

    def pictures(self, drawing: int) -> list[ArtLayer]:
        """[part], each whole, from that drawing alone and in its pose."""
        pixels, depths, completer = (
            self.examples.pictures[drawing],
            self.depths(drawing),
            self.completer(drawing),
        )
        return completer.all_completed(cut_apart(completer, pixels, self.fine_owners(drawing), depths))

    def fine_owners(self, drawing: int, samples: int = FINE) -> Indices:
        rough = self.owners(drawing, samples)
        owners = refined(self.segmenter, self.examples.pictures[drawing], rough, self.depths(drawing))
        if layers := self._layers(drawing):
            only = np.where(layers.allowed.sum(1) == 1, layers.allowed.argmax(1), NOBODY)[layers.top]
            owners = np.where(near(only == rough, 3) & (only != NOBODY) & (rough != NOBODY), only, owners)
        hints = self.hints[drawing]
        for part in np.unique(hints.parts[read_at(owners, hints.spots) != hints.parts]):
            owners[
                near(marked(hints.spots[hints.parts == part], owners.shape), HINT_RADIUS * self.examples.size)
                & (rough == part)
            ] = part
        return owners

    def _layers(self, drawing: int) -> LayerHints | None:
        layers, canvas = self.examples.art_layers[drawing], Canvas.of(self.examples.pictures[drawing])
        return (
            LayerHints(*self.match.choices(layers, canvas, len(self.anatomy.parts)))
            if self.match and layers
            else None
        )

    def _painted_whole(self, drawing: int) -> dict[int, ArtLayer]:
        """By part."""
        layers, painted = self.examples.art_layers[drawing], {}
        if self.match and layers:
            owners = self.owners(drawing)
            for index, part in enumerate(self.anatomy.parts):
                if (pixels := self.match.painted_whole(layers, owners, index, self.anatomy.size)) is not None:
                    painted[index] = ArtLayer(part.name, Canvas.of(pixels), pixels)
        return painted


def analyse(examples: Examples) -> Analysis:
    examples = made_solid(examples)
    skeleton, size, some = examples.skeleton, examples.size, _witnesses(examples)
    widths = [distance_to(examples.pictures[drawing][..., 3] < 128) for drawing in some]
    parts = find_parts(skeleton, examples.points[0] / size, read_at(widths[0], examples.points[0]) / size)
    bind = _bind_drawing(examples, parts)
    match = match_layers(examples, parts, find_capsules(parts, examples.points[some], widths, size))
    parts = with_riders(examples, parts + (match.riders if match else []))
    estimator = Estimator(examples)
    if not match:
        parts = with_what_hangs_behind(estimator, parts, bind)
    hints = [hints_of(estimator, parts, drawing) for drawing in range(len(examples))]
    capsules = find_capsules(parts, examples.points[some], widths, size)
    radii = keypoint_radii(parts, capsules, len(skeleton.keypoints))
    anatomy = Anatomy(skeleton, parts, examples.points[bind], radii, size)
    segmenter = Segmenter(parts, capsules, find_line_art(examples.pictures[bind], size), size)
    order = as_stacked(first_order(anatomy), anatomy, match.heights if match else {})
    analysis = Analysis(examples, bind, anatomy, estimator, segmenter, hints, match, order)
    analysis = replace(analysis, order=_order_shown(analysis))
    if examples.pixel_art:
        return analysis
    seams = find_seams(anatomy, examples.pictures[bind], analysis.fine_owners(bind))
    return replace(analysis, anatomy=replace(anatomy, seams=seams))


def _witnesses(examples: Examples) -> Indices:
    return np.arange(len(examples))[:: -(-len(examples) // WITNESSES)]


def _bind_drawing(examples: Examples, parts: list[Part]) -> int:
    """The artist's choice, or else the first, unless another shows the character clearly more plainly."""
    if examples.rest is not None:
        return examples.rest
    faults = 10.0 * examples.turned
    for drawing, pose in enumerate(examples.poses):
        faults[drawing] += (
            pose.mirrored + pose.hidden.sum() + state_numbers(examples.skeleton, pose).astype(bool).sum()
        )
    for part in parts:
        if part.kind == "limb" and len(part.keypoints) > 2:
            first, second = np.diff(examples.points[:, list(part.keypoints[:3])]).T
            faults += (np.abs(np.angle(second * first.conj())) / FOLDED - 1).clip(min=0)
    return int((faults <= faults.min() + 0.5).argmax())


def _order_shown(analysis: Analysis) -> Order:
    """A limb that the skeleton has in front may pass behind the trunk, as a near leg does under a coat."""
    anatomy, examples, depths = analysis.anatomy, analysis.examples, analysis.depths(analysis.bind)
    layered, witnesses = analysis.match.heights.keys() if analysis.match else set(), _witnesses(examples)
    near_limbs = [
        index
        for index in np.argsort(depths).tolist()
        if anatomy.parts[index].twin is not None
        and depths[index] > depths[TRUNK]
        and not {index, TRUNK} <= layered
    ]
    overlaps = np.zeros((len(near_limbs), 2))  # where the limb shows over the trunk, and the trunk over it
    for drawing in witnesses if near_limbs else ():
        owners, estimate = analysis.owners(drawing), analysis.estimate(drawing)
        box = Canvas.of(owners)
        over_trunk = np.where(estimate.whole(TRUNK, box), owners, NOBODY)
        for counts, limb in zip(overlaps, near_limbs, strict=True):
            shown = over_trunk[estimate.whole(limb, box)]
            counts += np.sum(shown == limb), np.sum(shown == TRUNK)
    order, parts, roles = analysis.order, anatomy.segments.part, analysis.estimate(analysis.bind).roles
    for (in_front, behind), limb in zip(overlaps, near_limbs, strict=True):
        if behind > in_front * (CONTRARY if roles[limb] in (Role.FAR_ARM, Role.NEAR_ARM) else 1 / CONTRARY):
            order = moved_beside(order, parts == limb, parts == TRUNK, False)
    return order
