"""Where a figure's feet are while it stands, and which way its knees bend."""

from collections.abc import Sequence

import numpy as np

from charactergan.core import words
from charactergan.core.plane import Complex, unit
from charactergan.core.skeleton import Skeleton
from charactergan.core.words import says
from charactergan.motion.anatomy.limbs import CLEAR_BEND, Chain, Kind, bend, has_toe
from charactergan.motion.presets.figure import Leg

SAME_LEVEL = 0.15  # of a leg: in a three-quarter view the far foot stands a little higher
TUCK, GATHER = 0.55, 0.75  # of the way to the middle: how far hips and feet come in for a walk
UPRIGHT = np.radians(22)  # a leg that is nearer the vertical than this is standing


def standing_legs(
    skeleton: Skeleton,
    points: Complex,
    chains: Sequence[Chain],
    name: str,
    signs: dict[Chain, int],
    kind: Kind,
    from_front: bool,
) -> list[Leg]:
    """A drawing may be in mid-stride, so a foot stays as drawn only if it is under its hip, on the ground."""
    if not chains:
        return []
    toes = [chain[-1] if has_toe(skeleton, chain) else None for chain in chains]
    uppers = [chain if toe is None else chain[:-1] for chain, toe in zip(chains, toes, strict=True)]
    hips, ankles, tips = (
        points[[each[at] for each in group]] for group, at in ((uppers, 0), (uppers, -1), (chains, -1))
    )
    length = np.mean([np.abs(np.diff(points[list(upper)])).sum() for upper in uppers])
    soles, offsets = tips - ankles, (ankles - hips).real
    standing = (
        np.abs(np.angle((ankles - hips) * 1j)).max() < UPRIGHT and np.ptp(tips.imag) < SAME_LEVEL * length
    )
    if standing:
        levels = tips.imag
    else:
        levels = np.full(len(chains), min(tips.imag.min(), ankles.imag.min()))
        offsets = offsets.clip(-0.12 * length, 0.12 * length)
        if not from_front:
            slope = np.angle(unit(soles).mean())
            soles = np.abs(soles) * np.exp(1j * min(slope, 0))
    middle = offsets.mean() if kind == "quadruped" else 0
    legs = []
    for index, upper in enumerate(uppers):
        sign = signs[chains[index]]
        bends = tuple(
            sign * _bend_of(skeleton, points, trio, kind, name)
            for trio in zip(upper, upper[1:], upper[2:], strict=False)
        )
        under = complex(hips[index].real, levels[index] - soles[index].imag)
        # Without a toe, a foot is a fifth of the leg.
        sole = complex(soles[index]) if toes[index] is not None else 0.2 * length * sign
        channel = f"{('near', 'far')[index % 2]}_{name}"
        inwards = (hips.real.mean() - hips[index].real) * (kind == "biped_side" and not from_front)
        tuck = TUCK * inwards * (len(skeleton.neighbours(upper[0])) == 2)
        back = 0 if from_front or kind != "biped_side" else 0.25 * sole.real  # it is the foot that is centred
        legs.append(
            Leg(
                channel,
                upper,
                toes[index],
                bends,
                sign,
                under + offsets[index],
                under + middle + GATHER * inwards - back,
                tuck,
                sole,
            )
        )
    return legs


def _bend_of(skeleton: Skeleton, points: Complex, trio: tuple[int, int, int], kind: Kind, name: str) -> int:
    joint, drawn = skeleton.keypoints[trio[1]], float(bend(points[list(trio)]))
    if says(joint, words.BENDS_BACK):
        return -1
    if kind in ("quadruped", "bird") and abs(drawn) > 2 * CLEAR_BEND:
        return 1 if drawn > 0 else -1
    if says(joint, words.BENDS_FORWARD) or kind in ("biped_side", "biped_front"):
        return 1
    return 1 if name == "forefoot" else -1
