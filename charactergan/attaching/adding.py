"""New pictures for a character folder and its model. Nothing is written unless all of them can be used."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from charactergan.attaching.attach import with_attachments
from charactergan.character.attachments.repainting import Drawings
from charactergan.character.attachments.table import Cells, Entry, add_rows, entry_of, read_entries
from charactergan.character.labels import read_labels
from charactergan.character.layout import ATTACHMENTS_FILE, ATTACHMENTS_FOLDER, drawings_folder, file_called
from charactergan.character.pictures import read_picture, write_png
from charactergan.character.problems import Problems
from charactergan.core.files import write_whole
from charactergan.core.names import file_name, numbered
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.model.model_file import load_model, save_attachments
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer

ROOM = 0.6  # in character sizes: around a frame that is to be painted over, for a smear


def add_attachments(model: Path, folder: Path, rows: Sequence[Cells]) -> list[tuple[str, str, Path]]:
    """`rows` are as in attachments.csv, but a file may lie anywhere; if outside the folder, it is copied.

    Returns each one's switch, state and file.
    """
    folder = drawings_folder(folder).resolve()
    entries = [entry_of(Path(row["file"]).name, row, Path(row["file"]).resolve()) for row in rows]
    earlier = load_model(model)
    if (
        any(switch.kind != "part" for switch in earlier.info.skeleton.switches)
        and not file_called(folder, ATTACHMENTS_FILE).exists()
    ):
        raise CharacterGANError(
            f"{folder} has no {ATTACHMENTS_FILE}, so the pictures in {model.name} would be lost. "
            "Put that file and its pictures back."
        )
    attached = with_attachments(earlier, folder, entries)
    kept = [entry.path if _can_stay(entry.path, folder) else _copied(entry, folder) for entry in entries]
    written = [
        row | {"label": entry.label, "file": path.relative_to(folder).as_posix()}
        for row, entry, path in zip(rows, entries, kept, strict=True)
    ]
    if written:
        add_rows(folder, written)
    if patches := [entry for entry in read_entries(folder, Problems()) if entry.kind == "patch"]:
        drawings = Drawings(folder, read_labels(folder))
        for entry in patches:
            drawings.keep_original(entry, read_picture(entry.path))
    save_attachments(model, attached)
    return [(entry.switch, entry.state, path) for entry, path in zip(entries, kept, strict=True)]


def add_as_drawn_frame(
    model: Path, folder: Path, pose: Pose, settings: RenderSettings, stem: str
) -> tuple[str, str, Path]:
    """The pose's own frame, under a name that is free, to be painted over."""
    renderer, upright = Renderer.load(model), pose.flipped(0) if pose.mirrored else pose
    skeleton, frame = renderer.info.skeleton, renderer.render(upright, settings)
    keypoint = pose.anchor(skeleton)
    canvas = frame.box.grown(round(ROOM * renderer.model.size))
    x, y = (f"{number:.2f}" for number in upright.points[keypoint] - (canvas.left, canvas.top))
    taken = {state.casefold() for switch in skeleton.switches for state in switch.states}
    name = next(name for name in numbered(stem) if name.casefold() not in taken)
    with TemporaryDirectory() as scratch:
        write_png(path := Path(scratch) / "frame.png", frame.on(canvas))
        row = {"kind": "frame", "label": name, "file": str(path), "x": x, "y": y}
        return add_attachments(model, folder, [row | {"keypoint": skeleton.keypoints[keypoint]}])[0]


def _can_stay(path: Path, folder: Path) -> bool:
    """It lies in the folder, under a name that every system allows."""
    return path.is_relative_to(folder) and all(p == file_name(p) for p in path.relative_to(folder).parts)


def _copied(entry: Entry, folder: Path) -> Path:
    home, data = folder / ATTACHMENTS_FOLDER / file_name(entry.switch), entry.path.read_bytes()
    paths = (home / f"{stem}{entry.path.suffix}" for stem in numbered(file_name(entry.state)))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == data)
    write_whole(path, data)
    return path
