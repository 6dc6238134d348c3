"""What no sheet format has room for: events, keypoints, hitboxes and the travel that was taken out."""

import math
from bisect import bisect_right
from pathlib import Path

import numpy as np

from charactergan.core.pose import Points, Pose
from charactergan.core.skeleton import Skeleton
from charactergan.sheets.formats import atlas
from charactergan.sheets.hitbox import Hitbox
from charactergan.sheets.timeline import Timeline, Track


def data_files(timeline: Timeline, path: Path, mark: str) -> dict[Path, str]:
    tracks, canvas = timeline.tracks, timeline.canvas
    if not any(
        t.events or t.clip.poses or t.clip.view or any(s.travel or s.shapes for s in t.sprites)
        for t in tracks
    ):
        return {}
    data = {
        "meta": atlas.maker(mark),
        "size": [canvas.width, canvas.height],
        "pivot": timeline.pivot,
        "clips": {track.name: _clip(timeline, track) for track in tracks},
    }
    return {path.with_suffix(".clips.json"): atlas.text(data)}


def _clip(timeline: Timeline, track: Track) -> atlas.Json:
    pivot = timeline.canvas.left + timeline.pivot[0], timeline.canvas.top + timeline.pivot[1]
    frames = []
    for index, (sprite, duration) in enumerate(zip(track.sprites, track.durations(), strict=True)):
        frame: atlas.Json = {"duration": duration, "travel": sprite.travel - track.sprites[0].travel}
        if sprite.pose and track.clip.skeleton:
            frame |= _pose(track.clip.skeleton, sprite.pose.with_points(sprite.pose.points - pivot))
        if track.clip.hitboxes:
            frame["hitboxes"] = [_hitbox(each, corners - pivot) for each, corners in track.hitboxes(index)]
        frames.append(frame)
    events = [
        {
            "name": e.name,
            "frame": bisect_right(track.starts, e.frame) - 1,
            "time": track.milliseconds(e.frame),
        }
        for e in track.events
    ]
    view = {"clip": track.clip.name, "view": track.clip.view} if track.clip.view else {}
    return view | {"loop": track.clip.loop, "fps": track.clip.fps, "events": events, "frames": frames}


def _hitbox(hitbox: Hitbox, corners: Points) -> atlas.Json:
    box = [round(float(value), 2) for value in (*corners.min(0), *np.ptp(corners, axis=0))]
    return {"name": hitbox.name, "group": hitbox.group, "box": box, "polygon": corners.round(2).tolist()}


def _pose(skeleton: Skeleton, pose: Pose) -> atlas.Json:
    """A keypoint's angle is that of the bone which ends in it: the hand's is the forearm's."""
    keypoints: atlas.Json = dict.fromkeys(skeleton.keypoints)
    hidden = pose.hidden
    for index, parent in skeleton.parents().items():
        if not hidden[index]:
            x, y = pose.points[index].tolist()
            angle = None
            if parent is not None and not hidden[parent]:
                dx, dy = pose.points[index] - pose.points[parent]
                angle = round(math.degrees(math.atan2(dy, dx)), 2)
            place = {"x": round(x, 2), "y": round(y, 2), "angle": angle}
            keypoints[skeleton.keypoints[index]] = place | {
                "layer": pose.layers[index],
                "state": pose.states[index],
            }
    for end in (end for end in pose.ends if not hidden[end.keypoint]):
        turn = -end.turn if pose.mirrored else end.turn  # as it is seen, like `angle`
        keypoints[skeleton.keypoints[end.keypoint]] |= {"turn": round(turn, 2), "scale": _rounded(end.scale)}
    squash = {"squash": _rounded(pose.squash)} if pose.squash != (1, 1) else {}
    switches = (
        {"switches": {choice.switch: choice.state for choice in pose.switches}} if pose.switches else {}
    )
    return {"mirrored": pose.mirrored, "keypoints": keypoints} | switches | squash


def _rounded(factors: tuple[float, float]) -> list[float]:
    return [round(factor, 4) for factor in factors]
