"""Draw Pip, the sample character, in any pose and at any size: `python -m samples.draw_pip`."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from charactergan.character.pictures import write_png
from charactergan.character.poses_file import write_poses
from charactergan.character.skeleton_files import skeleton_tables
from charactergan.character.table import write_tables
from charactergan.core.limits import MAX_DRAWING_SIDE, MAX_DRAWINGS
from charactergan.core.pose import Pose
from samples.attachments import HAND_DRAWING, write_attachments
from samples.drawing import draw
from samples.motions import CLIPS, clip_poses
from samples.paper import SIDE
from samples.poses import DRAWN, drawn_poses, random_poses
from samples.rig import SKELETON

__all__ = ["CLIPS", "SKELETON", "clip_poses", "draw", "drawn_poses", "random_poses", "write_character"]


def write_character(folder: Path, poses: Mapping[str, Pose], size: int = SIDE) -> Path:
    """Write a character folder with a drawing of each pose, and return it. Poses are in pixels of `size`."""
    files = {f"{name.removesuffix('.png')}.png": pose for name, pose in poses.items()}
    for name, pose in files.items():
        write_png(folder / name, draw(pose, size))
    write_poses(folder / "keypoints.csv", SKELETON, files)
    write_tables(skeleton_tables(folder, SKELETON))
    return folder


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m samples.draw_pip", description=__doc__)
    parser.add_argument("--size", type=int, default=SIDE, help="the side of each drawing, in pixels")
    parser.add_argument("--count", type=int, default=len(DRAWN), help="the number of drawings")
    parser.add_argument("-o", "--output", type=Path, help="a new character folder; clips go in its clips/")
    options = parser.parse_args(arguments)
    if not (16 <= options.size <= MAX_DRAWING_SIDE and 1 <= options.count <= MAX_DRAWINGS):
        parser.error(f"--size must be 16 to {MAX_DRAWING_SIDE}, and --count 1 to {MAX_DRAWINGS}")
    if not options.output and (options.size, options.count) != (SIDE, len(DRAWN)):
        parser.error("--size and --count need -o, so that the sample itself stays as it is")
    if options.output and (options.output.is_file() or any(options.output.glob("*"))):
        parser.error(f"{options.output} is in use; name a new or empty folder")
    samples = Path(__file__).parent
    folder = options.output or samples / "pip"
    write_character(folder, drawn_poses(options.count, options.size), options.size)
    if options.count >= HAND_DRAWING:
        write_attachments(folder, options.size)
    for name in CLIPS:
        path = (options.output or samples) / "clips" / f"{name}.csv"
        write_poses(path, SKELETON, clip_poses(name, options.size))


if __name__ == "__main__":
    main()
