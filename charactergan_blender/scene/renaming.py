"""A keypoint that was renamed is known by where it is in the drawings, and keeps all that is its own."""

import json
import math
from statistics import median

from bpy.types import Object

from charactergan.model.info import ModelInfo

REMEMBERED_DRAWINGS = 8
SAME_SPOT = 0.01  # of the canvas's longer side

Spots = dict[str, list[float]]  # by drawing


def follow_renamed_keypoints(plane: Object, info: ModelInfo) -> None:
    """Also notes where each keypoint is, for the next model."""
    keypoints, labels = plane.charactergan.keypoints, info.skeleton.keypoints
    gone = {k.name: json.loads(k.spots) for k in keypoints if k.name not in labels and k.spots}
    new = {label: _spots(info, index) for index, label in enumerate(labels) if label not in keypoints}
    pairs = sorted((_distance(gone[old], new[label]), old, label) for old in gone for label in new)
    for distance, old, label in pairs:
        near = distance <= SAME_SPOT * max(info.canvas.width, info.canvas.height)
        if near and old in keypoints and label not in keypoints:
            _rename(plane, old, label)
    note_spots(plane, info)


def note_spots(plane: Object, info: ModelInfo) -> None:
    for index, label in enumerate(info.skeleton.keypoints):
        if keypoint := plane.charactergan.keypoints.get(label):
            spots = json.dumps(dict(list(_spots(info, index).items())[:REMEMBERED_DRAWINGS]))
            if keypoint.spots != spots:
                keypoint.spots = spots


def _spots(info: ModelInfo, keypoint: int) -> Spots:
    seen = ((name, pose) for name, pose in info.poses.items() if not pose.hidden[keypoint])
    return {name: pose.points[keypoint].round(1).tolist() for name, pose in seen}


def _distance(these: Spots, those: Spots) -> float:
    return median([math.dist(these[name], those[name]) for name in these.keys() & those.keys()] or [math.inf])


def _rename(plane: Object, old: str, new: str) -> None:
    settings = plane.charactergan
    keypoint, armature = settings.keypoints[old], settings.armature
    if keypoint.empty and keypoint.empty.name.rsplit(".", 1)[0] == old:
        keypoint.empty.name = new
    if armature and keypoint.target == armature and keypoint.bone == old and old in armature.data.bones:
        armature.data.bones[old].name = new
    tables = [
        settings.keypoints,
        settings.looks,
        plane.charactergan_follow.springs,
        plane.charactergan_capture.table,
    ]
    for table in (*tables, *([armature.charactergan.looks] if armature else [])):
        if old in table:
            table[old].name = new
