"""Bringing folders, files, grid sheets, animations and layered art into a character folder, cut out."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from charactergan.character.attachments.folders import bring_attachments
from charactergan.character.cutting.cutout import bones_of, cut_out, refuse_uncut
from charactergan.character.folder import refuse_too_many_pixels
from charactergan.character.importing.grids import Grid
from charactergan.character.importing.sources import Arrival, arrivals_from
from charactergan.character.importing.writing import ImportWriter
from charactergan.character.labels import Labels, read_labels
from charactergan.character.layered.figures import Poses
from charactergan.character.layout import drawings_folder
from charactergan.core.canvas import Canvas, reframed
from charactergan.core.limits import MAX_DRAWINGS
from charactergan.core.names import folded
from charactergan.errors import CharacterGANError


def import_drawings(
    sources: Sequence[Path],
    folder: Path,
    grid: Grid | None = None,
    poses: Poses | str = Poses.AUTO,
    note: Callable[[str], None] = lambda text: None,
) -> list[str]:
    """Write the drawings as cut-out PNGs of one size, and return their names.

    A drawing that was imported before and has been repainted is brought up to date, and keeps its labels.
    `note` hears of that, and of whatever was left out.
    """
    folder = drawings_folder(folder) if folder.is_dir() else folder
    names = add_drawings(arrivals_from(sources, folder, grid, Poses(poses), note), folder, note)
    for source in filter(Path.is_dir, sources):
        bring_attachments(source, folder, note)
    return names


def add_drawings(arriving: Iterable[Arrival], folder: Path, note: Callable[[str], None]) -> list[str]:
    arrivals: list[Arrival] = []
    for arrival in arriving:
        arrivals.append(arrival)
        if len(arrivals) > MAX_DRAWINGS:
            raise CharacterGANError(
                f"{arrival.source}: a character may have at most {MAX_DRAWINGS} drawings."
            )
        refuse_too_many_pixels(arrival.source, [(a.pixels.shape[1], a.pixels.shape[0]) for a in arrivals])
    writer = ImportWriter(drawings_folder(folder) if folder.is_dir() else folder, arrivals, note)
    labels = _joint_labels(writer.folder, arrivals)
    bones = [
        bones_of(a.labels.skeleton, a.labels.poses[a.source.name]) if a.labels else None for a in arrivals
    ]
    cuts = cut_out([arrival.pixels for arrival in arrivals], bones)
    for arrival, cut in zip(arrivals, cuts, strict=True):
        place = (
            arrival.source if arrival.name == arrival.source.stem else f'{arrival.source}, "{arrival.name}"'
        )
        refuse_uncut(place, arrival.pixels, cut)
        if not cut[..., 3].any():
            raise CharacterGANError(f"{place}: the drawing is blank.")
    height, width = np.max([cut.shape[:2] for cut in cuts], axis=0).tolist()
    for arrival, cut in zip(arrivals, cuts, strict=True):
        # Drawings of different sizes stand on one line, in the middle.
        box = Canvas((width - cut.shape[1]) // 2, height - cut.shape[0], cut.shape[1], cut.shape[0])
        layers = [layer.moved(box.left, box.top) for layer in arrival.layers]
        name = writer.put(arrival, reframed(cut, box, Canvas(0, 0, width, height)), layers)
        if labels and arrival.labels and name not in labels.labelled:
            theirs = arrival.labels.with_skeleton(labels.skeleton)
            pose = theirs.poses[arrival.source.name]
            moved = pose.with_points(np.add(pose.points, (box.left, box.top)))
            labels = labels.with_pose(name, moved, theirs.unplaced[arrival.source.name])
    writer.commit(labels)
    return writer.names


def _joint_labels(folder: Path, arrivals: Sequence[Arrival]) -> Labels | None:
    """The labels that those arriving will join: the folder's, under the first skeleton that there is."""
    arriving = {arrival.source.parent: arrival.labels for arrival in arrivals if arrival.labels}
    if not arriving:
        return None
    folder.mkdir(parents=True, exist_ok=True)
    labels = read_labels(folder)
    for source, theirs in arriving.items():
        if not labels.skeleton.keypoints:
            labels = labels.with_skeleton(theirs.skeleton)
        known = set(map(folded, labels.skeleton.keypoints))
        if foreign := [name for name in theirs.skeleton.keypoints if folded(name) not in known]:
            raise CharacterGANError(f"{source}: the skeleton of {folder} has no {', '.join(foreign)}.")
    return labels
