"""Where things lie in a character folder."""

from collections.abc import Collection
from pathlib import Path, PureWindowsPath

from charactergan.core.names import folded, natural_order
from charactergan.errors import CharacterGANError

LABELS_FILE = "keypoints.csv"
BONES_FILE = "keypoints_skeleton.csv"
LAYERS_FILE = "keypoints_layers.csv"
HINTS_FILE = "parts.csv"
PART_SETTINGS_FILE = "part_settings.csv"
DRAWING_SETTINGS_FILE = "drawing_settings.csv"
ATTACHMENTS_FILE = "attachments.csv"
ATTACHMENTS_FOLDER = "attachments"
ART_LAYERS_FOLDER = "layers"
REPAINTED_FOLDER = "repainted"
IMPORTS_FOLDER = "imports"
CONTACT_SHEET_SUFFIX = ".labels.png"
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
EXPORT_DEPTH = 3  # CVAT's exports keep their pictures in images/, images/SUBSET/ or images/SUBSET/FOLDER/


def drawings_folder(folder: Path) -> Path:
    """The folder itself, or the one inside it that holds the drawings."""
    if not folder.is_dir():
        cause = (
            "this is a file. Name the folder of drawings" if folder.exists() else "there is no such folder"
        )
        raise CharacterGANError(f"{folder}: {cause}.")
    choices = [path for path in (folder, folder / "train", folder / "images") if picture_names(path)]
    if not choices and (subsets := _subsets(folder / "images")):
        usual = [path for path in subsets if path.name.lower() in ("train", "default")]
        if len(usual or subsets) > 1:
            raise CharacterGANError(
                f"{folder}: its pictures are in several folders. Name one of them, or import them all into "
                f"a new folder: {', '.join(map(str, subsets))}."
            )
        return (usual or subsets)[0]
    return max(choices, key=lambda path: file_called(path, LABELS_FILE).exists(), default=folder)


def other_subsets(folder: Path) -> set[str]:
    """For one subset of an export, the names of the others. Their labels are in the same files."""
    here = folder.absolute()
    subsets = (path for images in _images_folders(here) if images != here for path in images.glob("*/"))
    return {path.name for path in subsets if not here.is_relative_to(path)}


def _subsets(images: Path) -> list[Path]:
    inner = sorted(path for depth in range(1, EXPORT_DEPTH) for path in images.glob("*/" * depth))
    found = [path for path in inner if picture_names(path)]
    return [path for path in found if path.parent not in found]


def _images_folders(folder: Path) -> list[Path]:
    above = [folder.absolute(), *folder.absolute().parents][:EXPORT_DEPTH]
    return [path for path in above if path.name == "images"]


def file_called(folder: Path, name: str) -> Path:
    """The file of that name in whatever letter case it has, as Windows and macOS would find it."""
    return next((path for path in files_in(folder) if path.name.lower() == name), folder / name)


def art_layers_file(drawing: Path) -> Path:
    return drawing.parent / ART_LAYERS_FOLDER / f"{drawing.stem}.ora"


def picture_names(folder: Path) -> list[str]:
    names = [path.name for path in files_in(folder) if path.suffix.lower() in PICTURE_SUFFIXES]
    return [name for name in names if not name.endswith(CONTACT_SHEET_SUFFIX)]


def label_candidates(folder: Path) -> list[Path]:
    """The files beside the drawings, and those where an export with an images/ folder has its labels."""
    roots = [images.parent for images in _images_folders(folder)]
    places = [folder, folder / "annotations", *roots, *(root / "annotations" for root in roots)]
    foreign = tuple(f"_keypoints_{subset}.json" for subset in other_subsets(folder))
    paths = [
        path
        for place in places
        for path in files_in(place)
        if path.name.lower() not in (ATTACHMENTS_FILE, HINTS_FILE, PART_SETTINGS_FILE, DRAWING_SETTINGS_FILE)
    ]
    return [path for path in paths if not path.name.endswith(foreign)]


def picture_called(name: str, pictures: Collection[str]) -> str | None:
    """The picture that a name stands for: its folder, case and extension count only to tell two apart."""
    given = PureWindowsPath(name)  # which splits at both kinds of slash
    bare = given.stem if given.suffix.lower() in PICTURE_SUFFIXES else given.name
    if given.name in pictures:
        return given.name
    matches = [picture for picture in pictures if folded(picture) == folded(given.name)] or [
        picture for picture in pictures if folded(picture.rpartition(".")[0]) == folded(bare)
    ]
    return matches[0] if len(matches) == 1 else None


def files_in(folder: Path) -> list[Path]:
    paths = folder.iterdir() if folder.is_dir() else ()
    visible = [path for path in paths if not path.name.startswith(".") and path.is_file()]
    return sorted(visible, key=lambda path: (natural_order(path.stem), path.name))
