"""Whether a model gives its drawings back, and if not, why."""

import numpy as np

from charactergan.character.character import Character, Drawing
from charactergan.core.canvas import Canvas, reframed, union
from charactergan.core.plane import as_complex
from charactergan.model.model import Model
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.training.metrics import blemished

# Of the character's area: the blemish that is pointed out, and that makes the training a failure.
NOTICED, FAILED = 0.02, 0.05
SAME_POSE = 0.02  # in character sizes
MOST_TOLD = 3


def unfaithful_drawings(model: Model, character: Character) -> tuple[str, bool]:
    """A sentence or two for each of the worst, and whether any has failed."""
    renderer, faults = Renderer(model), []
    for number, drawing in enumerate(character.drawings):
        frame = renderer.render(drawing.pose, RenderSettings(fix=False))
        canvas = union([frame.box, Canvas.of(drawing.pixels)])
        ours, true = frame.on(canvas), reframed(drawing.pixels, Canvas.of(drawing.pixels), canvas)
        rows, columns = np.nonzero(blemished(ours, true))
        if (share := len(rows) / model.size**2) > NOTICED:
            spots = complex(canvas.left, canvas.top) + columns + 1j * rows
            is_missing = np.mean(true[rows, columns, 3] > ours[rows, columns, 3]) > 0.5
            cause = _cause(model, number, drawing, spots, is_missing)
            faults.append((share, f"{drawing.name} is {share:.0%} wrong{cause}"))
    told = [text for _, text in sorted(faults, reverse=True)[:MOST_TOLD]]
    told += [f"So are {len(faults) - MOST_TOLD} more."] * (len(faults) > MOST_TOLD)
    return " ".join(told), any(share > FAILED for share, _ in faults)


def _cause(model: Model, number: int, drawing: Drawing, spots: np.ndarray, is_missing: np.bool_) -> str:
    moves = model.drawn - model.drawn[number]
    alike = np.abs(moves - moves.mean(1, keepdims=True)).max(1) < SAME_POSE * model.size
    for (name, pose), is_alike in zip(model.info.poses.items(), alike, strict=True):
        if is_alike and name != drawing.name and pose.states == drawing.pose.states:
            return (
                f": {name} has the same pose and another picture. Give one of them a state, or leave it out."
            )
    away = np.nan_to_num(
        np.abs(spots[:: len(spots) // 1000 + 1, None] - as_complex(drawing.pose.points)), nan=np.inf
    )
    keypoint = model.info.skeleton.keypoints[np.bincount(away.argmin(1)).argmax()]
    if is_missing:
        return (
            f", mostly near {keypoint}: it shows something that the other drawings lack. "
            "If its keypoints are right, give that one a state, or attach the thing as a prop."
        )
    return f", mostly near {keypoint}: no pose of the parts looks like it. Check its keypoints and layers."
