"""The drawings as training wants them: facing one way, cropped alike, with every keypoint placed."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from charactergan.character.character import ArtLayer, Character, Hint
from charactergan.core.alpha import faded, opacity_of
from charactergan.core.canvas import Canvas, Pixels, reframed
from charactergan.core.hidden import with_hidden_placed
from charactergan.core.masks import box_of
from charactergan.core.plane import Complex, as_complex
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.puppet.fit.flips import turned_drawings
from charactergan.puppet.pixel_art import is_pixel_art


@dataclass(frozen=True, eq=False)
class Examples:
    skeleton: Skeleton
    pictures: tuple[Pixels, ...]  # all of one size
    poses: tuple[Pose, ...]  # in those pictures
    points: Complex  # [drawing, keypoint], hidden ones placed
    turned: NDArray[np.bool_]  # see `Looks.turned`
    size: float  # see `Segments.size`
    art_layers: tuple[tuple[ArtLayer, ...], ...]  # of each picture, if it has any
    hints: tuple[tuple[Hint, ...], ...]
    pixel_art: bool  # whose every pixel is to be kept as it is
    rest: int | None = None  # the drawing that the artist chose for the rest pose
    opacity: float = 1.0  # that the pictures were divided by, see `made_solid`

    def __len__(self) -> int:
        return len(self.poses)


def examples_of(character: Character) -> Examples:
    size = float(np.sqrt(np.mean([drawing.pixels[..., 3].sum() / 255 for drawing in character.drawings])))
    as_labelled = _facing_one_way(character, size, np.zeros(len(character.drawings), bool))
    turned = turned_drawings(character.skeleton, as_labelled.pictures, as_labelled.points, size)
    return _facing_one_way(character, size, turned) if turned.any() else as_labelled


def made_solid(examples: Examples) -> Examples:
    """A ghost is cut and fitted as if it were solid, and its frames are faded as a whole."""
    opacity = opacity_of(examples.pictures[0])
    if opacity == 1:
        return examples
    pictures = tuple(faded(picture, 1 / opacity) for picture in examples.pictures)
    return replace(examples, pictures=pictures, size=examples.size / opacity**0.5, opacity=opacity)


def _facing_one_way(character: Character, size: float, turned: NDArray[np.bool_]) -> Examples:
    canvas = character.canvas
    pictures, poses, stacks, marks = [], [], [], []
    for drawing, turn in zip(character.drawings, turned, strict=True):
        flip = drawing.pose.mirrored != turn
        pictures.append(drawing.pixels[:, ::-1] if flip else drawing.pixels)
        poses.append(drawing.pose.flipped(canvas.width / 2) if flip else drawing.pose)
        stacks.append([each.flipped(canvas.width) if flip else each for each in drawing.art_layers])
        marks.append(
            [(h.label, canvas.width - h.spot.conjugate() if flip else h.spot) for h in drawing.hints]
        )

    boxes = [box_of(picture[..., 3]).grown(int(size / 8) + 2) for picture in pictures]
    width, height = max(box.width for box in boxes), max(box.height for box in boxes)
    crops = [Canvas(box.left, box.top, width, height) for box in boxes]
    pictures = [reframed(picture, canvas, crop) for picture, crop in zip(pictures, crops, strict=True)]
    poses = [
        pose.with_points(pose.points - (crop.left, crop.top)) for pose, crop in zip(poses, crops, strict=True)
    ]
    art_layers = tuple(
        tuple(each.moved(-crop.left, -crop.top) for each in stack)
        for stack, crop in zip(stacks, crops, strict=True)
    )
    hints = tuple(
        tuple(Hint(label, spot - complex(crop.left, crop.top)) for label, spot in row)
        for row, crop in zip(marks, crops, strict=True)
    )

    clicked = np.array([as_complex(pose.points) for pose in poses])
    points = np.array([with_hidden_placed(character.skeleton, row, clicked) for row in clicked])
    return Examples(
        character.skeleton,
        tuple(pictures),
        tuple(poses),
        points,
        turned,
        size,
        art_layers,
        hints,
        is_pixel_art(pictures, size),
        next((n for n, drawing in enumerate(character.drawings) if drawing.name == character.rest), None),
    )
