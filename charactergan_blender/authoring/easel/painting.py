"""Drawing the easel over the 3D view."""

from pathlib import Path

import numpy as np
from bpy.types import Area

from charactergan.character.templates import TEMPLATES
from charactergan.core.canvas import Canvas
from charactergan.core.pose import Points
from charactergan.core.skeleton import Skeleton

from ...rig.layer_colours import layer_colour
from ..desk import Desk
from . import brush, parts_painting, prompts
from .arrangement import Arrangement, Box, Placing, interface_scale, main_region
from .state import Easel

GROUND, BAND, INK = (0.17, 0.17, 0.17), (0.11, 0.11, 0.11), (0.02, 0.02, 0.02)
WHITE, GREY, GREEN, ORANGE = (1, 1, 1), (0.72, 0.72, 0.72), (0.35, 0.8, 0.4), (1, 0.45, 0.1)
MARKER_SIZES = (4, 8)


def paint(easel: Easel, desk: Desk, area: Area) -> None:
    region, arrangement = main_region(area), easel.arrangement(area, desk)
    everything, stage = Box(0, 0, region.width, region.height), arrangement.stage
    brush.fill(everything, GROUND)
    if placing := easel.placing(arrangement, desk):
        cut_out = easel.cut_outs.by_name[desk.drawing]
        if easel.parts:
            parts_painting.paint_drawing(easel.parts, desk, cut_out, placing)
        else:
            brush.picture(cut_out, placing.box_of(cut_out.canvas))
            _paint_pose(easel, desk, placing)
    else:
        brush.words(easel.cut_outs.problem or "Cutting out...", stage.middle, 14, GREY, stage.size[0])
    # These cover what a zoomed drawing spills over the stage.
    brush.fill(Box(0, 0, stage.left, region.height), GROUND)
    brush.fill(Box(stage.right, 0, region.width, region.height), GROUND)
    brush.fill(Box(0, 0, region.width, stage.bottom), BAND)
    brush.fill(Box(0, arrangement.prompt.bottom, region.width, region.height), BAND)
    _paint_words(easel, desk, arrangement)
    _paint_thumbnails(easel, desk, arrangement)
    if easel.parts:
        parts_painting.paint_sides(easel.parts, desk, arrangement)
    else:
        _paint_example(easel, desk, arrangement.example)
        _paint_layers(desk, arrangement.example)


def _paint_pose(easel: Easel, desk: Desk, placing: Placing) -> None:
    points, selected = desk.pose.points.copy(), desk.keypoint
    if held := easel.held(desk, placing):
        selected, points[held[0]] = held
    spots = placing.to_screen(points)
    doubted = {k for warning in desk.doubts if warning.drawing == desk.drawing for k in warning.keypoints}
    size = _marker_size(desk.skeleton, spots)
    if not easel.show_markers:
        spots[np.arange(len(spots)) != selected] = np.nan
    brush.dots([spots[k] for k in doubted if not np.isnan(spots[k, 0])], 2 * size + 6, ORANGE)
    _paint_skeleton(desk.skeleton, spots, desk.pose.layers, selected, size)
    if desk.proposal:
        brush.dots(list(spots[~np.isnan(spots[:, 0])]), size / 2, INK)
    if len(spots) and not np.isnan(spots[selected, 0]):
        state = desk.pose.states[selected]
        brush.tag(
            desk.skeleton.keypoints[selected] + (state and f": {state}"), spots[selected], WHITE, spots, BAND
        )


def _marker_size(skeleton: Skeleton, spots: Points) -> float:
    """Small enough to leave short limbs in sight. They grow again as the view is zoomed in."""
    lengths = np.array([np.hypot(*(spots[a] - spots[b])) for a, b in skeleton.bones]) / interface_scale()
    lengths = lengths[~np.isnan(lengths)]
    return float(np.clip(np.quantile(lengths, 0.25) / 5, *MARKER_SIZES)) if len(lengths) else MARKER_SIZES[1]


def _paint_skeleton(
    skeleton: Skeleton, spots: Points, layers: tuple[int, ...], selected: int, size: float
) -> None:
    shown = {k for k, spot in enumerate(spots) if not np.isnan(spot[0])}
    for layer in sorted(set(layers)):
        colour = layer_colour(layer)
        bones = [(spots[a], spots[b]) for a, b in skeleton.bones if {a, b} <= shown and layers[b] == layer]
        brush.lines(bones, size * 0.2 + 2, INK)
        brush.lines(bones, size * 0.1 + 1, colour)
    for keypoint in sorted(shown, key=lambda k: (k == selected, layers[k])):
        if keypoint == selected:
            brush.dots([spots[keypoint]], size + 8, INK)
            brush.dots([spots[keypoint]], size + 6, WHITE)
        brush.dots([spots[keypoint]], size + 2.5, INK)
        brush.dots([spots[keypoint]], size, layer_colour(layers[keypoint]))


