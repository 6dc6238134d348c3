"""A Godot 4 scene that plays a sheet with its hitboxes: an Area2D for each group, and no script."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from charactergan.core.godot_text import animation_library, quoted
from charactergan.core.names import distinct
from charactergan.sheets.layout import Sheet
from charactergan.sheets.ownership import SCENE_END, sealed
from charactergan.sheets.timeline import Timeline, Track

SPRITE, PLAYER = "Sprite", "AnimationPlayer"
RESERVED = re.compile(r'[.:@/"%,\[\x00-\x1f]')  # in the name of a node or of an animation
Shapes = dict[tuple[str, str], str]  # each node's path, by the hitbox's group and name


def data_files(sheet: Sheet) -> dict[Path, str]:
    timeline, page, (x, y) = sheet.timeline, sheet.pages[0].path, sheet.timeline.pivot
    hitboxes = dict.fromkeys(
        (box.group, box.name) for track in timeline.tracks for box in track.clip.hitboxes
    )
    areas = _godot_names((group for group, _ in hitboxes), taken={SPRITE, PLAYER})
    nodes = _godot_names(name for _, name in hitboxes)
    shapes = {(group, name): f"{areas[group]}/{nodes[name]}" for group, name in hitboxes}
    names = _godot_names(track.name for track in timeline.tracks)

    sections = [
        "[gd_scene format=3]",
        f'[ext_resource type="SpriteFrames" path={quoted(page.with_suffix(".tres").name)} id="frames"]',
        *(
            f'[sub_resource type="ConvexPolygonShape2D" id="shape_{number}"]\n'
            "resource_local_to_scene = true\npoints = PackedVector2Array(0, 0, 1, 0, 0, 1)"
            for number in range(len(shapes))
        ),
        *(_animation(timeline, track, number, shapes) for number, track in enumerate(timeline.tracks)),
        animation_library(names.values()),
        f'[node name={quoted(RESERVED.sub("_", sheet.name))} type="Node2D"]',
        f'[node name="{SPRITE}" type="AnimatedSprite2D" parent="."]\nsprite_frames = ExtResource("frames")\n'
        f"animation = &{quoted(timeline.tracks[0].name)}\ncentered = false\noffset = Vector2({-x}, {-y})",
        *(f'[node name={quoted(n)} type="Area2D" parent="." groups=[{quoted(g)}]]' for g, n in areas.items()),
        *(
            f'[node name={quoted(nodes[name])} type="CollisionShape2D" parent={quoted(areas[group])}]\n'
            f'shape = SubResource("shape_{number}")\ndisabled = true'
            for number, (group, name) in enumerate(shapes)
        ),
        # In step with physics, or a hitbox that is on for one frame could pass between two of its ticks.
        f'[node name="{PLAYER}" type="AnimationPlayer" parent="."]\ncallback_mode_process = 0\n'
        'libraries = {\n&"": SubResource("clips")\n}',
    ]
    return {page.with_name(page.stem + SCENE_END): sealed("\n\n".join(sections) + "\n\n", sheet.mark)}


def _godot_names(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    own = dict.fromkeys(names)
    return dict(zip(own, distinct((RESERVED.sub("_", name) for name in own), taken), strict=True))


def _animation(timeline: Timeline, track: Track, number: int, shapes: Shapes) -> str:
    lines = [
        f'[sub_resource type="Animation" id="clip_{number}"]',
        f"length = {track.starts[-1] / track.clip.fps}\nloop_mode = {int(track.clip.loop)}",
    ]
    for index, (path, keys) in enumerate(_properties(timeline, track, shapes)):
        times = ", ".join(str(track.starts[frame] / track.clip.fps) for frame in keys)
        lines.append(
            f'tracks/{index}/type = "value"\ntracks/{index}/path = NodePath({quoted(path)})\n'
            f'tracks/{index}/interp = 0\ntracks/{index}/keys = {{\n"times": PackedFloat32Array({times}),\n'
            f'"update": 1,\n"values": [{", ".join(keys.values())}]\n}}'
        )
    return "\n".join(lines)


def _properties(timeline: Timeline, track: Track, shapes: Shapes) -> Iterator[tuple[str, dict[int, str]]]:
    """Each one's path, and its values by the sheet's frame."""
    frames = range(len(track.sprites))
    yield f"{SPRITE}:animation", {0: f"&{quoted(track.name)}"}
    yield f"{SPRITE}:frame", {frame: str(frame) for frame in frames}
    active = [
        {(box.group, box.name): corners - timeline.framing.pivot for box, corners in track.hitboxes(frame)}
        for frame in frames
    ]
    for hitbox, node in shapes.items():
        corners = {f: active[f][hitbox].round(2).ravel().tolist() for f in frames if hitbox in active[f]}
        if corners:
            yield (
                f"{node}:shape:points",
                {f: f"PackedVector2Array({str(c)[1:-1]})" for f, c in corners.items()},
            )
        changes = (f for f in frames if not f or (f in corners) != (f - 1 in corners))
        yield f"{node}:disabled", {frame: json.dumps(frame not in corners) for frame in changes}
