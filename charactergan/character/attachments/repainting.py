"""What an artist changed in a drawing, whether they saved all of it again or only the new layer."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from charactergan.character.attachments.originals import keep_original, originals_of
from charactergan.character.attachments.table import Entry
from charactergan.character.cutting.backdrop import find_backdrop
from charactergan.character.cutting.cutout import bones_of, cut_out
from charactergan.character.cutting.masks import Mask
from charactergan.character.labels import Labels
from charactergan.character.layout import picture_called
from charactergan.character.pictures import read_picture
from charactergan.core.canvas import Pixels
from charactergan.core.limits import MAX_DRAWING_SIDE
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError

WHOLE = 0.5  # a picture that covers this share of a drawing is that drawing again, not an overlay
MOST_CHANGED = 0.35  # of the figure; more, and it is another pose
FAINT = 6  # of 255: programs round colours differently
RIPPLES = 4  # times the usual difference, in a picture that was compressed


@dataclass(frozen=True, eq=False)
class Repainting:
    pose: Pose  # of the drawing
    before: Pixels  # the drawing, cut out
    painted: Pixels  # an overlay, or the whole drawing, cut out
    is_overlay: bool
    changed: Mask


class Drawings:
    """A folder's labelled drawings, each read when a patch first needs it."""

    def __init__(self, folder: Path, labels: Labels) -> None:
        self._folder, self._labels = folder, labels
        self._read = cache(lambda name: read_picture(folder / name, MAX_DRAWING_SIDE))

    def repainting(self, entry: Entry, picture: Pixels) -> Repainting:
        name = self._name_under(entry, picture)
        pose, drawing = self._labels.poses[name], self._read(name)
        bones = bones_of(self._labels.skeleton, pose)
        before, painted = cut_out([drawing, picture], [bones, bones])
        figure = before[..., 3] > 127
        is_overlay = bool((painted[..., 3][figure] > 127).mean() < WHOLE)
        original = drawing if is_overlay else self._as_painted_over(name, picture)
        changed = painted[..., 3] > 0 if is_overlay else _changed(_difference(original, picture), figure)
        if not changed.any():
            raise CharacterGANError(
                f"{entry.path} changes nothing in {name}. Paint the new state, and save it."
            )
        if not is_overlay and changed.sum() > MOST_CHANGED * figure.sum():
            raise CharacterGANError(
                f"{entry.path} differs from {name} nearly everywhere. A patch is one drawing, unmoved, "
                "with a small piece repainted. For a whole new picture, use a drawn frame."
            )
        if (
            original is not drawing
            and _changed(_difference(original, drawing), figure)[changed].mean() > WHOLE
        ):
            raise CharacterGANError(
                f"{name} has changed just where {entry.path} was painted over it. Paint that patch again."
            )
        return Repainting(pose, before, painted, is_overlay, changed)

    def keep_original(self, entry: Entry, picture: Pixels) -> None:
        if not self.repainting(entry, picture).is_overlay:
            keep_original(self._folder, self._name_under(entry, picture))

    def pose_under(self, entry: Entry, picture: Pixels) -> Pose:
        return self._labels.poses[self._named(entry, picture)]

    def _name_under(self, entry: Entry, picture: Pixels) -> str:
        return self._named(entry, picture) if entry.drawing else self._most_like(entry, picture)

    def _as_painted_over(self, name: str, picture: Pixels) -> Pixels:
        """The drawing as it is or as it was, whichever the picture is most like."""
        versions = [self._read(version) for version in (name, *originals_of(self._folder, name))]
        fitting = (version for version in versions if version.shape == picture.shape)
        return min(fitting, key=lambda version: int(_difference(version, picture).sum()))

    def _named(self, entry: Entry, picture: Pixels) -> str:
        name = picture_called(entry.drawing, self._labels.labelled)
        if name is None:
            raise CharacterGANError(
                f'There is no labelled drawing "{entry.drawing}", only {", ".join(self._labels.labelled)}.'
            )
        if picture.shape != self._read(name).shape:
            ours, theirs = ("{1} x {0}".format(*each.shape) for each in (picture, self._read(name)))
            raise CharacterGANError(
                f"{entry.path} is {ours}, and {name} {theirs}. Save it at its drawing's size, uncropped."
            )
        return name

    def _most_like(self, entry: Entry, picture: Pixels) -> str:
        names = [name for name in self._labels.labelled if self._read(name).shape == picture.shape]
        unlike = {
            name: int(_difference(self._as_painted_over(name, picture), picture).sum()) for name in names
        }
        name = min(unlike, key=unlike.__getitem__, default=None)
        figure = cut_out([self._read(name)])[0][..., 3] > 127 if name else None
        if name is None or (cut_out([picture])[0][..., 3][figure] > 127).mean() < WHOLE:
            raise CharacterGANError(
                f"{entry.path} is none of the drawings repainted. Name the drawing that it was painted over."
            )
        return name


def _difference(first: Pixels, second: Pixels) -> np.ndarray:
    """Per pixel. If either is on a backdrop, both are put on it, since two cut-outs need not agree."""
    pair = [cv2.cvtColor(each, cv2.COLOR_RGBA2mRGBA) for each in (first, second)]
    if backdrop := find_backdrop(first) or find_backdrop(second):
        pair = [
            cv2.convertScaleAbs(each + (255 - each[..., 3:]) * np.array([*backdrop, 255], np.float32) / 255)
            for each in pair
        ]
    return np.max(cv2.split(cv2.absdiff(pair[0], pair[1])), 0)


def _changed(difference: np.ndarray, figure: Mask) -> Mask:
    noise = float(np.percentile(difference[figure], 100 * (1 - MOST_CHANGED)))
    if not noise:
        return difference > FAINT
    # JPEG's ripples are strong beside every line, but thin and scattered. Paint lies together.
    strong = cv2.medianBlur(difference, 3) > 3 * FAINT + RIPPLES * min(noise, FAINT)
    return (cv2.dilate(strong.view(np.uint8), np.ones((5, 5))) > 0) & (difference > FAINT + noise)
