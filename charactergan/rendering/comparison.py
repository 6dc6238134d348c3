"""Clips as two models draw them, side by side on one page that a browser plays."""

import base64
import io
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from string import Template

import numpy as np
from PIL import Image

from charactergan.character.canvas import Pixels, union
from charactergan.character.pose import Pose
from charactergan.character.skeleton import Skeleton
from charactergan.errors import require_range
from charactergan.files import write_whole
from charactergan.limits import MAX_CANVAS_SIDE, MAX_COMPARED_FRAMES
from charactergan.rendering.frame import Frame
from charactergan.rendering.reel import Reel

NOTICED = 32  # of 255, in any channel
BACKDROP = (222, 222, 222)
MARK = (255, 0, 90)
TURN = 12  # frames
WIDEST = 2400  # pixels, of the three pictures together


def write_comparison(
    path: Path,
    reels: Mapping[int, Reel],
    skeleton: Skeleton,
    clips: Mapping[str, Sequence[Pose]],
    fps: float,
    report: Callable[[float], None],
) -> list[str]:
    """`reels` has two versions by number, and the poses are for `skeleton`. Returns each clip's verdict."""
    total = sum(map(len, clips.values()))
    require_range("number of frames to compare", total, 1, MAX_COMPARED_FRAMES)
    shown, shares = [], list[float]()
    for name, poses in clips.items():
        posed = [(reel, [_posed_for(reel, skeleton, pose) for pose in poses]) for reel in reels.values()]
        canvas = union(reel.renderer.info.canvas for reel in reels.values())
        for reel, own in posed:
            canvas = reel.canvas(own, canvas, lambda _: report(len(shares) / total))
        require_range("side of the canvas", max(canvas.width, canvas.height), 1, MAX_CANVAS_SIDE)
        pictures = []
        for before, after in zip(*(_in_turns(reel, own) for reel, own in posed), strict=True):
            picture, share = _side_by_side(before.on(canvas), after.on(canvas))
            pictures.append(picture)
            shares.append(share)
            report(len(shares) / total)
        most, worst = max(shares[-len(poses) :]), int(np.argmax(shares[-len(poses) :]))
        verdict = (
            f"frame {worst + 1} changes most, in {most:.1%} of the character" if most else "no visible change"
        )
        shown.append({"title": f"{name}: {verdict}.", "worst": worst, "pictures": pictures})
    data = json.dumps({"sides": [f"Version {number}" for number in reels], "fps": fps, "clips": shown})
    template = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    write_whole(path, template.substitute(data=data.replace("<", "\\u003c")).encode())
    return [str(clip["title"]) for clip in shown]


def _in_turns(reel: Reel, poses: Sequence[Pose]) -> Iterator[Frame]:
    """A reel has the cores to itself while it draws, so the two cannot go frame by frame."""
    for first in range(0, len(poses), TURN):
        yield from list(reel.frames(poses[first : first + TURN]))


def _posed_for(reel: Reel, source: Skeleton, pose: Pose) -> Pose:
    """By name. A keypoint that the pose lacks is hidden, and a state that the model lacks is dropped."""
    target = reel.renderer.info.skeleton
    blank = Pose.of(target, np.full((len(target.keypoints), 2), np.nan))
    points, states, layers = blank.points, list(blank.states), list(blank.layers)
    for index, label in enumerate(target.keypoints):
        if label in source.keypoints:
            own = source.keypoints.index(label)
            points[index], layers[index] = pose.points[own], pose.layers[own]
            if pose.states[own] in target.states[index]:
                states[index] = pose.states[own]
    attached = {(switch.name, state) for switch in target.switches for state in switch.states}
    switches = tuple(choice for choice in pose.switches if (choice.switch, choice.state) in attached)
    return replace(pose, points=points, states=tuple(states), layers=tuple(layers), switches=switches)


def _side_by_side(before: Pixels, after: Pixels) -> tuple[str, float]:
    """Both, and a map of what differs, as an address for the page; and the share that differs."""
    pair = Image.fromarray(np.hstack([before, after]))
    flat = Image.alpha_composite(Image.new("RGBA", pair.size, BACKDROP), pair).convert("RGB")
    old, new = np.hsplit(np.asarray(flat), 2)
    apart = np.maximum(
        np.abs(old - new.astype(int)).max(axis=2), abs(before[..., 3] - after[..., 3].astype(int))
    )
    marked = np.where(apart[..., None] > NOTICED, np.array(MARK, np.uint8), 191 + new // 4)
    picture, file = Image.fromarray(np.hstack([old, new, marked])), io.BytesIO()
    picture.thumbnail((WIDEST, WIDEST))
    picture.save(file, "WEBP", quality=92, method=0)
    share = float((apart > NOTICED).sum() / max(int((before[..., 3] | after[..., 3]).astype(bool).sum()), 1))
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}", share
