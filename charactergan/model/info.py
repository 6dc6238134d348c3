"""What a model file says of itself in its header. Needs only numpy, so Blender reads it too."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.from_json import pose_from_json, skeleton_from_json
from charactergan.core.limits import MAX_CANVAS_SIDE
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError
from charactergan.network.config import GeneratorConfig

FORMAT_VERSION = 3
_KEY = "charactergan"
_LARGEST_HEADER = 50_000_000


@dataclass(frozen=True, eq=False)
class ModelInfo:
    skeleton: Skeleton
    canvas: Canvas
    poses: dict[str, Pose]  # the drawings', by name
    rest: Pose  # the plainest of them, with no keypoint hidden
    preset: str
    generator: GeneratorConfig | None  # a puppet draws a model that has none
    pieces: int  # the most separate pieces that a drawing has
    crisp: bool  # the drawings have nothing see-through but their edges
    fingerprint: str = ""  # of the weights

    @property
    def layers(self) -> list[int]:
        """Those that can be drawn apart, back to front."""
        drawn = {layer for pose in self.poses.values() for layer in pose.layers}
        return (
            [0]
            if self.generator and not self.generator.layered
            else sorted(drawn.union(self.skeleton.layers))
        )

    def metadata(self) -> dict[str, str]:
        def plain(points: np.ndarray) -> list[list[float | None]]:
            return np.where(np.isnan(points), np.array(None), points).tolist()

        return {_KEY: json.dumps({"format": FORMAT_VERSION, **asdict(self)}, default=plain)}


def read_info(path: Path) -> ModelInfo:
    fields = _header_fields(path)
    with reading_model(path):
        if fields["format"] > FORMAT_VERSION:
            raise CharacterGANError(f"{path}: this model is from a newer CharacterGAN. Update to open it.")
        skeleton, canvas = skeleton_from_json(fields["skeleton"]), Canvas(**fields["canvas"])
        if not all(type(number) is int and abs(number) <= MAX_CANVAS_SIDE for number in astuple(canvas)):
            raise ValueError("its size is past the limits")
        poses = {name: pose_from_json(skeleton, pose) for name, pose in fields["poses"].items()}
        rest = pose_from_json(skeleton, fields["rest"])
        if min(canvas.width, canvas.height) < 1 or rest.hidden.any():
            raise ValueError("its canvas or its rest pose is empty")
        return ModelInfo(
            skeleton,
            canvas,
            poses,
            rest,
            str(fields["preset"]),
            _generator(fields),
            int(fields["pieces"]),
            bool(fields["crisp"]),
            str(fields["fingerprint"]),
        )


def read_format(path: Path) -> int:
    return int(_header_fields(path)["format"])


def _generator(fields: Any) -> GeneratorConfig | None:
    if fields["format"] < 3:
        # Beside a puppet, the generator of these formats changed nothing that could be seen.
        config = None if fields["design"].pop("guided") else fields["design"]
    else:
        config = fields["generator"]
    if config and config["blocks"] > 100:
        raise ValueError("its size is past the limits")
    return GeneratorConfig(**config | {"widths": tuple(config["widths"])}) if config else None


@contextmanager
def reading_model(path: Path) -> Iterator[None]:
    """Whatever a damaged file makes go wrong in the block becomes one message."""
    try:
        yield
    except CharacterGANError:
        raise
    except Exception as error:
        raise CharacterGANError(
            f"{path}: the model is damaged or cut off ({error}). Train it again."
        ) from error


def is_model(path: Path) -> bool:
    """Whether it is meant as one, however old, new or damaged."""
    return bool(_header(path))


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = file.read(length) if length < _LARGEST_HEADER else b""
    return header if header.startswith(b"{") and f'"{_KEY}"'.encode() in header else b""


def _header_fields(path: Path) -> Any:
    if not path.is_file():
        cause = "this is a folder, not a model" if path.is_dir() else "there is no such file"
        raise CharacterGANError(
            f"{path}: {cause}. `charactergan train` makes a model from a character folder."
        )
    header = _header(path)
    if not header:
        raise CharacterGANError(f"{path}: this is not a CharacterGAN model.")
    with reading_model(path):
        tensors = json.loads(header)
        fields = json.loads(tensors.pop("__metadata__")[_KEY])
        if (
            8 + len(header) + max(tensor["data_offsets"][1] for tensor in tensors.values())
            > path.stat().st_size
        ):
            raise ValueError("the file is too short")
        return fields
