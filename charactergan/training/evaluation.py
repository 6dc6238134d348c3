"""How well a character's unseen poses come out: train without them, draw them, compare."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from charactergan.character.character import Drawing
from charactergan.character.folder import read_character
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.pace import Progress
from charactergan.core.plane import as_complex
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton, bone_dots
from charactergan.errors import CharacterGANError
from charactergan.model.model import Model
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.training import loop
from charactergan.training.lpips import Lpips
from charactergan.training.metrics import Figures, figures_of, on_white
from charactergan.training.settings import TrainingSettings

UNREFINED = RenderSettings(refine=False)  # as the paper measures


@dataclass(frozen=True, eq=False)
class Trial:
    name: str
    true: Pixels
    ours: Pixels
    figures: Figures
    limbs: dict[str, dict[str, float]]  # per keypoint, its novelty and the RMS error around it

    @property
    def novelty(self) -> float:
        """Of the limb farthest from every drawing."""
        return max(limb["novelty"] for limb in self.limbs.values())


def evaluate(
    folder: Path,
    test: Path | None = None,
    every: int = 1,
    training: TrainingSettings = loop.DEFAULTS,
    rendering: RenderSettings = UNREFINED,
    report: Callable[[float], None] = lambda done: None,
) -> Iterator[Trial]:
    """With test drawings (`test`, or the folder's own test/) it trains once; otherwise once for each drawing
    that it leaves out. Either way it takes every `every`th."""
    character = read_character(folder)
    if test is None and (folder / "test").is_dir():
        test = folder / "test"
    rounds: list[tuple[tuple[str, ...], Skeleton, Sequence[Drawing]]]
    if test:
        unseen = read_character(test)
        if odd := set(unseen.skeleton.keypoints) ^ set(character.skeleton.keypoints):
            raise CharacterGANError(
                f"The test drawings and the character differ in these keypoints: {', '.join(sorted(odd))}."
            )
        rounds = [((), unseen.skeleton, unseen.drawings[::every])]
    elif len(character.drawings) < 2:
        raise CharacterGANError(
            f"{folder}: leaving one out takes 2 drawings at least. Add one, or give --test."
        )
    else:
        rounds = [((drawing.name,), character.skeleton, [drawing]) for drawing in character.drawings[::every]]

    lpips = Lpips()

    def report_round(index: int, progress: Progress) -> None:
        report((index + progress.done) / len(rounds))

    for index, (excluded, skeleton, drawings) in enumerate(rounds):
        # Read again, since the cut-out of one drawing takes evidence from the others.
        seen = read_character(folder, excluded) if excluded else character
        poses = [drawing.pose.carried_over(skeleton, seen.skeleton) for drawing in drawings]
        model = loop.train(seen, None, training, partial(report_round, index))
        renderer = Renderer(model)
        for drawing, pose in zip(drawings, poses, strict=True):
            true = drawing.uncut
            frame = renderer.render(pose, rendering)
            ours = frame.on(Canvas.of(true))
            errors = _errors_per_keypoint(model, pose, on_white(ours), on_white(true))
            limbs = {
                label: {"novelty": novelty, "error": error}
                for label, novelty, error in zip(seen.skeleton.keypoints, frame.novelty, errors, strict=True)
            }
            yield Trial(drawing.name, true, ours, figures_of(ours, true, lpips, drawing.pixels), limbs)


def _errors_per_keypoint(model: Model, pose: Pose, ours: np.ndarray, true: np.ndarray) -> list[float]:
    """A pixel that is not white counts for the keypoint at the nearer end of the nearest bone."""
    dots = bone_dots(model.info.skeleton)
    dots = dots[dots @ pose.hidden == 0]
    bones = dots @ np.nan_to_num(as_complex(pose.points))
    y, x = np.nonzero(np.minimum(ours, true).min(2) < 0.9)
    pixels = np.array_split(x + 1j * y, 1 + len(x) // 10_000)
    owners = dots.argmax(1)[np.concatenate([np.abs(some[:, None] - bones).argmin(1) for some in pixels])]
    squared = ((ours - true)[y, x] ** 2).mean(1)
    sums, counts = (np.bincount(owners, weights, len(pose.points)) for weights in (squared, None))
    return np.sqrt(sums / counts.clip(min=1)).tolist()
