"""Speech and blinks as a state for each frame. Needs only numpy."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from charactergan.core.limits import MAX_FPS, MAX_FRAMES
from charactergan.core.names import folded
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError, require_range
from charactergan.motion.cues import Cues
from charactergan.motion.mouths import letters_of

BLINK_SECONDS = 0.125
Frames = dict[int, str]  # a state for each frame of an unbroken run, in order


@dataclass(frozen=True)
class Feature:
    """Something that has states: a switch's patches, or the drawn states of a keypoint."""

    name: str
    states: tuple[str, ...]  # the default first
    keypoint: int | None = None

    def shown_in(self, pose: Pose, state: str) -> Pose:
        if self.keypoint is None:
            return pose.switched(self.name, state)
        return replace(
            pose, states=tuple(state if k == self.keypoint else s for k, s in enumerate(pose.states))
        )


def features_of(skeleton: Skeleton) -> list[Feature]:
    patched = [
        Feature(switch.name, ("", *switch.states)) for switch in skeleton.switches if switch.kind == "patch"
    ]
    drawn = enumerate(zip(skeleton.keypoints, skeleton.states, strict=True))
    return patched + [Feature(label, states, index) for index, (label, states) in drawn if len(states) > 1]


def mouth_of(skeleton: Skeleton, name: str = "") -> Feature:
    """With no name: the one with the most mouth shapes, or else the one that is called like a mouth."""
    features = features_of(skeleton)
    if not features:
        raise CharacterGANError("The character has no states to speak with. Attach some mouths to it first.")
    if named := [feature for feature in features if folded(name) in ("", folded(feature.name))]:
        return max(named, key=_likeness_to_a_mouth)
    raise CharacterGANError(f'"{name}" has no states. These have: {", ".join(f.name for f in features)}.')


def _likeness_to_a_mouth(feature: Feature) -> tuple[object, ...]:
    shapes = len(letters_of(feature.states))  # hands and eyes are open and closed too
    return shapes > 2, *(word in folded(feature.name) for word in ("mouth", "lip", "face", "head")), shapes


def spoken(
    cues: Cues, table: Mapping[str, str], start: int, fps: float, cue_fps: float | None = None
) -> Frames:
    """The recording begins at frame `start`. Switch data is at `fps` too, unless `cue_fps` is given.

    A shape shows from the frame in which its sound begins: a late mouth is noticed sooner than an early one.
    """
    for rate in (fps, fps if cue_fps is None else cue_fps):
        require_range("frame rate", rate, 0.1, MAX_FPS)
    if lacking := [shape for shape in cues.names if shape not in table]:
        raise CharacterGANError(f"No state is known for {', '.join(lacking[:20])}. Choose one in the table.")
    scale = fps / (cue_fps or fps) if cues.in_frames else fps
    require_range("number of frames in the line", max(cues.starts[-1] * scale, 0), 0, MAX_FRAMES)
    letters, changes = letters_of(cues.names), dict[int, str]()
    for when, shape in zip(cues.starts, cues.shapes, strict=True):
        frame = start + math.floor(max(when, 0) * scale + 1e-6)
        # Of two shapes in one frame the later wins, but lips that do not meet for P, B or M look wrong.
        changes[frame + (letters.get(changes.get(frame, "")) == "a")] = shape
    holds = pairwise([*sorted(changes), max(changes) + 1])
    return {frame: table[changes[first]] for first, stop in holds for frame in range(first, stop)}


def blink_of(skeleton: Skeleton, start: int, fps: float) -> tuple[Feature, Frames]:
    """The eyes, and their state for each frame of one blink."""
    for feature in features_of(skeleton):
        for state in feature.states:
            words = folded(f"{feature.name} {state}")
            if "blink" in folded(state) or ("eye" in words and ("closed" in words or "shut" in words)):
                return feature, dict.fromkeys(range(start, start + max(round(BLINK_SECONDS * fps), 1)), state)
    raise CharacterGANError(
        'The character has no state called "blink". Attach shut eyes under that name first.'
    )
