"""Which parts each of the artist's layers belongs to, found from where it lies and how it moves.

Layers that share a part, such as an arm and its sleeve, end up in one group with all of their parts.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import cv2
import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.character.layered.layer_names import identities
from charactergan.core.canvas import reframed
from charactergan.core.plane import Complex, Floats
from charactergan.model.parts import Indices, Parts, Placement
from charactergan.training.fitting.examples import Examples, premultiplied

CELLS = 40  # across the character's size, at which layers are compared
PROBES, WITNESSES = 120, 12
# A layer can hold a part if this share of the bone is on it or under others, and that share on it.
COVERED, GLIMPSED = 0.6, 0.05
WORTH_A_PART = 0.04  # the share of a layer that a further part must explain
ASTRAY = 5  # how many times a piece counts that lies far from the bones that a layer has
RIDES = 0.55  # a layer with no bone in it, such as a hat, rides on a part that explains this much
REACH = 0.5  # in character sizes: a part explains less of what lies far from its bone
LOOSE = -1


@dataclass(frozen=True, eq=False)
class Match:
    parts: Indices  # [drawing, part]: the group that each is in
    layers: list[Indices]  # per drawing [layer]: likewise, or LOOSE, as is ink over the whole figure


def match_layers(examples: Examples, parts: Parts) -> Match | None:
    """None unless the layers tell some parts from others."""
    named = [identities(layer.name for layer in layers) for layers in examples.art_layers]
    counts = Counter(name for names in named for name in names)
    places = {
        name: [(d, names.index(name)) for d, names in enumerate(named) if name in names]
        for name, count in counts.items()
        if count > 1
    }
    if len(places) < 2:
        return None
    places = dict(sorted(places.items(), key=lambda item: fmean(n / len(named[d]) for d, n in item[1])))
    placement, bones = parts.place(examples.points), _bones(parts)
    views = [[_View(each, max(parts.size / CELLS, 1)) for each in row] for row in examples.art_layers]
    drawn = [_covers(row, along) for row, along in zip(views, placement.to_canvas(bones), strict=True)]
    covers, reaches = np.stack(
        [np.mean([drawn[d][:, n] for d, n in found], 0) for found in places.values()], 1
    )
    witnesses = (found[:: -(-len(found) // WITNESSES)] for found in places.values())
    explained = [
        _explained({d: views[d][n] for d, n in few}, placement, bones, parts.size) for few in witnesses
    ]
    areas = np.array([np.mean([views[d][n].area for d, n in found]) for found in places.values()])
    of_part, of_name = _grouped(covers, reaches > COVERED, explained, areas, parts)

    group_of, usual = dict(zip(places, of_name, strict=True)), (covers * (of_name[:, None] == of_part)).max(0)
    rows = [
        _as_drawn(of_part, np.array([group_of.get(name, LOOSE) for name in names], int), cover, usual)
        for names, (cover, _) in zip(named, drawn, strict=True)
    ]
    if all(len(set(row)) == 1 for row, _ in rows):
        return None
    return Match(np.array([row for row, _ in rows]), [row for _, row in rows])


def _bones(parts: Parts) -> Complex:
    """[part, point]: along each part's bones, in its frame. A tip has only its keypoint."""
    lines = []
    for part, members in enumerate(parts.members):
        hub, ends = parts.rest[part, parts.owner[part]], parts.rest[part, members]
        line = (hub + np.outer(ends[ends != hub] - hub, np.linspace(0.15, 0.85, 24))).ravel()
        lines.append(np.zeros(24) if parts.is_tip[part] or not len(line) else line[:: len(line) // 24])
    return np.array(lines)


class _View:
    """A layer, small."""

    def __init__(self, layer: ArtLayer, step: float) -> None:
        self._box, self._step = layer.box.grown(2 * int(step) + 2), step
        picture = premultiplied(reframed(layer.pixels, layer.box, self._box))
        self._picture = cv2.resize(picture, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
        self.area = float(self._picture[..., 3].sum())

    def at(self, points: Complex) -> np.ndarray:
        cells = (points - complex(self._box.left, self._box.top)) / self._step - (0.5 + 0.5j)
        x, y = cells.real.astype(np.float32), cells.imag.astype(np.float32)
        return cv2.remap(self._picture, x, y, cv2.INTER_LINEAR)

    def probes(self) -> Complex:
        """Spread evenly over its paint."""
        paint = np.cumsum(self._picture[..., 3].ravel() + 1e-9)
        chosen = np.searchsorted(paint, (np.arange(PROBES) + 0.5) / PROBES * paint[-1])
        rows, columns = np.divmod(chosen, self._picture.shape[1])
        return complex(self._box.left, self._box.top) + (columns + 1j * rows + (0.5 + 0.5j)) * self._step


def _covers(views: Sequence[_View], bones: Complex) -> Floats:
    """[2, layer, part]: the share of the bone that is on the layer, and that is on it or under others."""
    alphas = np.array([view.at(bones)[..., 3] for view in views]).reshape(-1, *bones.shape)
    return np.stack([alphas, np.maximum.accumulate(alphas[::-1])[::-1]]).mean(3)


def _explained(views: dict[int, _View], placement: Placement, bones: Complex, size: float) -> Floats:
    """[2, part, probe]: how well a spot of the layer is found again on that part in other drawings, 0 to 1,
    and how far it is from the part's bones."""
    probes = np.zeros((len(placement.origin), 1, PROBES), complex)
    for drawing, view in views.items():
        probes[drawing] = view.probes()
    local, scores = placement.to_part(probes), []
    for drawing, view in views.items():
        elsewhere, own = placement.to_canvas(local[drawing]), view.at(probes[drawing])
        unlike = np.array(
            [np.abs(other.at(elsewhere[d]) - own) for d, other in views.items() if d != drawing]
        )
        again = np.exp(-(3 * unlike[..., 3] + unlike[..., :3].sum(-1))).mean(0)
        away = np.abs(local[drawing][..., None] - bones[:, None]).min(-1) / size
        scores.append([again / np.hypot(1, away / REACH), away])
    return np.concatenate(scores, 2)


def _grouped(
    covers: Floats, candidates: np.ndarray, explained: Sequence[Floats], areas: Floats, parts: Parts
) -> tuple[Indices, Indices]:
    """The group of each part and of each layer. `covers` and `candidates` are [layer, part]."""
    claims = [_claimed(*each) for each in zip(explained, candidates & (covers > GLIMPSED), strict=True)]
    shares = np.array([scores.mean(1) for scores, _ in explained])
    _restack(claims, areas, shares * (covers > GLIMPSED))
    holders = np.array([bool(claim) for claim in claims])
    for part in np.argsort(parts.is_tip, kind="stable"):
        if not any(part in claim for claim in claims):
            # A thigh that never shows goes with its shin, and not with the coat over it.
            kin = [parts.members[claim, parts.owner[part]].any() for claim in claims]
            fits = np.where(candidates[:, part], shares[:, part] * covers[:, part] + kin, covers[:, part] - 1)
            fits -= 3 * ~holders
            claims[fits.argmax()].append(part)
    of_part = np.arange(len(parts))
    for claim in filter(None, claims):
        of_part[np.isin(of_part, of_part[claim])] = of_part[claim[0]]
    riders = np.where(shares.max(1) > RIDES, of_part[shares.argmax(1)], LOOSE)
    return of_part, np.array([of_part[c[0]] if c else rider for c, rider in zip(claims, riders, strict=True)])


def _restack(claims: list[list[int]], areas: Floats, shares: Floats) -> None:
    """A shoulder plate moves with the trunk about as well as with the arm. It goes with what it lies on."""
    for back, between, front in combinations(range(len(claims)), 3):
        if len(claims[front]) == 1 and claims[between] and (part := claims[front][0]) in claims[back]:
            rival = max(claims[between], key=shares[front].__getitem__)
            if 3 * areas[front] < areas[back] and shares[front, rival] > 0.75 * shares[front, part]:
                claims[front] = [rival]


def _claimed(explained: Floats, possible: np.ndarray) -> list[int]:
    """The fewest parts that explain a layer."""
    scores, away = explained
    claim: list[int] = []
    while True:
        gains = (scores - scores[claim].max(0, initial=0)).clip(min=0)
        worth = gains.mean(1) * possible
        if claim and worth.max() <= WORTH_A_PART:
            # However small, a piece on quite another bone counts: the hands, on one layer with the face.
            worth = ASTRAY * ((gains > 0.5) & (away[claim].min(0) > REACH / 2)).mean(1) * possible
        if worth.max() <= WORTH_A_PART:
            return claim
        claim.append(int(worth.argmax()))


def _as_drawn(of_part: Indices, of_layer: Indices, cover: Floats, usual: Floats) -> tuple[Indices, Indices]:
    """A part that is not on its layers in this drawing was merged into others, so their groups are joined."""
    if not len(of_layer):
        return np.zeros_like(of_part), of_layer
    joined, of_layer = np.arange(len(of_part)), of_layer.copy()
    for group in np.setdiff1d(of_part, of_layer):  # its layer may be here under another name
        fits = cover[:, of_part == group].mean(1) * (of_layer == LOOSE)
        if fits.max() > COVERED:
            of_layer[fits.argmax()] = group
    for part, group in enumerate(of_part):
        own = cover[of_layer == group, part]
        if not len(own) or own.sum() < usual[part] / 2 > COVERED / 2:
            hosts = of_layer[(cover[:, part] > COVERED / 2) & (of_layer != LOOSE)]
            joined[np.isin(joined, joined[[group, *hosts]])] = joined[group]
    return joined[of_part], np.where(of_layer == LOOSE, LOOSE, joined[of_layer])
