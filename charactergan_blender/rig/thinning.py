"""A handful of keyframes, on the same frames in every curve, in place of one on each frame."""

from collections.abc import Sequence

import numpy as np

from charactergan.motion.key_reduction import reduced

from ..scene.characters import Character
from ..scene.space import PIXELS_PER_UNIT
from .channels import Channel
from .keyframes import BEZIER, FREE
from .splicing import Splice, Splices

TOLERANCE = 0.006  # of an angle in radians, or of a scale
DRIFT = 0.002  # of the character's size: the same for a location


def fewer_keys(
    character: Character, dense: Splices, count: int, beats: Sequence[int]
) -> dict[tuple[Channel, int], Splice]:
    """For those curves that have a smooth key on each of `count` frames. Their handles follow the motion."""
    smooth = {
        name: new
        for name, new in dense.items()
        if len(new.keys["co"]) == count and (new.keys["interpolation"] == BEZIER).all()
    }
    if not smooth or count < 2:
        return {}
    drift = DRIFT * np.ptp(character.info.rest.points, axis=0).max() / PIXELS_PER_UNIT
    tolerances = np.array([drift if channel.name == "location" else TOLERANCE for channel, _ in smooth])
    fit = reduced(
        np.column_stack([new.keys["co"][:, 1] for new in smooth.values()]).astype(float), tolerances, beats
    )
    thirds = np.pad(np.diff(fit.frames), 1, "edge")[:, None] / 3
    thinned = {}
    for column, (name, new) in enumerate(smooth.items()):
        step = np.full(len(fit.frames), new.keys["co"][1, 0] - new.keys["co"][0, 0])
        keys = {field: values[fit.frames] for field, values in new.keys.items()}
        keys["handle_left"] -= thirds[:-1] * np.column_stack([step, fit.arriving[:, column]])
        keys["handle_right"] += thirds[1:] * np.column_stack([step, fit.leaving[:, column]])
        if np.ptp(new.keys["co"][:, 1]) > 1e-6:  # a curve that stands still keeps Blender's usual handles
            keys["handle_left_type"][:] = keys["handle_right_type"][:] = FREE
        thinned[name] = Splice(keys, new.unkeyed)
    return thinned
