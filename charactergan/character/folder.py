"""Opening a character folder for training."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from charactergan.character.backdrop import find_backdrop
from charactergan.character.canvas import Canvas, reframed, union
from charactergan.character.character import Character, Drawing
from charactergan.character.cutout import cut_out
from charactergan.character.marks import group_marks, pose_from, with_drawn_states
from charactergan.character.pictures import read_picture
from charactergan.character.poses_file import read_marks
from charactergan.character.problems import Problems
from charactergan.character.skeleton_files import read_skeleton
from charactergan.errors import CharacterGANError


def read_character(folder: Path, exclude: Iterable[str | Path] = ()) -> Character:
    folder = folder / "train" if (folder / "train").is_dir() else folder
    problems = Problems()
    marks = read_marks(folder / "keypoints.csv", problems)
    excluded = {Path(name).name for name in exclude}
    if unknown := excluded - {mark.pose for mark in marks}:
        raise CharacterGANError(f"{folder}: there is no drawing {', '.join(unknown)} to exclude.")
    marks = [mark for mark in marks if mark.pose not in excluded]
    skeleton = with_drawn_states(read_skeleton(folder, [m.keypoint for m in marks], [], problems), marks)
    poses = {name: pose_from(group, skeleton, problems) for name, group in group_marks(marks).items()}
    problems.raise_errors()
    pictures = {name: read_picture(folder / name) for name in poses}
    frames = {name: Canvas(0, 0, pixels.shape[1], pixels.shape[0]) for name, pixels in pictures.items()}
    canvas = union(frames.values())
    drawings = []
    ends = [pose.points[np.array(skeleton.bones)] for pose in poses.values()]
    cuts = cut_out(list(pictures.values()), [e[~np.isnan(e).any((1, 2))] for e in ends])
    for (name, picture), cut in zip(pictures.items(), cuts, strict=True):
        backdrop = find_backdrop(picture)
        pixels = reframed(cut, frames[name], canvas)
        drawings.append(Drawing(name, pixels, poses[name], backdrop, reframed(picture, frames[name], canvas)))
    return Character(skeleton, tuple(drawings))
