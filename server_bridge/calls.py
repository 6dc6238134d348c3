"""Every job that the worker can be asked for: its arguments, and in brackets its result. Needs only numpy.

`jobs/table.py` pairs each with the function that does it, and mypy checks that the two agree.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from charactergan.character.attachments.table import Cells
from charactergan.character.proposing.proposal import Proposal
from charactergan.character.rendered_keyframes import RenderedKeyframe
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.pose import Points, Pose
from charactergan.core.skeleton import Skeleton
from charactergan.motion.capture import Motion
from charactergan.motion.transfer.mesh import Mesh, Recording
from charactergan.motion.transfer.rigged import Rigged, TransferSettings
from charactergan.parts.preview import CutPreview
from charactergan.rendering.frame import Frame, RenderSettings
from charactergan.rigs.clip import RigClip
from charactergan.sheets.clip import Clip
from charactergan.sheets.hitbox import Hitbox
from charactergan.sheets.settings import HitboxShape, SheetSettings

Result = TypeVar("Result", covariant=True)
Added = Sequence[tuple[str, str, Path]]  # switch, state and file
Imported = tuple[Sequence[str], Sequence[str]]  # the drawings' names, and what the user should hear


class Call(Generic[Result]):
    """Crosses the pipe as its class's name and its fields."""


@dataclass(frozen=True)
class Render(Call[Frame]):
    model: Path
    pose: Pose
    settings: RenderSettings


@dataclass(frozen=True)
class Draft(Call[Frame]):
    model: Path
    pose: Pose
    step: int


@dataclass(frozen=True)
class Bounds(Call[Canvas]):
    model: Path
    poses: Sequence[Pose]
    settings: RenderSettings
    least: Canvas


@dataclass(frozen=True)
class Device(Call[str]):
    model: Path


@dataclass(frozen=True)
class Bake(Call[Sequence[Path]]):
    model: Path
    settings: RenderSettings
    canvas: Canvas
    poses: Mapping[Path, Pose]
    blend: str  # as the stamps name it
    replacing: Sequence[str | None]  # the other names whose frames may be replaced


@dataclass(frozen=True)
class FrameCost(Call[tuple[float, float]]):
    model: Path
    settings: RenderSettings
    canvas: Canvas
    poses: Sequence[Pose]


@dataclass(frozen=True)
class Reframe(Call[None]):
    copies: Sequence[tuple[Path, Path]]
    source: Canvas
    target: Canvas


@dataclass(frozen=True)
class Stretch(Call[None]):
    path: Path
    box: Canvas
    mirrored: bool
    target: Canvas


@dataclass(frozen=True)
class Rig(Call[tuple[str, Sequence[str]]]):
    model: Path
    clips: Sequence[RigClip]
    path: Path
    settings: RenderSettings


@dataclass(frozen=True)
class Sheet(Call[tuple[str, Sequence[str]]]):
    clips: Sequence[Clip]
    path: Path
    settings: SheetSettings


@dataclass(frozen=True)
class PartHitboxes(Call[Sequence[Hitbox]]):
    model: Path


@dataclass(frozen=True)
class HitboxShapes(Call[Mapping[str, Points]]):
    model: Path
    pose: Pose
    settings: RenderSettings
    hitboxes: Sequence[Hitbox]
    shape: HitboxShape


@dataclass(frozen=True)
class Compare(Call[Sequence[str]]):
    path: Path
    versions: Mapping[int, Path]
    settings: RenderSettings
    skeleton: Skeleton
    clips: Mapping[str, Sequence[Pose]]
    fps: float


@dataclass(frozen=True)
class Attach(Call[Added]):
    model: Path
    folder: Path
    rows: Sequence[Cells]


@dataclass(frozen=True)
class AttachFrame(Call[Added]):
    model: Path
    folder: Path
    pose: Pose
    settings: RenderSettings
    stem: str


@dataclass(frozen=True)
class Detach(Call[Added]):
    model: Path
    folder: Path
    switch: str
    state: str


@dataclass(frozen=True)
class Cut(Call[CutPreview]):
    folder: Path
    drawing: str


@dataclass(frozen=True)
class WriteParts(Call[Sequence[str]]):
    model: Path
    path: Path


@dataclass(frozen=True)
class Repaint(Call[Sequence[str]]):
    model: Path
    folder: Path
    path: Path
    source: Path


@dataclass(frozen=True)
class Import(Call[Imported]):
    sources: Sequence[Path]
    folder: Path
    grid: tuple[int, int] | None
    poses: str


@dataclass(frozen=True)
class ImportKeyframes(Call[Imported]):
    name: str
    keyframes: Sequence[RenderedKeyframe]
    folder: Path


@dataclass(frozen=True)
class CutOuts(Call[tuple[Mapping[str, tuple[Canvas, Pixels, Pixels]], str]]):
    folder: Path


@dataclass(frozen=True)
class Propose(Call[Proposal]):
    folder: Path
    drawing: str
    may_download: bool


@dataclass(frozen=True)
class FetchBackbone(Call[Path]):
    """The weights that proposing a first drawing needs."""


@dataclass(frozen=True)
class FrameToDrawing(Call[Path]):
    model: Path
    pose: Pose
    settings: RenderSettings
    folder: Path
    stem: str


@dataclass(frozen=True)
class Transfer(Call[Rigged]):
    recording: Recording
    target: Mesh
    cage: Mesh
    settings: TransferSettings


@dataclass(frozen=True)
class MeshMotion(Call[tuple[Motion, Sequence[str]]]):
    recording: Recording
    fps: float
    settings: TransferSettings
