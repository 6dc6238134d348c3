"""An OBJ file again, in another pose: only its positions and normals change."""

import os
import re
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.mesh import normalised
from charactergan.motion.transfer.obj import FACE, NORMAL, Obj
from charactergan.motion.transfer.rigged import applied, blend

HEADING = b"# Posed by CharacterGAN"
POSITION = re.compile(rb"\n[ \t]*v(?:[ \t]+[^\s#]+){3}")
MATERIALS = re.compile(rb"(\n[ \t]*mtllib[ \t]+)([^\n]*\S)")
DIGITS = 8
SLOT = b" " * 3 * (DIGITS + 3)  # for three numbers, each with a space, a sign and a point
QUADS = np.frombuffer(b"".join(b"%04d" % number for number in range(10_000)), np.uint32)


class Template:
    """The numbers have a fixed width, so that a frame is written without formatting them one by one."""

    def __init__(self, obj: Obj, weights: Floats, folder: Path) -> None:
        self.vertices, self.weights = obj.mesh.vertices, weights
        text = MATERIALS.sub(lambda found: found[1] + _materials(found[2], obj.path.parent, folder), obj.text)
        # Faces that share a normal at rest need not do so in a pose, so each vertex gets its own.
        shaded = obj.corners[:, 1] >= 0
        keys = obj.corners[shaded].astype(np.int64) @ (len(obj.normals), 1)  # numpy 1 has int32 on Windows
        pairs, numbers = np.unique(keys, return_inverse=True)
        self.owners, normals = np.divmod(pairs, max(len(obj.normals), 1))
        self.normals = obj.normals[normals]
        text = NORMAL.sub(b"", text.removeprefix(b"\n" + HEADING))
        if len(pairs):
            renumbered = np.zeros(len(shaded), int)
            renumbered[shaded] = numbers + 1
            text = _with_normals(text, obj, renumbered.tolist())
        text = HEADING + (b"\nvn" + SLOT) * len(pairs) + POSITION.sub(b"\nv" + SLOT, text)
        self.text = np.frombuffer(text, np.uint8)
        self.slots = np.array([found.end() - len(SLOT) for found in re.finditer(rb"\nvn?" + SLOT, text)])

    def posed(self, transforms: Floats) -> bytes:
        each, text = blend(self.weights, transforms), self.text.copy()
        slots, count = sliding_window_view(text, len(SLOT), writeable=True), len(self.normals)
        normals = np.einsum("nij,nj->ni", each.take(self.owners, 0)[..., :3], self.normals)
        slots[self.slots[:count]] = _spelled(normalised(normals))
        slots[self.slots[count:]] = _spelled(applied(each, self.vertices))
        return text.tobytes()


def _with_normals(text: bytes, obj: Obj, normals: list[int]) -> bytes:
    words = [
        b"%d/%b/%d" % (vertex, texture, normal) if normal else (b"%d/%b" % (vertex, texture)).rstrip(b"/")
        for vertex, texture, normal in zip(
            (obj.corners[:, 0] + 1).tolist(), obj.textures, normals, strict=True
        )
    ]
    faces = zip(obj.sides.tolist(), obj.sides.cumsum().tolist(), strict=True)
    lines = (b"\nf " + b" ".join(words[end - sides : end]) for sides, end in faces)
    return FACE.sub(lambda _: next(lines), text)


def _materials(names: bytes, origin: Path, folder: Path) -> bytes:
    """The libraries as seen from `folder`. Spaces part their names, unless one file is called just that."""
    whole = os.fsdecode(names).strip('"')
    paths = [origin / name for name in ([whole] if os.path.isfile(origin / whole) else whole.split())]  # noqa: PTH113
    if origin.resolve() == folder.resolve() or not all(map(os.path.isfile, paths)):
        return names
    here = folder.resolve()
    found = (
        os.path.relpath(path, here) if path.drive == here.drive else path for path in map(Path.resolve, paths)
    )
    return b" ".join(os.fsencode(Path(path).as_posix()) for path in found)


def _spelled(triples: Floats) -> np.ndarray:
    """[triple, letter]"""
    whole = len(str(int(np.abs(triples).max(initial=0) * 1.000001)))
    if whole > DIGITS:
        raise CharacterGANError("The mesh would travel too far to be written.")
    digits = np.rint(np.abs(triples) * 10.0 ** (DIGITS - whole)).astype(np.int32)
    digits = QUADS[np.stack(np.divmod(digits, 10_000), -1)].view(np.uint8)
    letters = np.full((*triples.shape, DIGITS + 3), ord(" "), np.uint8)
    letters[..., 1] = np.where(triples < 0, ord("-"), ord(" "))
    letters[..., 2 : 2 + whole], letters[..., 2 + whole] = digits[..., :whole], ord(".")
    letters[..., 3 + whole :] = digits[..., whole:]
    return letters.reshape(-1, len(SLOT))
