"""Each texture of format 2 becomes a mesh on one bone, bent in every drawn pose as the texture was."""

from typing import Any

import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.masks import near
from charactergan.core.plane import Complex, Floats, Indices, unit
from charactergan.core.pose import state_numbers
from charactergan.model.info import ModelInfo
from charactergan.model.migrations.format_2 import Placements
from charactergan.model.schema import Arrays
from charactergan.puppet.grid import grid_over
from charactergan.puppet.segments import Segments
from charactergan.puppet.skinning import Handles, Skin

CELL = 0.035  # in character sizes
SEAM = 0.1  # likewise: how far from a seam a mesh still follows its neighbour


def converted(info: ModelInfo, old: Arrays, attached: Arrays) -> tuple[Arrays, Arrays]:
    placements, owner = Placements(old), old["parts.owner"]
    # A bone and the tip beyond it were repainted together.
    parts = np.unique(owner, return_inverse=True)[1]
    segments = Segments(
        float(old["parts.size"]), old["parts.members"], old["parts.rest"], owner, parts, False
    )
    new = {name: old[name] for name in ("drawn", "turned", "palette")}
    new |= {
        f"segments.{name}": getattr(segments, name)
        for name in ("size", "members", "rest", "owner", "part", "soft")
    }
    if not info.generator:
        new |= {f"puppet.{name}": array for name, array in _puppet(info, old, segments, placements).items()}
    moved: dict[str, Any] = {}
    for number in (name.removesuffix(".part") for name in attached if name.endswith(".part")):
        segment = int(attached[f"{number}.part"])
        anchors = placements.placed(segment, attached[f"{number}.anchors"])[0]
        moved |= {f"{number}.segment": segment, f"{number}.anchors": anchors}
    return new, {**attached, **moved}


