"""Painting in what other parts cover: its shape, its colours and its outline."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.core.alpha import with_colours_continued
from charactergan.core.canvas import Canvas, Pixels, reframed
from charactergan.core.masks import distance_to, joined_to, near, spread
from charactergan.core.plane import Flags, as_pairs
from charactergan.puppet.fit.anatomy import Anatomy
from charactergan.puppet.fit.estimate import Estimate
from charactergan.puppet.fit.line_art import LineArt
from charactergan.puppet.fit.weights import skin_of

UNDERLAP = 1.5  # pixels, so that no crack opens along a soft edge
WAVER = 0.025  # in character sizes
DETAIL = 0.04  # likewise: what is smaller is not continued
TYPICAL = 20  # levels of 255 by which paint that is continued may differ from the median around it
HIDDEN_ENOUGH = 1.3  # a limb borrows from a twin that shows this many times as much


@dataclass(frozen=True, eq=False)
class Cutting:
    """A part's picture, as far as the drawings show it."""

    picture: ArtLayer
    hidden: Flags  # over its box: where no drawing says whether the part is there

    @property
    def shown(self) -> Flags:
        return (self.picture.pixels[..., 3] > 127) & ~self.hidden


@dataclass(frozen=True, eq=False)
class Completer:
    anatomy: Anatomy
    line_art: LineArt
    crisp: bool  # pixel art gets no new colours and no soft edges
    painted: dict[int, ArtLayer]  # the parts that the artist has painted whole, on layers of their own
    estimate: Estimate

    def all_completed(self, cuttings: list[Cutting]) -> list[ArtLayer]:
        """One for each part. Of two twins, the one that shows more goes first."""
        areas, done = [cutting.shown.sum() for cutting in cuttings], dict[int, ArtLayer]()
        for index in np.argsort(areas)[::-1].tolist():
            twin = self.anatomy.parts[index].twin
            borrows = twin in done and areas[twin] > HIDDEN_ENOUGH * areas[index]
            borrowed = self._borrowed(index, cuttings[index], done[twin]) if twin and borrows else None
            if own := self.painted.get(index):
                borrowed = reframed(own.pixels, own.box, cuttings[index].picture.box)
            done[index] = self._completed(index, cuttings[index], borrowed)
        return [done[index] for index in range(len(cuttings))]

    def _completed(self, index: int, cutting: Cutting, borrowed: Pixels | None) -> ArtLayer:
        pixels, hidden, shown = cutting.picture.pixels, cutting.hidden, cutting.shown
        guess = self._shape(index, cutting) if borrowed is None else borrowed[..., 3] > 127
        shape = shown | (hidden & (guess | near(shown, 0 if self.crisp else UNDERLAP)))
        if shown.any() and index not in self.painted:
            shape = joined_to(shown, shape)

        paint = (
            shown & ~self.line_art.lines(pixels * shown[..., None]) & ~near(~shown, self.line_art.width + 1)
        )
        if self.crisp or paint.sum() < shown.sum() / 10:
            paint = shown
        colours = spread(pixels[..., :3], paint)
        if not self.crisp:
            # The nearest colour alone would draw each speck of the edge out into a streak.
            side = 2 * round(DETAIL * self.anatomy.size) + 1
            typical = paint & (cv2.absdiff(cv2.medianBlur(colours, side), colours).max(2) < TYPICAL)
            colours = cv2.medianBlur(spread(colours, typical if typical.any() else paint), side)
        if borrowed is not None:
            colours = np.where(borrowed[..., 3:] > 0, borrowed[..., :3], colours)
        elif self.line_art.width:
            inked = (self.line_art.width + 1 - distance_to(~shape)).clip(0, 1)[..., None]
            inked = inked.round() if self.crisp else inked
            colours = colours + (self._ink(cutting) - colours) * inked
        alpha = shape * np.uint8(255)
        if not self.crisp:
            cv2.GaussianBlur(alpha, (0, 0), 0.6, alpha)
        result = np.where(hidden[..., None], np.dstack([colours.round(), alpha]).astype(np.uint8), pixels)
        return replace(cutting.picture, pixels=result)

    def _ink(self, cutting: Cutting) -> np.ndarray:
        """The colour of the part's own outline where that is nearest, as some art has one for each paint."""
        pixels, shown = cutting.picture.pixels, cutting.shown
        outline = shown & near(~shown & ~cutting.hidden, self.line_art.width) & self.line_art.lines(pixels)
        if self.crisp or not outline.any():
            return self.line_art.colour
        darkest = cv2.erode(spread(pixels[..., :3], shown), np.ones((3, 3)))
        # Shading beside a cut may pass for a line too.
        outline &= darkest.max(2) < np.median(darkest[outline].max(1)) + TYPICAL
        return cv2.medianBlur(spread(darkest, outline), 5).astype(float)

    def _shape(self, index: int, cutting: Cutting) -> Flags:
        """As the network has it. Its outlines waver, so a trunk's or a head's is pulled straight."""
        whole, slack = self.estimate.whole(index, cutting.picture.box), WAVER * self.anatomy.size
        if self.anatomy.parts[index].kind == "limb" or not cutting.shown.any():
            return whole
        core, hull = cutting.shown | cutting.hidden & ~near(~whole, slack), np.zeros(whole.shape, np.uint8)
        cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(core.view(np.uint8))), 1)
        return (hull > 0) & near(whole, slack)

    def _borrowed(self, index: int, cutting: Cutting, twin: ArtLayer) -> Pixels:
        """The twin's picture in this limb's place and shade: mirrored, if that is more like what shows."""
        pixels, known = cutting.picture.pixels, ~cutting.hidden
        options = [self._posed_like(index, cutting.picture.box, twin, mirrored) for mirrored in (False, True)]
        misses = [np.sum(((option[..., 3] > 127) != cutting.shown) & known) for option in options]
        borrowed = options[int(misses[1] < 0.6 * misses[0])]
        both = (borrowed[..., 3] > 127) & cutting.shown
        if both.any() and not self.crisp:
            shade = np.median((pixels[both, :3].max(1) + 8.0) / (borrowed[both, :3].max(1) + 8.0))
            borrowed[..., :3] = (borrowed[..., :3] * np.clip(shade, 0.6, 1.2)).clip(0, 255)
        return borrowed

    def _posed_like(self, index: int, box: Canvas, twin: ArtLayer, mirrored: bool) -> Pixels:
        anatomy, part = self.anatomy, self.anatomy.parts[index]
        assert part.twin is not None
        theirs = anatomy.bind[list(anatomy.parts[part.twin].keypoints)]
        points = anatomy.bind.copy()
        points[list(part.keypoints)] = -theirs.conj() if mirrored else theirs
        step = max(round(anatomy.size / 100), 1)
        rows, columns = np.indices((-(-box.height // step), -(-box.width // step))) + 0.5
        skin = skin_of(anatomy, index, complex(box.left, box.top) + (columns + 1j * rows).ravel() * step)
        turn, shift = skin.blended(anatomy.handles.motions(points, 1), 1)
        spots = (turn * skin.rest + shift).reshape(rows.shape)
        spots = (-spots.conj() if mirrored else spots) - complex(twin.box.left, twin.box.top) - (0.5 + 0.5j)
        sources = cv2.resize(as_pairs(spots).astype(np.float32), None, fx=step, fy=step)[
            : box.height, : box.width
        ]
        interpolation = cv2.INTER_NEAREST if self.crisp else cv2.INTER_LINEAR
        return np.asarray(
            cv2.remap(with_colours_continued(twin.pixels), sources, None, interpolation), np.uint8
        )
