"""The layered formats that are read, and what to do about those that are not."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from charactergan.character.layered.document import Document
from charactergan.errors import CharacterGANError
from charactergan.limits import MAX_LAYERED_FILE_BYTES

READERS = {".psd": "photoshop", ".psb": "photoshop", ".ora": "openraster"}  # loaded when they are needed
EXPORTS = {
    ".kra": "In Krita, choose File > Export and the type OpenRaster (.ora) or Photoshop (.psd)",
    ".krz": "In Krita, choose File > Export and the type OpenRaster (.ora) or Photoshop (.psd)",
    ".xcf": "In GIMP, choose File > Export As and end the name with .ora or .psd",
    ".clip": "In Clip Studio Paint, save a duplicate as .psd",
    ".procreate": "In Procreate, share it as PSD",
    ".afphoto": "In Affinity, export it as PSD",
    ".afdesign": "In Affinity, export it as PSD",
}


def is_layered(path: Path) -> bool:
    return path.suffix.lower() in READERS | EXPORTS


def require_reader() -> None:
    """An engine that was set up for release 0.1.0 lacks it."""
    if not find_spec("psd_tools"):
        raise CharacterGANError(
            "Layered art needs the libraries psd-tools and scipy. Run Set Up again, or install them with pip."
        )


def read_document(path: Path) -> Document:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise CharacterGANError(f"{path}: there is no such file.")
    if suffix in EXPORTS:
        raise CharacterGANError(f"{path}: {suffix} files cannot be read. {EXPORTS[suffix]}, and import that.")
    if path.stat().st_size > MAX_LAYERED_FILE_BYTES:
        raise CharacterGANError(f"{path}: larger than the limit of {MAX_LAYERED_FILE_BYTES >> 30} GB.")
    return import_module(f"{__package__}.{READERS[suffix]}").read(path)
