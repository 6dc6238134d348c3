"""Work on a character folder that needs more than numpy."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from charactergan.character.cutting.cutout import bones_of, cut_out
from charactergan.character.folder import read_drawings
from charactergan.character.importing import add_drawings, import_drawings
from charactergan.character.importing.grids import Grid
from charactergan.character.importing.keyframes import keyframe_arrivals
from charactergan.character.labels import Labels, read_labels, save_labels
from charactergan.character.layered.figures import Poses
from charactergan.character.layout import drawings_folder
from charactergan.character.pictures import write_png
from charactergan.character.problems import Problems
from charactergan.character.proposals import propose_pose
from charactergan.character.proposing.proposal import Proposal
from charactergan.character.rendered_keyframes import RenderedKeyframe
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.downloads import DINO
from charactergan.core.names import folded, numbered
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame import RenderSettings
from server_bridge.jobs import Report
from server_bridge.jobs.heartbeat import keeping_in_touch
from server_bridge.jobs.render import renderer_of

LARGEST_SHOWN, THUMBNAIL = 1536, 128  # pixels a side
PIXELS_SHOWN = 32_000_000  # of all drawings together


def import_(
    report: Report, sources: Sequence[Path], folder: Path, grid: Grid | None, poses: str = Poses.AUTO
) -> tuple[list[str], list[str]]:
    """The drawings' names, and what the user should hear."""
    notes: list[str] = []
    names = keeping_in_touch(report, lambda: import_drawings(sources, folder, grid, poses, notes.append))
    return names, notes


def import_keyframes(
    report: Report, name: str, keyframes: Sequence[RenderedKeyframe], folder: Path
) -> tuple[list[str], list[str]]:
    notes: list[str] = []
    arrivals = keyframe_arrivals(name, keyframes, notes.append)
    return keeping_in_touch(report, lambda: add_drawings(arrivals, folder, notes.append)), notes


def propose(report: Report, folder: Path, drawing: str, may_download: bool) -> Proposal:
    if not (may_download or read_labels(folder).labelled or DINO.cached()):
        raise CharacterGANError(
            f"A first drawing needs a download of {DINO.megabytes} MB, once, "
            "but Blender's Allow Online Access is off."
        )
    proposal = keeping_in_touch(report, lambda: propose_pose(folder, drawing))
    return replace(proposal, pose=proposal.pose.with_points(proposal.pose.points.round(1)))


def fetch_backbone(report: Report) -> Path:
    return keeping_in_touch(report, DINO.fetched)


def cut_outs(report: Report, folder: Path) -> tuple[dict[str, tuple[Canvas, Pixels, Pixels]], str]:
    """Each drawing's canvas, picture and thumbnail, and what is wrong with those that cannot be read."""
    labels, problems = read_labels(folder), Problems()
    pictures = keeping_in_touch(report, lambda: read_drawings(folder, labels.poses, problems))
    bones = [bones_of(labels.skeleton, labels.poses[name]) for name in pictures]
    cuts = keeping_in_touch(report, lambda: cut_out(list(pictures.values()), bones))
    side = min(LARGEST_SHOWN, (PIXELS_SHOWN / max(len(cuts), 1)) ** 0.5)
    shown = {
        name: (Canvas.of(cut), _reduced(cut, side), _reduced(cut, THUMBNAIL))
        for name, cut in zip(pictures, cuts, strict=True)
    }
    return shown, " ".join(problems.errors[:1])


def _reduced(pixels: Pixels, side: float) -> Pixels:
    scale = side / max(pixels.shape[:2])
    if scale >= 1:
        return pixels
    size = [max(round(length * scale), 1) for length in pixels.shape[1::-1]]
    small = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGBA2mRGBA), size, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.cvtColor(small, cv2.COLOR_mRGBA2RGBA), np.uint8)


def frame_to_drawing(
    report: Report, model: Path, pose: Pose, settings: RenderSettings, folder: Path, stem: str
) -> Path:
    """Add the frame to the folder under a free name, labelled as it was drawn."""
    renderer, labels, folder = renderer_of(model), read_labels(folder), drawings_folder(folder)
    frame = renderer.render(pose, settings)
    canvas = _holding(renderer.info.canvas, frame.box)
    taken = {folded(Path(name).stem) for name in (*labels.orphans, *(p.name for p in folder.iterdir()))}
    name = next(f"{free}.png" for free in numbered(stem) if folded(free) not in taken)
    moved = frame.pose.with_points((frame.pose.points - (canvas.left, canvas.top)).round(2))
    # The skeleton may have been edited since the model was trained.
    added = Labels(renderer.info.skeleton, {name: moved}, {name: frozenset()}).with_skeleton(labels.skeleton)
    write_png(folder / name, frame.on(canvas))
    save_labels(folder, labels.with_pose(name, added.poses[name], added.unplaced[name]))
    return folder / name


def _holding(drawings: Canvas, box: Canvas) -> Canvas:
    """The drawings' canvas, which follows a character that has left it, and grows only if it must."""
    if drawings.holds(box):
        return drawings
    width, height = max(drawings.width, box.width), max(drawings.height, box.height)
    return Canvas(box.left - (width - box.width) // 2, box.top - (height - box.height) // 2, width, height)
