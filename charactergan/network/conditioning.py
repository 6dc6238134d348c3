"""Keypoints as the networks see them: coloured Gaussian blobs joined by the skeleton, one map per layer."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor

from charactergan.core.canvas import Canvas
from charactergan.core.plane import Floats
from charactergan.core.pose import Pose, nearest_layers, state_numbers
from charactergan.core.skeleton import Skeleton, bone_dots

SIGMA = 0.04  # of the character's size, which is about the paper's 0.015 of the canvas


class KeypointMaps:
    """Bones are rows of small blobs, so that a whole map is one product of row and column profiles."""

    def __init__(self, skeleton: Skeleton, layers: Sequence[int], size: float) -> None:
        self.skeleton, self.layers = skeleton, layers
        count = len(skeleton.keypoints)
        self._first_colour = np.array([0, *accumulate(map(len, skeleton.states))])
        # Evenly spread and the same on every machine, which a random generator does not promise.
        self._colours = 0.2 + 0.8 * (
            np.outer(np.arange(self._first_colour[-1]), (0.8192, 0.6710, 0.5497)) % 1
        )
        self.dots = bone_dots(skeleton)
        self._is_keypoint = np.arange(len(self.dots)) < count
        self._sigmas = SIGMA * size * np.where(self._is_keypoint, 1, 0.6)

    def blobs(self, pose: Pose, box: Canvas, step: int) -> Floats:
        """[row, dot]: x, y and width in samples, then the three colours in each layer."""
        states = state_numbers(self.skeleton, pose)
        colours = np.where(
            self._is_keypoint[:, None], self.dots @ self._colours[self._first_colour[:-1] + states], 0.2
        )
        layers = np.eye(len(self.layers))[nearest_layers(self.layers, np.array(pose.layers))]
        shown = self.dots @ pose.hidden == 0
        paints = (self.dots @ layers).T[:, None] * colours.T * shown
        places = (self.dots @ np.nan_to_num(pose.points) - (box.left, box.top)) / step - 0.5
        sigmas = np.hypot(self._sigmas / step, 0.3)
        return np.vstack([places.T, sigmas, *paints])


def blob_maps(blobs: Tensor, height: int, width: int) -> Tensor:
    """[..., layer, 3, height, width] of `blobs` [..., row, dot]. Overlapping blobs add up."""
    x, y, sigmas = blobs[..., :3, None, :].unbind(-3)
    across, down = (
        ((torch.arange(length, device=blobs.device)[:, None] - centres) / sigmas)
        .square_()
        .clamp_(max=40)
        .mul_(-0.5)
        .exp_()
        for length, centres in ((width, x), (height, y))
    )
    painted = blobs[..., 3:, None, :] * down[..., None, :, :]
    return (painted.flatten(-3, -2) @ across.mT).unflatten(-2, (-1, 3, height))