def _puppet(info: ModelInfo, old: Arrays, segments: Segments, placements: Placements) -> dict[str, Any]:
    drawn, texel = old["drawn"], float(old["guide.atlas.texel"])
    slots, corners, tile_parts = (
        old["guide.atlas.slots"],
        old["guide.atlas.corner"],
        old["guide.looks.tile_part"],
    )
    atlas = (np.moveaxis(old["guide.textures"], 0, 2) * 255).round().astype(np.uint8)
    like, exact = (np.moveaxis(old[f"guide.details.{kind}"], 1, 3) for kind in ("like", "exact"))
    painted = (atlas[..., 3] > 3) | (like[..., 3] > 1).any(0) | (exact[..., 3] > 1).any(0)

    grids, spots = [], []
    for segment in range(len(segments)):
        mask = np.any([painted[y : y + h, x : x + w] for x, y, w, h in slots[tile_parts == segment]], 0)
        mask[len(mask) // 2, mask.shape[1] // 2] = True
        grids.append(grid_over(near(mask, 1.5), Canvas.of(mask), max(round(CELL * segments.size / texel), 2)))
        # Past its tile lies another.
        inside = grids[-1].rest
        spots.append(inside.real.clip(0.5, mask.shape[1] - 0.5) + 1j * inside.imag.clip(0.5, len(mask) - 0.5))
    local = [complex(*corners[segment]) + texel * own for segment, own in enumerate(spots)]
    rest = [placements.placed(segment, own)[0] for segment, own in enumerate(local)]
    handles = _handles(old, segments)
    weights = [_seamed(old, handles, placements, segment, own) for segment, own in enumerate(rest)]

    tips = np.flatnonzero(old["parts.is_tip"])
    ends, starts = segments.owner[tips], np.cumsum([0, *map(len, rest)])
    shares = np.repeat(np.arange(len(segments)), np.diff(starts))[:, None] == tips
    skin = Skin(np.concatenate(rest), np.vstack(weights), shares.astype(float))
    offsets = np.hstack([placements.drawn(segment, own) for segment, own in enumerate(local)])
    for drawing, points in enumerate(drawn):
        turn, shift = skin.blended(handles.motions(points, segments.zoom(points)), segments.zoom(points))
        offsets[drawing] = (offsets[drawing] - shift) / turn - skin.rest

    triangles = [grids[segment].triangles for segment in tile_parts]
    return {
        "regression.drawn": drawn,
        **{f"regression.{name}": old[f"guide.likeness.{name}"] for name in ("hops", "kernels", "shares")},
        **{
            f"handles.{name}": getattr(handles, name)
            for name in ("bind", "anchors", "aims", "parents", "segments")
        },
        "ends.keypoints": ends,
        "ends.pivots": drawn[0, ends],
        "ends.axes": unit(drawn[0, ends] - drawn[0, [info.skeleton.neighbours(end)[0] for end in ends]]),
        "skin.rest": skin.rest,
        "skin.weights": skin.weights,
        "skin.end_shares": skin.end_shares,
        "offsets": offsets,
        "end_turns": np.zeros((len(drawn), len(ends))),
        "looks.triangles": np.vstack([own + starts[s] for own, s in zip(triangles, tile_parts, strict=True)]),
        "looks.texels": np.vstack(
            [
                spots[s][own] + complex(x, y)
                for own, s, (x, y, _, _) in zip(triangles, tile_parts, slots, strict=True)
            ]
        ),
        "looks.starts": np.cumsum([0, *map(len, triangles)]),
        "looks.tiles": np.arange(len(slots)),
        "looks.drawn": old["guide.looks.drawn_tiles"],
        "looks.switches": old["guide.looks.switch"],
        "looks.states": np.array([state_numbers(info.skeleton, pose) for pose in info.poses.values()]),
        "order.layers": np.array(info.skeleton.layers)[segments.owner],
        "order.ranks": old["guide.looks.order"],
        "atlas": atlas,
        "tiles": slots,
        "residuals.like": like,
        "residuals.exact": exact,
        "filter": "linear",
        "opacity": 1.0,
        "part_names": (),
    }


def _handles(old: Arrays, segments: Segments) -> Handles:
    """One at each keypoint of a bone or a trunk, and one at a tip."""
    bind, is_tip = old["drawn"][0], old["parts.is_tip"][:, None]
    own, anchors = np.nonzero(
        np.where(is_tip, np.eye(len(bind), dtype=bool)[segments.owner], segments.members)
    )
    aims = segments.rest.conj() / unit(segments.rest.conj() @ bind)[:, None]
    # Neighbours must agree on which way round they have turned, so each follows one that it meets.
    meeting = (segments.members[own].astype(int) @ segments.members[own].T) > 0
    order, parents = [0], [0]
    for place, handle in enumerate(order):
        met = [other for other in np.flatnonzero(meeting[handle]).tolist() if other not in order]
        order += met
        parents += [place] * len(met)
    return Handles(bind, anchors[order], aims[own[order]], np.array(parents), own[order])


def _weights(handles: Handles, segment: int, spots: Complex) -> Floats:
    """It stretches along its long axis, between its outermost keypoints."""
    own: Indices = np.flatnonzero(handles.segments == segment)
    anchors = handles.bind[handles.anchors[own]]
    axis = np.sqrt(unit(((anchors - anchors.mean()) ** 2).sum()))
    levers, along = (((each - anchors.mean()) / axis).real for each in (anchors, spots))
    weights = np.zeros((len(spots), len(handles.anchors)))
    weights[:, own] = 1 / len(own) + np.outer(
        along.clip(levers.min(), levers.max()), levers / (levers @ levers + 1e-9)
    )
    return weights


def _seamed(old: Arrays, handles: Handles, placements: Placements, segment: int, spots: Complex) -> Floats:
    """Near a point that it shares with another mesh, it follows that one by as much as it gave way."""
    between, places, give = (old[f"guide.stitches.{name}"] for name in ("between", "places", "give"))
    shares = {}
    for side in range(2):
        for other in np.unique(between[1 - side, between[side] == segment]):
            own = (between[side] == segment) & (between[1 - side] == other)
            seam = placements.placed(segment, places[side, own].mean(1))[0]
            nearness = np.exp(-((np.abs(spots[:, None] - seam) / (SEAM * old["parts.size"])) ** 2))
            shares[other] = (nearness * give[side, own] / (1 + old["guide.stitches.looseness"][own])).max(1)
    shares[segment] = (1 - sum(shares.values(), np.zeros(len(spots)))).clip(min=0)
    total = sum(share[:, None] * _weights(handles, other, spots) for other, share in shares.items())
    return total / np.sum(total, 1, keepdims=True)
