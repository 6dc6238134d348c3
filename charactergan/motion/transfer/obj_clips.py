"""A pose as one OBJ file, and a clip as a folder of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from charactergan.character.layout import files_in
from charactergan.core.files import head_of, is_same_file, replacing_all, require_replaceable
from charactergan.core.limits import MAX_MESH_FRAMES
from charactergan.core.plane import Floats
from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.mesh import Recording, record
from charactergan.motion.transfer.obj import Obj, read_obj, read_vertices
from charactergan.motion.transfer.obj_template import HEADING, Template
from charactergan.motion.transfer.rigged import Rigged

Report = Callable[[float], None]


def frames_in(clip: Path, besides: Sequence[Path]) -> list[Path]:
    """A rest pose or a target that lies among numbered frames is no frame, unless it is numbered too."""
    if not clip.is_dir():
        return [clip]
    others = {path.resolve() for path in besides if not path.stem[-1:].isdigit()}
    frames = [
        path for path in files_in(clip) if path.suffix.lower() == ".obj" and path.resolve() not in others
    ]
    if not 0 < len(frames) <= MAX_MESH_FRAMES:
        raise CharacterGANError(f"{clip} has {len(frames)} .obj frames. A clip has 1 to {MAX_MESH_FRAMES}.")
    return frames


def read_recording(rest: Path, frames: Sequence[Path], report: Report) -> Recording:
    mesh = read_obj(rest).mesh
    some = mesh.triangles[:: len(mesh.triangles) // 1000 + 1]

    def size(vertices: Floats) -> float:
        return float(np.linalg.norm(vertices[some] - vertices[np.roll(some, 1, axis=1)], axis=-1).mean())

    def checked() -> Iterator[Floats]:
        for done, path in enumerate(frames):
            report(done / len(frames))
            vertices = read_vertices(path)
            if len(vertices) != len(mesh.vertices):
                raise CharacterGANError(
                    f"{path} has {len(vertices)} vertices and {rest} has {len(mesh.vertices)}. "
                    "They must be the same mesh."
                )
            if not 0.6 * size(mesh.vertices) <= size(vertices) <= 1.6 * size(mesh.vertices):
                raise CharacterGANError(
                    f"{path} has another scale than {rest}, or its vertices in another order."
                )
            yield vertices

    return record(mesh, checked())


def outputs_for(clip: Path, frames: Sequence[Path], output: Path, inputs: Sequence[Path]) -> list[Path]:
    """A clip's frames keep their names, and replace only files that we wrote and that are not `inputs`."""
    if not clip.is_dir():
        if output.suffix.lower() != ".obj" or output.is_dir():
            raise CharacterGANError(f"{output}: one pose is written as one .obj file.")
        require_replaceable(output, "posed mesh", _is_ours)
        return [output]
    if output.suffix.lower() == ".obj":
        raise CharacterGANError(f"{output}: a clip is written as a folder. Name one.")
    if output.resolve() == clip.resolve():
        raise CharacterGANError(f"{output} holds the source's frames. Choose another folder.")
    outputs = [output / frame.name for frame in frames]
    for path in filter(Path.exists, outputs):
        if not _is_ours(path):
            raise CharacterGANError(f"{path} is not one of our frames. Choose another folder.")
        if any(is_same_file(path, each) for each in inputs):
            raise CharacterGANError(f"Writing {path} would destroy its own input. Choose another folder.")
    return outputs


def write_frames(outputs: Sequence[Path], obj: Obj, rigged: Rigged, report: Report) -> None:
    template = Template(obj, rigged.weights, outputs[0].parent)
    with replacing_all(outputs) as scratches, ThreadPoolExecutor(2) as pool:
        written = pool.map(
            lambda path, transforms: scratches[path].write_bytes(template.posed(transforms)),
            outputs,
            rigged.transforms,
        )
        for done, _ in enumerate(written):
            report(done / len(outputs))


def remove_stale(written: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Our frames of a longer clip, which would be played after these: the same names but for the numbers."""
    clips = {_unnumbered(path) for path in written}
    # By identity, since a disk may ignore letter case or respell accents.
    kept = {path.stat().st_ino for path in (*written, *inputs)}
    for path in files_in(written[0].parent):
        if _unnumbered(path) in clips and path.stat().st_ino not in kept and _is_ours(path):
            path.unlink()


def _unnumbered(path: Path) -> str:
    return re.sub(r"\d+(?=\D*$)", "#", path.name)


def _is_ours(path: Path) -> bool:
    return head_of(path, len(HEADING)) == HEADING
