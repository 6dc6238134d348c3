"""The paper's patch refinement: PatchMatch against all the drawings, then a vote of the patches found.

The search starts where the skeleton says that each patch came from, and its random steps are the same for
every frame and every patch. So it needs few rounds, and what does not move does not flicker.
"""

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from charactergan.core.canvas import Canvas, Pixels, reframed
from charactergan.core.device import best_device, cores_for_torch
from charactergan.core.plane import Complex, Floats, as_pairs
from charactergan.model.model import Model
from charactergan.rendering.pieces import drawings_of

STRIDE = 2
SIDE = 3 * STRIDE
STARTS = 4  # the nearest drawings that each patch starts from
ROUNDS = 3
# A patch this far from its best match (RMS, of 255) counts half as much as the frame's own pixels.
TRUST = 12
_AROUND = (0, 1), (1, 0), (0, -1), (-1, 0)


class Refiner:
    def __init__(self, model: Model) -> None:
        self._model, self._device = model, best_device()
        drawings = _packed(
            np.stack([cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA) for picture in drawings_of(model)]),
            self._device,
        )
        self._drawings = F.pad(drawings, (0, SIDE, 0, SIDE))
        self._steps = (
            np.random.default_rng(0).uniform(-1, 1, (ROUNDS, 6, 2))
            * np.geomspace(model.size / 8, 1.5, 6)[:, None]
        )

    @cores_for_torch()
    @torch.inference_mode()
    def refined(self, pixels: Pixels, box: Canvas, points: Complex, distances: Floats) -> Pixels:
        window = box.grown(SIDE).snapped(STRIDE)
        frame = _packed(cv2.cvtColor(reframed(pixels, box, window), cv2.COLOR_RGBA2mRGBA), self._device)
        patches = frame.unfold(0, SIDE, STRIDE).unfold(1, SIDE, STRIDE)
        inked = patches.any(3).any(2)
        rows, columns = inked.nonzero(as_tuple=True)
        if len(rows) == 0:
            return pixels
        wanted = _channels(patches[rows, columns])
        centres = (columns * STRIDE + window.left).cpu().numpy() + 1j * (
            rows * STRIDE + window.top
        ).cpu().numpy()
        starts = self._starts(centres + SIDE / 2 * (1 + 1j), points, distances)
        places, errors = self._search(wanted, _neighbours(inked, rows, columns), starts)

        # Good matches outvote the frame; where no drawing has the like, the frame stays.
        weights = (TRUST**2 / (errors / wanted.shape[1] + 1)) ** 2
        own = _channels(frame).view(*frame.shape, 4)
        votes = (
            F.pad(self._patches(places).view(-1, SIDE, SIDE, 4), (0, 1), value=1)
            * weights[:, None, None, None]
        )
        total = F.pad(own, (0, 1), value=1) * 2
        for y in range(0, SIDE, STRIDE):
            for x in range(0, SIDE, STRIDE):
                cells = (
                    total[y:, x:].unfold(0, STRIDE, STRIDE).unfold(1, STRIDE, STRIDE).permute(0, 1, 3, 4, 2)
                )
                cells[rows, columns] += votes[:, y : y + STRIDE, x : x + STRIDE]
        voted = (total[..., :4] / total[..., 4:]).round().byte().cpu().numpy()
        return reframed(np.asarray(cv2.cvtColor(voted, cv2.COLOR_mRGBA2RGBA), np.uint8), window, box)

    def _starts(self, centres: Complex, points: Complex, distances: Floats) -> Tensor:
        """[start, patch]: where the nearest segment has the patch in the drawings most like the pose."""
        segments = self._model.segments
        local = segments.place(points).to_segment(centres)
        ends = np.take_along_axis(segments.rest, np.abs(segments.rest).argmax(1, keepdims=True), 1)
        along = (local * ends.conj()).real / (np.abs(ends) ** 2 + 1e-9)
        nearest = np.abs(local - along.clip(-1, 1) * ends).argmin(0)
        drawings = distances.argsort(1, kind="stable")[nearest, :STARTS].T
        drawn, local = segments.place(self._model.drawn), local[nearest, np.arange(len(nearest))]
        seen = local * drawn.turn[drawings, nearest] + drawn.origin[drawings, nearest]
        _, height, width = self._drawings.shape
        x, y = np.moveaxis(
            (as_pairs(seen) - SIDE / 2).round().clip(0, (width - SIDE, height - SIDE)).astype(int), -1, 0
        )
        return torch.from_numpy((drawings * height + y) * width + x).to(self._device)

    def _search(self, wanted: Tensor, neighbours: Tensor, starts: Tensor) -> tuple[Tensor, Tensor]:
        """Each patch's best place, counted through all the drawings' pixels, and its squared error."""
        width = self._drawings.shape[2]
        last = self._drawings.numel() - SIDE * width
        best, least = starts[0], torch.full((len(wanted),), torch.inf, device=wanted.device)

        def consider(places: Tensor) -> None:
            nonlocal best, least
            places = places.clamp(0, last)
            errors = self._patches(places).sub_(wanted).square_().sum(1)
            best, least = torch.where(errors < least, places, best), torch.minimum(errors, least)

        for start in starts:
            for step in (0, 1, -1, width, -width):
                consider(start + step)
        for steps in self._steps.round().astype(int).tolist():
            for (down, across), others in zip(_AROUND, neighbours, strict=True):
                consider(best[others] + STRIDE * (down * width + across))
            for across, down in (*steps, *_AROUND):
                consider(best + down * width + across)
        return best, least

    def _patches(self, places: Tensor) -> Tensor:
        width = self._drawings.shape[2]
        every = self._drawings.as_strided(
            (self._drawings.numel() - SIDE * width + 1, SIDE, SIDE), (1, width, 1)
        )
        return _channels(every[places])


def _neighbours(inked: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """[side, patch]: the number of the patch before each, or its own where there is none."""
    own = torch.arange(len(rows), device=rows.device)
    numbers = torch.full_like(inked, -1, dtype=torch.long).index_put_((rows, columns), own)
    others = torch.stack([numbers.roll(step, (0, 1))[rows, columns] for step in _AROUND])
    return torch.where(others < 0, own, others)


def _packed(pixels: np.ndarray, device: torch.device) -> Tensor:
    """A pixel's four bytes as one number, which is four times less to gather."""
    return torch.from_numpy(pixels.view(np.int32)[..., 0]).to(device)


def _channels(packed: Tensor) -> Tensor:
    return packed.flatten(1).view(torch.uint8).float()
