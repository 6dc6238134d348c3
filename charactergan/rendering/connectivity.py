"""The paper's mask-connectivity correction, as a function of the pose alone.

A timeline has no "keypoint moved last". So the blame goes to those that are farthest from the nearest
drawn pose: they stay where the animator put them, and their neighbours follow until the mask is whole.
"""

from collections.abc import Callable
from itertools import combinations

import cv2
import numpy as np

from charactergan.character.canvas import Canvas, Pixels
from charactergan.model.parts import Complex, Floats, Parts, as_pairs, unit
from charactergan.rendering.pieces import SPECK, labelled_pieces

SLACK = 1.1  # keypoints of one part may be this much farther apart than in any drawing before they pull
SWEEPS = 200
BISECTIONS = 7
# The least move leaves a joint hanging by a thread. A multiple of it is firm, and still starts from nothing.
FIRMNESS = 1.8
# A loose piece under this share of the character's area, with no keypoint on it, is a blot.
BLOT = 0.02


class Connectivity:
    def __init__(self, parts: Parts, drawn: Complex, pieces: int) -> None:
        self.parts, self.drawn, self.pieces = parts, drawn, pieces
        pairs = sorted(
            {pair for members in parts.members for pair in combinations(np.flatnonzero(members), 2)}
        )
        each = np.eye(drawn.shape[1])
        self._tethers = np.array([each[b] - each[a] for a, b in pairs])  # [tether, keypoint]
        self._lengths = np.abs(drawn @ self._tethers.T).max(0) * SLACK

    def is_strained(self, points: Complex) -> bool:
        """Whether any keypoint pulls on another."""
        return bool((np.abs(self._tethers @ points) > self._reach(points)).any())

    def _reach(self, points: Complex) -> Floats:
        return self._lengths * np.abs(self.parts.place(points).turn[0])

    def judge(self, pixels: Pixels, box: Canvas, points: Complex, erase: bool) -> tuple[Pixels, bool]:
        """The picture, with `erase` less the blots that no keypoint accounts for, and whether it is whole."""
        count, labels = labelled_pieces(pixels)
        if count <= self.pieces or not erase:
            return pixels, count <= self.pieces
        areas = np.bincount(labels.ravel())
        loose = np.argsort(-areas[1:], kind="stable")[self.pieces :] + 1
        x, y = (as_pairs(points) - (box.left, box.top)).clip(0, (box.width - 1, box.height - 1)).astype(int).T
        limits = np.where(np.isin(loose, labels[y, x]), SPECK, BLOT) * self.parts.size**2
        blots = loose[areas[loose] < limits]
        is_blot = np.isin(labels, blots)
        with_fringe = cv2.dilate(is_blot.astype(np.uint8), np.ones((5, 5))) & (is_blot | (labels == 0))
        return np.where(with_fringe[..., None], np.uint8(0), pixels), len(blots) == len(loose)

    def mended(
        self, points: Complex, share: float, is_whole: Callable[[Complex], bool], reshape: bool
    ) -> Complex | None:
        """The torn `points`, moved until `is_whole`; None if that never happens.

        With `reshape`, a pose that is still torn when nothing pulls goes on toward the nearest drawing.
        """
        nearest = self._nearest_drawn(points)
        moves = np.abs(points - nearest)
        path = self._relaxation(points, moves, share)
        if not is_whole(path[-1]):
            if not reshape:
                return None
            path = np.vstack([path, nearest + (points - nearest)[moves.argmax()]])
            if not is_whole(path[-1]):
                return None
        travelled = np.concatenate([[0], np.abs(np.diff(path, axis=0)).sum(1).cumsum()])

        def at(share_of_path: float) -> Complex:
            return np.array([np.interp(share_of_path * travelled[-1], travelled, track) for track in path.T])

        torn, whole = 0.0, 1.0
        for _ in range(BISECTIONS):
            middle = (torn + whole) / 2
            torn, whole = (torn, middle) if is_whole(at(middle)) else (middle, whole)
        firm = at(min(whole * FIRMNESS, 1))
        return firm if is_whole(firm) else at(whole)

    def _nearest_drawn(self, points: Complex) -> Complex:
        """The drawn poses, turned and moved onto `points` whatever a few runaways do, blended by nearness."""
        weights = np.ones(self.drawn.shape)
        for _ in range(8):
            weights /= weights.sum(1, keepdims=True)
            centre = weights @ points
            theirs = self.drawn - (weights * self.drawn).sum(1, keepdims=True)
            turn = unit((weights * (points - centre[:, None]) * theirs.conj()).sum(1))
            aligned = centre[:, None] + turn[:, None] * theirs
            weights = 1 / (np.abs(aligned - points) + 0.02 * self.parts.size) ** 2
        return np.average(aligned, axis=0, weights=weights.sum(1) ** 4)

    def _relaxation(self, points: Complex, moves: Floats, share: float) -> Complex:
        """[step, keypoint]: at each step, overlong bones take up `share` of their excess."""
        reach = self._reach(points)
        ends = np.abs(self._tethers)
        # The less a keypoint has run away, the more it yields.
        yielding = ends / (moves + 0.02 * self.parts.size) ** 4
        pulls = (self._tethers * yielding / yielding.sum(1, keepdims=True)).T
        path = [points]
        for _ in range(SWEEPS):
            spans = self._tethers @ path[-1]
            excess = (np.abs(spans) - reach).clip(min=0)
            if excess.max() < 0.01:
                break
            crowding = (np.abs(pulls) @ np.tanh(excess)).clip(min=1)
            path.append(path[-1] - share * (pulls @ (excess * unit(spans))) / crowding)
        return np.array(path)
