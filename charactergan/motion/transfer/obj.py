"""Reading Wavefront OBJ files. They stay bytes, so names in any encoding are written back as they came."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from charactergan.core.files import require_file
from charactergan.core.limits import MAX_MESH_COORDINATE, MAX_MESH_FILE_BYTES
from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.mesh import Indices, Mesh, require_size

VERTEX, NORMAL, FACE = (re.compile(rb"\n[ \t]*%b[ \t]([^\n#]*)" % word) for word in (b"v", b"vn", b"f"))
CORNER = re.compile(rb"([+-]?\d{1,9})(?:/([+-]?\d*)(?:/([+-]?\d{1,9})?)?)?")


@dataclass(frozen=True, eq=False)
class Obj:
    path: Path
    text: bytes
    mesh: Mesh
    normals: Floats  # [normal, 3]
    sides: Indices  # [face]
    corners: Indices  # [corner, (vertex, normal or -1)], face by face
    textures: Sequence[bytes]  # each corner's UV index, as it was written


def read_vertices(path: Path) -> Floats:
    return _vertices(path, _text(path))


def read_obj(path: Path) -> Obj:
    text = _text(path)
    vertices, faces = _vertices(path, text), FACE.findall(text)
    words = [face.split() for face in faces]
    sides = np.array(list(map(len, words)), int)
    require_size(str(path), len(vertices), int(sides.sum()) - 2 * len(sides))
    owners = np.repeat(np.arange(len(sides)), sides)  # each corner's face
    corners = [CORNER.fullmatch(word) for face in words for word in face]
    if None in corners:
        raise _fault(
            path, text, FACE, owners[corners.index(None)], "a face's corners read like 1, 1/2 or 1/2/3"
        )
    parts = [corner.groups(b"") for corner in corners if corner]
    numbers = np.array([(int(vertex), int(normal or 0)) for vertex, _, normal in parts], int).reshape(-1, 2)

    normals = _triples(path, text, NORMAL)
    for column, (pattern, count) in enumerate(((VERTEX, len(vertices)), (NORMAL, len(normals)))):
        written = numbers[:, column].copy()
        if (written < 0).any():  # counted back from the face
            before = np.searchsorted(_starts(text, pattern), _starts(text, FACE))[owners]
            numbers[:, column] += (written < 0) * (before + 1)
        wrong = ((numbers[:, column] < 1) | (numbers[:, column] > count)) & (
            (written != 0) | (pattern is VERTEX)
        )
        if wrong.any():
            lack = f"there is no {('vertex', 'normal')[column]} {written[wrong][0]}"
            raise _fault(path, text, FACE, owners[wrong][0], lack)

    firsts = (sides.cumsum() - sides)[owners]
    lasts = np.flatnonzero(np.arange(len(owners)) - firsts > 1)
    triangles = numbers[np.stack([firsts[lasts], lasts - 1, lasts], -1), 0] - 1
    mesh = Mesh(str(path), vertices, triangles)
    return Obj(path, text, mesh, normals, sides, numbers - 1, [texture for _, texture, _ in parts])


def _text(path: Path) -> bytes:
    """With a line break in front, and each statement on one line. Lines keep their numbers."""
    require_file(path, "mesh", MAX_MESH_FILE_BYTES)
    text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    text = b"\n" + text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\\\n" not in text:
        return text
    continued = re.compile(rb"(?m)^(?![ \t]*#)(?:.*\\\n)+.*")
    return continued.sub(lambda found: found[0].replace(b"\\\n", b" ") + b"\n" * found[0].count(b"\n"), text)


def _vertices(path: Path, text: bytes) -> Floats:
    vertices = _triples(path, text, VERTEX)
    if not len(vertices):
        raise CharacterGANError(
            f"{path}: not an OBJ file in ASCII or UTF-8, which has lines such as v 1 2 3."
        )
    return vertices


def _triples(path: Path, text: bytes, pattern: re.Pattern[bytes]) -> Floats:
    rows = pattern.findall(text)
    require_size(str(path), len(rows) * (pattern is VERTEX), 0)
    if (values := _numbers(rows)) is None:
        low, high = 0, len(rows)  # the first bad row lies between these
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if _numbers(rows[low:middle]) is None else (middle, high)
        raise _fault(path, text, pattern, low, f"three numbers under {MAX_MESH_COORDINATE:,} should follow")
    return values


def _numbers(rows: Sequence[bytes]) -> Floats | None:
    try:  # Exporters that follow the computer's language write decimal commas.
        lines = b"\n".join([b"0 0 0", *rows]).replace(b",", b".").split(b"\n")
        values = np.loadtxt(lines, usecols=(0, 1, 2), ndmin=2)[1:]
    except ValueError:
        return None
    return values if len(values) == len(rows) and (np.abs(values) < MAX_MESH_COORDINATE).all() else None


def _starts(text: bytes, pattern: re.Pattern[bytes]) -> list[int]:
    return [found.start() for found in pattern.finditer(text)]


def _fault(path: Path, text: bytes, pattern: re.Pattern[bytes], row: int, cause: str) -> CharacterGANError:
    line = text.count(b"\n", 0, _starts(text, pattern)[row] + 1)
    return CharacterGANError(f"{path}, line {line}: {cause}.")
