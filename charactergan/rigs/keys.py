"""From a clip's frames to keys that an engine can interpolate."""

import numpy as np

from charactergan.core.plane import Flags, Floats
from charactergan.rigs.clip import RigClip
from charactergan.rigs.rig import ANGLE, POSITION, ROOT, SCALE, Animation

# In frames. A switch comes this early, so that an engine's rounding of the time cannot make it a frame late.
EARLY = 0.05
LEAP = 3  # a loop that ends this many of its longest steps from its start travels, and jumps back


def animation_of(clip: RigClip, transforms: Floats, shown: Flags, rest: Floats) -> Animation:
    """`transforms` [frame, bone, 5] are NaN where any value will do. `shown` is [frame, piece]."""
    count, drawn = len(transforms), ~np.isnan(transforms[:, ROOT, 0])
    transforms = _filled(transforms, rest)
    frames = np.append(np.arange(count) // clip.step * clip.step, 0)
    frames[-1] = 0 if clip.loop else frames[-2]

    # Nothing lies between a pose and its mirror image, or a drawn frame.
    sides = np.sign(transforms[frames, ROOT, SCALE.start]) * drawn[frames]
    cuts = (sides[1:] != sides[:-1]) | (sides[1:] == 0) | (clip.step > 1)
    steps = np.linalg.norm(np.diff(transforms[frames, ROOT + 1, POSITION], axis=0), axis=1)
    cuts[-1] |= steps[-1] > LEAP * steps[:-1].max(initial=0)
    switches = cuts | (shown[frames[1:]] != shown[frames[:-1]]).any(1)

    values = transforms[frames]
    values[..., ANGLE] = np.unwrap(values[..., ANGLE], axis=0)
    keys = [(0.0, values[0], frames[0])]
    for index in range(1, count + 1):
        before, after = values[index - 1], values[index]
        if cuts[index - 1] and index == count:  # whoever stops at the end must not see the start
            keys.append((index, before, frames[index - 1]))
            continue
        if cuts[index - 1]:
            keys += [(index - 2 * EARLY, before, frames[index - 1]), (index - EARLY, after, frames[index])]
        elif switches[index - 1]:
            keys.append((index - EARLY, after + EARLY * (before - after), frames[index]))
        keys.append((index, after, frames[index]))
    times, keyed, showing = map(np.array, zip(*keys, strict=True))
    return Animation(clip, times / clip.fps, keyed.round(4), shown[showing])


def _filled(transforms: Floats, rest: Floats) -> Floats:
    """A bone that is not needed stays where it last was, so that a prop does not swing as it is put away."""
    filled, last = transforms.copy(), rest
    for frame in filled:
        np.copyto(frame, last, where=np.isnan(frame))
        last = frame
    return filled
