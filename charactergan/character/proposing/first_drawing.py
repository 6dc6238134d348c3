"""Template, facing and keypoints of a character of which no drawing is labelled."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from charactergan.character.proposing.backbone import Patches, patches_of
from charactergan.character.proposing.detector import Detector, Votes, likeliest
from charactergan.character.proposing.landmarks import LANDMARKS, PAIRS, SIDES
from charactergan.character.proposing.naming import SOFT, nearer_side, place_keypoints
from charactergan.character.templates import TEMPLATES
from charactergan.core.canvas import Pixels
from charactergan.core.plane import Complex, as_complex, as_pairs
from charactergan.core.pose import Points
from charactergan.core.skeleton import Skeleton

WEIGHTS = Path(__file__).with_name("detector.safetensors")
ZOOMS = (1, 0.9, 1.1, 0.95, 1.05)  # each cuts the figure into other patches
AGREEING = 0.15  # in sizes
LAYERS_SAY = 2.0  # the log of the odds that a figure faces the way that its skeleton's near side implies


@dataclass(frozen=True, eq=False)
class FirstProposal:
    template: str
    faces_left: bool
    skeleton: Skeleton
    points: Points  # all NaN if the skeleton's names are not understood


def propose_first(pixels: Pixels, skeleton: Skeleton | None = None) -> FirstProposal:
    """For a cut-out drawing that is not blank. Without a skeleton, it gets the template's."""
    near = nearer_side(skeleton) if skeleton else ""
    ways = [pixels, np.ascontiguousarray(pixels[:, ::-1])]
    passes = [[_detect(way, zoom) for zoom in ZOOMS[:2]] for way in ways]
    odds = [np.mean([votes.faces_left.item() for _, votes in each]) for each in passes]
    prior = LAYERS_SAY * {"left": 1, "right": -1, "": 0}[near]
    faces_left = bool((odds[0] - odds[1]) / 2 + prior > 0)
    template = list(TEMPLATES)[int(torch.cat([v.template for _, v in passes[faces_left]]).sum(0).argmax())]
    faces_left &= template != "biped_front"
    seen = ways[faces_left]
    found = [*passes[faces_left], *(_detect(seen, zoom) for zoom in ZOOMS[2:])]

    if skeleton is None:
        skeleton = TEMPLATES[template].facing_left() if faces_left else TEMPLATES[template].skeleton
    near = "right" if template == "biped_front" else near or ("left" if faces_left else "right")
    centre, size = found[0][0].centre, found[0][0].size
    figure = (np.argwhere(seen[..., 3] > seen[..., 3].max() // 2) @ (1j, 1) + 0.5 + 0.5j - centre) / size
    landmarks = _consensus(as_complex(np.array([likeliest(votes)[0].numpy() for _, votes in found])))
    spots = place_keypoints(skeleton, _completed(landmarks, template, figure), near)
    points = as_pairs(np.array([_on_figure(spot, figure, size) for spot in spots]) * size + centre)
    points = points * (-1, 1) + (pixels.shape[1], 0) if faces_left else points
    return FirstProposal(template, faces_left, skeleton, points.round(1).astype(float))


@cache
def _detector() -> Detector:
    detector = Detector()
    detector.load_state_dict(load_file(WEIGHTS))
    return detector


@torch.no_grad()
def _detect(pixels: Pixels, zoom: float) -> tuple[Patches, Votes]:
    patches = patches_of(pixels, zoom)
    return patches, _detector()(patches.features[None], patches.places[None])


def _consensus(found: Complex) -> Complex:
    """Of [pass, landmark]: the mean of those near the medoid. A pair of limbs has one medoid."""
    apart = np.abs(found[:, None] - found).sum(1)
    for right, left in PAIRS:
        apart[:, right + left] = apart[:, right + left].sum(1, keepdims=True)
    medoid = np.take_along_axis(found, apart.argmin(0)[None], 0)
    return np.average(found, 0, np.abs(found - medoid) < AGREEING)


def _completed(found: Complex, template: str, figure: Complex) -> dict[str, complex]:
    """With the landmarks that the detector did not learn for that kind of body, from its others."""
    landmarks = dict(zip(LANDMARKS, found, strict=True))
    middle = figure[np.abs(figure.real) < np.abs(figure.real).min() + 0.05]
    for name, way in {"Top": -1j, "Bottom": 1j, "Front": 1, "Back": -1}.items():
        among = middle if way.imag else figure
        reach = (among / way).real
        landmarks[name] = 0.9 * among[reach > reach.max() - 0.02].mean()
    if template == "soft_body":
        # Any bump moves an outermost pixel along the outline, so the template's pose has half the say.
        soft, pairs = TEMPLATES[template], as_pairs(figure)
        usual = as_complex(pairs.min(0) + soft.points * np.ptp(pairs, axis=0))
        for name in SOFT:
            landmarks[name] = (landmarks[name] + usual[soft.skeleton.index_of(name)]) / 2
        landmarks |= {"Torso": 0j, "Head": (landmarks["Top"] + landmarks["Front"]) / 4}
    if template in ("quadruped", "bird"):
        return landmarks | {f"{side}-Toe": landmarks[f"{side}-Foot"] + 0.04 for side in SIDES}
    return landmarks | {"Muzzle": landmarks["Head"] + 0.15 * (template != "biped_front") + 0.05j}


def _on_figure(spot: complex, figure: Complex, size: float) -> complex:
    away = np.abs(figure - spot)
    return complex(figure[away.argmin()]) if away.min() * size > 1 else spot
