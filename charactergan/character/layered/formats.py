"""The layered formats that are read, and what to do about those that are not."""

from importlib import import_module
from pathlib import Path

from charactergan.character.layered.document import Document
from charactergan.core.files import require_file
from charactergan.core.limits import MAX_LAYERED_FILE_BYTES
from charactergan.errors import CharacterGANError

READERS = {".psd": "photoshop", ".psb": "photoshop", ".ora": "openraster"}  # loaded when they are needed
EXPORTS = {
    ".kra": "In Krita, choose File > Export and the type OpenRaster (.ora) or Photoshop (.psd)",
    ".krz": "In Krita, choose File > Export and the type OpenRaster (.ora) or Photoshop (.psd)",
    ".xcf": "In GIMP, choose File > Export As and end the name with .ora or .psd",
    ".clip": "In Clip Studio Paint, save a duplicate as .psd",
    ".procreate": "In Procreate, share it as PSD",
    ".afphoto": "In Affinity, export it as PSD",
    ".afdesign": "In Affinity, export it as PSD",
    ".ase": "In Aseprite, export a sprite sheet or a GIF",
    ".aseprite": "In Aseprite, export a sprite sheet or a GIF",
    **dict.fromkeys((".heic", ".heif", ".avif", ".svg"), "Save it as PNG or JPEG"),
}


def is_layered(path: Path) -> bool:
    return path.suffix.lower() in READERS | EXPORTS


def read_document(path: Path) -> Document:
    suffix = path.suffix.lower()
    require_file(path, "layered", MAX_LAYERED_FILE_BYTES)
    if suffix in EXPORTS:
        raise CharacterGANError(f"{path}: {suffix} files cannot be read. {EXPORTS[suffix]}, and import that.")
    return import_module(f"{__package__}.{READERS[suffix]}").read(path)
