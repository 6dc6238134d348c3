"""What the cutting network makes of a drawing. `pretraining/cutting` trains it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.special import softmax

from charactergan.core.alpha import premultiplied
from charactergan.core.canvas import Canvas
from charactergan.core.plane import Flags, Floats, Indices, scaled
from charactergan.puppet.fit.examples import Examples
from charactergan.puppet.fit.parts import Part
from charactergan.puppet.fit.roles import SAMPLES, Role, network_input, roles_of

WEIGHTS = Path(__file__).with_name("cutting.onnx")
STRIDE = 16  # of the network's coarsest level
MOST_SAMPLES = 640  # along a side, which only a figure with far-flung pieces reaches
SMOOTHING = 1.5  # samples, for the outlines of what is hidden


@dataclass(frozen=True, eq=False)
class Estimate:
    roles: Indices  # [part]
    logits: Floats  # [2, role, row, column]: that it shows there, and that it is there, shown or hidden
    pitch: complex  # the width and height of a sample, in the drawing's pixels

    def showing(self, part: int, box: Canvas, step: int = 1) -> Floats:
        """The chance that it shows. `box` counts squares of `step` pixels."""
        return self._over(self._chances[self._roles_of(part)].sum(0), box, step)

    def behind(self, box: Canvas) -> Flags:
        """Where something shows that hangs behind the body and has no keypoint."""
        return self._over(self._chances[Role.BEHIND], box, 1) > 0.5

    def whole(self, part: int, box: Canvas) -> Flags:
        presence = gaussian_filter(self.logits[1, self._roles_of(part)].max(0), SMOOTHING)
        return self._over(presence, box, 1) > 0

    @cached_property
    def _chances(self) -> Floats:
        is_used = np.isin(list(Role), [*self.roles, Role.BEHIND])
        return np.asarray(softmax(np.where(is_used[:, None, None], self.logits[0], -np.inf), 0))

    def _roles_of(self, part: int) -> list[int]:
        role = self.roles[part]
        return [role, Role.BEHIND] if role == Role.TRUNK and Role.BEHIND not in self.roles else [role]

    def _over(self, samples: Floats, box: Canvas, step: int) -> Floats:
        x, y = step / self.pitch.real, step / self.pitch.imag
        placing = np.array([[x, 0, (box.left + 0.5) * x - 0.5], [0, y, (box.top + 0.5) * y - 0.5]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(samples, placing, (box.width, box.height), flags=flags), np.float32)


@dataclass(frozen=True, eq=False)
class Estimator:
    """Runs the network once for each drawing. Riders have no bones, so more of them change nothing."""

    examples: Examples
    _logits: dict[int, Floats] = field(default_factory=dict)

    def estimate(self, parts: list[Part], drawing: int) -> Estimate:
        examples = self.examples
        pixels, points, layers = (
            examples.pictures[drawing],
            examples.points[drawing],
            examples.poses[drawing].layers,
        )
        scale = min(SAMPLES / examples.size, MOST_SAMPLES / max(pixels.shape))
        height, width = (max(round(side * scale), 1) for side in pixels.shape[:2])
        roles = roles_of(
            parts, points, np.array([layers[p.keypoints[-1]] if p.keypoints else 0 for p in parts])
        )
        if drawing not in self._logits:
            small = cv2.resize(premultiplied(pixels), (width, height), interpolation=cv2.INTER_AREA)
            small = np.pad(small, ((0, -height % STRIDE), (0, -width % STRIDE), (0, 0)))
            spots = scaled(points, (width / pixels.shape[1], height / len(pixels)))
            self._logits[drawing] = _logits(network_input(np.asarray(small, np.float32), parts, roles, spots))
        return Estimate(roles, self._logits[drawing], complex(pixels.shape[1] / width, len(pixels) / height))


def _logits(inputs: np.ndarray) -> Floats:
    """The mean of the drawing's and its mirror image's."""
    # A network cannot be shared between threads, and takes a few milliseconds to read.
    network = cv2.dnn.readNetFromONNX(np.fromfile(WEIGHTS, np.uint8))
    network.setInput(np.stack([inputs, inputs[..., ::-1]]))
    plain, mirrored = network.forward()
    return np.stack(np.split((plain + mirrored[..., ::-1]) / 2, 2))
