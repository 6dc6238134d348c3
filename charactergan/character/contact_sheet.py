"""One picture of all of a character's cut-out drawings, with their labels on top."""

import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from charactergan.character.character import Character, Drawing
from charactergan.core.canvas import Canvas, reframed
from charactergan.core.files import head_of, replacing
from charactergan.core.skeleton import Skeleton

SIGNATURE = "CharacterGAN contact sheet"
TILE, CAPTION, KEY_WIDTH, LINE = 420, 24, 220, 17
# Dark enough to show a light fringe, and light enough to show a black outline.
GROUND = (72, 72, 76)
LAYER_COLOURS = ("#56b4e9", "#f0e442", "#ff7f50", "#5fe0a0", "#e08fe0")


def write_contact_sheet(path: Path, character: Character) -> None:
    box = _box_around(character)
    tiles = [_tile(drawing, character.skeleton, box) for drawing in character.drawings]
    width, height = tiles[0].size
    columns = min(math.ceil(math.sqrt(1.4 * len(tiles) * height / width)), len(tiles))
    key = _key(character.skeleton)
    size = (KEY_WIDTH + columns * width, max(math.ceil(len(tiles) / columns) * height, key.height))
    sheet = Image.new("RGB", size, GROUND)
    sheet.paste(key)
    for index, tile in enumerate(tiles):
        sheet.paste(tile, (KEY_WIDTH + index % columns * width, index // columns * height))
    save_contact_sheet(path, sheet)


def save_contact_sheet(path: Path, sheet: Image.Image) -> None:
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Software", SIGNATURE)
    with replacing(path) as scratch:
        sheet.save(scratch, "PNG", pnginfo=notes, compress_level=3)


def is_contact_sheet(path: Path) -> bool:
    return SIGNATURE.encode() in head_of(path, 256)


def _box_around(character: Character) -> Canvas:
    """What holds every figure, and every keypoint that is on the canvas."""
    ys, xs = np.nonzero(np.any([drawing.pixels[..., 3] for drawing in character.drawings], axis=0))
    placed = [drawing.pose.points[~drawing.pose.hidden] for drawing in character.drawings]
    points = np.vstack([np.c_[xs, ys], *placed]).clip(0, (character.canvas.width, character.canvas.height))
    (left, top), (width, height) = points.min(0).astype(int), np.ptp(points, axis=0).astype(int) + 1
    return Canvas(left, top, width, height).grown(max(width, height) // 25 + 1)


def _tile(drawing: Drawing, skeleton: Skeleton, box: Canvas) -> Image.Image:
    scale = TILE / max(box.width, box.height)
    art = Image.fromarray(reframed(drawing.pixels, Canvas.of(drawing.pixels), box))
    art = art.resize((math.ceil(box.width * scale), math.ceil(box.height * scale)), Image.Resampling.BICUBIC)
    tile = Image.new("RGB", (max(art.width, TILE // 3), art.height + CAPTION), GROUND)
    tile.paste(art, (0, CAPTION), art)
    pen, pose = ImageDraw.Draw(tile), drawing.pose
    points = [(x, y + CAPTION) for x, y in (pose.points - (box.left, box.top)) * scale]
    shown = [
        not hidden and max(map(abs, point)) < 4 * TILE
        for point, hidden in zip(points, pose.hidden, strict=True)
    ]
    for a, b in skeleton.bones:
        if shown[a] and shown[b]:
            pen.line([points[a], points[b]], "black", 4)
            pen.line([points[a], points[b]], _colour(pose.layers[b]), 2)
    for k in sorted(np.flatnonzero(shown), key=lambda k: pose.layers[k]):
        pen.circle(points[k], 7, _colour(pose.layers[k]), "black")
        pen.text(points[k], str(k + 1), "black", ImageFont.load_default(10), anchor="mm")
    notes = [drawing.name, *(state for state in pose.states if state), *["(mirrored)"] * pose.mirrored]
    pen.text((6, 5), "  ".join(notes), "white", ImageFont.load_default(14))
    pen.rectangle((0, 0, *tile.size), outline="black")
    return tile


def _key(skeleton: Skeleton) -> Image.Image:
    key = Image.new("RGB", (KEY_WIDTH, LINE * (len(skeleton.keypoints) + 1)), GROUND)
    pen = ImageDraw.Draw(key)
    for k, (name, layer) in enumerate(zip(skeleton.keypoints, skeleton.layers, strict=True)):
        pen.text((8, 6 + LINE * k), f"{k + 1}  {name}  @{layer}", _colour(layer), ImageFont.load_default(13))
    return key


def _colour(layer: int) -> str:
    return LAYER_COLOURS[layer % len(LAYER_COLOURS)]
