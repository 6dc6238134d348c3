"""Generated figures and renders of rigs, as the backbone's features with their true landmarks."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor

from charactergan.character.proposing.backbone import patches_of
from charactergan.character.proposing.landmarks import LANDMARKS, SIDES
from charactergan.character.templates import TEMPLATES
from charactergan.core.alpha import straight
from charactergan.core.device import has_bfloat16
from charactergan.core.plane import as_complex, as_pairs
from pretraining.characters.figures import generated_figure
from pretraining.rig_renders import rig_drawing
from pretraining.truth import TrueDrawing

HELD_OUT_RIGS = ("pirate_henry", "space_frog", "women_witch", "sushi_panda")
RIG_SHARE, VARIED_SHARE, MIRRORED_SHARE = 0.25, 0.6, 0.15
SIZE = 100
HOMOLOGUES = {
    "Spine": "Torso",
    "Body": "Torso",
    "Beak": "Muzzle",
    **{
        f"{side}-{joint}": f"{side}-{landmark}"
        for side in SIDES
        for landmark, joints in {
            "Elbow": ("Front-Knee", "Wrist"),
            "Hand": ("Front-Foot", "Wing-Tip"),
            "Knee": ("Hock", "Ankle"),
            "Foot": ("Hind-Foot",),
        }.items()
        for joint in joints
    },
}


@dataclass(frozen=True, eq=False)
class Example:
    features: Tensor  # as in `Patches`
    places: Tensor
    landmarks: Tensor  # [landmark, 2] like `places`; NaN for those it lacks, and for all if it faces left
    template: int
    faces_left: bool
    is_rig: bool


def example(meshes: Path, seed: int, held_out: bool = False) -> Example:
    random = np.random.default_rng([seed, held_out])
    is_rig, own_seed = random.random() < (0.5 if held_out else RIG_SHARE), int(random.integers(2**40))
    if is_rig:
        rigs = [
            path.stem for path in sorted(meshes.glob("*.glb")) if (path.stem in HELD_OUT_RIGS) == held_out
        ]
        drawing = rig_drawing(meshes, own_seed, SIZE, random.random() < 0.7, random.choice(rigs))
    else:
        # Of two figures an animal is taken, since the generator makes few.
        figures = [generated_figure(own_seed + k) for k in range(1 + (seed % 3 == 0))]
        figure = min(figures, key=lambda each: each.design.template.startswith("biped"))
        drawing = figure.drawing(0, 0.85 * random.random() ** 1.5, SIZE)
    if random.random() < VARIED_SHARE:
        drawing = _in_another_medium(_reproportioned(drawing, random), random)
    faces_left = drawing.template != "biped_front" and random.random() < MIRRORED_SHARE

    warp = np.diag([-1 if faces_left else 1, 1]) + random.normal(0, [[0.1, 0.04], [0.03, 0.05]])
    height, width = drawing.picture.shape[:2]
    corners = np.array([[0, 0], [width, 0], [0, height], [width, height]]) @ warp.T
    shift = -corners.min(0)
    picture = cv2.warpAffine(drawing.picture, np.c_[warp, shift], np.ptp(corners, axis=0).astype(int) + 1)
    dtype = torch.bfloat16 if has_bfloat16(torch.device("cpu")) else torch.float32
    patches = patches_of(straight(np.asarray(picture, np.float32)), random.uniform(0.88, 1.12), dtype)
    known = landmarks_of(drawing.points)
    spots = np.array([known.get(name, complex(np.nan, np.nan)) for name in LANDMARKS])
    spots = as_complex((as_pairs(spots) - 0.5) @ warp.T + shift + 0.5)
    landmarks = torch.tensor(as_pairs((spots - patches.centre) / patches.size)).float()
    return Example(
        patches.features.bfloat16(),
        patches.places,
        landmarks * (np.nan if faces_left else 1),
        list(TEMPLATES).index(drawing.template),
        faces_left,
        is_rig,
    )


def _reproportioned(drawing: TrueDrawing, random: np.random.Generator) -> TrueDrawing:
    """Each quarter of its height and of its width is stretched on its own. Only picture and points follow."""
    spread = 0.15 if drawing.template.startswith("biped") else 0.3
    points, sources = as_pairs(np.array(list(drawing.points.values()))), []
    for axis, length in enumerate(drawing.picture.shape[1::-1]):
        before = np.linspace(0, length, 5)
        after = np.r_[0, (np.diff(before) * np.exp(random.normal(0, spread, 4))).cumsum()]
        points[:, axis] = np.interp(points[:, axis], before, after)
        sources.append(np.interp(np.arange(after[-1]) + 0.5, after, before).astype(np.float32) - 0.5)
    columns, rows = np.meshgrid(*sources)
    picture = np.asarray(cv2.remap(drawing.picture, columns, rows, cv2.INTER_LINEAR), np.float32)
    return replace(
        drawing, points=dict(zip(drawing.points, as_complex(points), strict=True)), picture=picture
    )


def _in_another_medium(drawing: TrueDrawing, random: np.random.Generator) -> TrueDrawing:
    """Now and then dark, pale, or a line drawing."""
    alpha, choice = drawing.picture[..., 3:], random.random()
    colours = (drawing.picture[..., :3] / alpha.clip(1e-3)).clip(0, 1)
    if choice < 0.07:
        edges = cv2.morphologyEx(drawing.picture, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
        colours = (1.2 - 3 * edges.max(2, keepdims=True)).clip(0.1, 1).repeat(3, 2)
    elif choice < 0.3:
        colours = colours ** np.float32(np.exp(random.normal(0.2, 0.6)))
    return replace(drawing, picture=np.dstack([colours * alpha, alpha]))


def landmarks_of(keypoints: dict[str, complex]) -> dict[str, complex]:
    """A template's keypoints under the landmarks' names."""
    points = {HOMOLOGUES.get(name, name): point for name, point in keypoints.items()}
    if "Neck" in points:
        points.setdefault("Chest", (points["Torso"] + points["Neck"]) / 2)
        points.setdefault("Pelvis", (points["Right-Hip"] + points["Left-Hip"]) / 2)
    return points