def _paint_words(easel: Easel, desk: Desk, arrangement: Arrangement) -> None:
    unit, room, middle = interface_scale(), 0.96 * arrangement.whole.size[0], arrangement.prompt.middle
    heading, advice = parts_painting.prompt(easel.parts, desk) if easel.parts else prompts.prompt(desk)
    brush.words(heading, np.add(middle, (0, 12 * unit)), 20, WHITE, room)
    brush.words(advice, np.add(middle, (0, -14 * unit)), 13, GREY, room)
    brush.words(
        parts_painting.KEYS if easel.parts else prompts.keys(desk), arrangement.keys.middle, 11, GREY, room
    )
    example = arrangement.example
    brush.words(
        desk.drawing,
        np.array([example.middle[0], arrangement.stage.bottom + 14 * unit]),
        12,
        GREY,
        example.size[0],
    )


def _paint_thumbnails(easel: Easel, desk: Desk, arrangement: Arrangement) -> None:
    unit, finished, doubted = interface_scale(), desk.finished, {warning.drawing for warning in desk.doubts}
    for name, box in arrangement.thumbnails.items():
        if name == desk.drawing:
            brush.fill(box.grown(2 * unit), WHITE)
        brush.fill(box, GROUND)
        caption = Box(box.left, box.bottom, box.right, box.bottom + 13 * unit)
        above = Box(box.left, caption.top, box.right, box.top)
        if cut_out := easel.cut_outs.by_name.get(name):
            brush.picture(cut_out, Placing.fitting(cut_out.canvas, above).box_of(cut_out.canvas), small=True)
        brush.fill(caption, INK)
        brush.words(_shortened(Path(name).stem), caption.middle, 10, WHITE, caption.size[0])
        if name in doubted or name in finished:
            corner = np.array([box.right, box.top]) - 9 * unit
            brush.dots([corner], 16, ORANGE if name in doubted else GREEN)
            brush.words("!" if name in doubted else "\N{CHECK MARK}", corner, 11, INK)


def _shortened(name: str) -> str:
    """The end tells walk_left_01 from walk_left_02."""
    return name if len(name) <= 11 else f"{name[:5]}\N{HORIZONTAL ELLIPSIS}{name[-5:]}"


def _paint_example(easel: Easel, desk: Desk, box: Box) -> None:
    """Where the selected keypoint goes: on a drawing that has it, or else on the template."""
    skeleton = desk.skeleton
    if not skeleton.keypoints:
        return
    inner = Box(box.left, box.bottom, box.right, box.top - 22 * interface_scale())
    others = (name for name, pose in desk.labels.poses.items() if not pose.hidden[desk.keypoint])
    other = next((name for name in others if name != desk.drawing), "")
    if cut_out := easel.cut_outs.by_name.get(other):
        placing, points = Placing.fitting(cut_out.canvas, inner), desk.labels.poses[other].points
        brush.picture(cut_out, placing.box_of(cut_out.canvas))
    else:
        template = max(TEMPLATES.values(), key=lambda t: _likeness(t.skeleton, skeleton))
        figure = Canvas(0, 0, 100, 100)
        known = dict(zip(template.skeleton.keypoints, template.pose_in(figure).points, strict=True))
        if not known.keys() & skeleton.keypoints:
            return
        points = np.array([known.get(name, (np.nan, np.nan)) for name in skeleton.keypoints])
        placing = Placing.fitting(figure, inner.grown(-8 * interface_scale()))
    brush.words("For example", np.array([box.middle[0], (box.top + inner.top) / 2]), 12, GREY)
    _paint_skeleton(skeleton, placing.to_screen(points), skeleton.layers, desk.keypoint, 4)


def _paint_layers(desk: Desk, above: Box) -> None:
    """What the colours mean."""
    layers = sorted(set(desk.pose.layers), reverse=True)
    for row, layer in enumerate(layers if len(layers) > 1 else (), 1):
        where = {layers[0]: ": near", layers[-1]: ": far"}.get(layer, "")
        spot = np.array([above.middle[0], above.bottom - 18 * row * interface_scale()])
        brush.words(f"Layer {layer}{where}", spot, 12, layer_colour(layer))


def _likeness(template: Skeleton, skeleton: Skeleton) -> int:
    """The two bipeds have the same names, but not the same layers."""
    layers = dict(zip(template.keypoints, template.layers, strict=True))
    pairs = zip(skeleton.keypoints, skeleton.layers, strict=True)
    return sum((name in layers) + (layers.get(name) == layer) for name, layer in pairs)
