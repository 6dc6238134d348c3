"""Random frames, and a reader for each format that knows nothing of how we write it."""

import json
import re

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from charactergan.sheets.clip import Clip

ENGINES = ("aseprite", "phaser", "pixi", "godot")
AWKWARD_NAMES = ('say "hi"', "../../up", "a/b\\c", "</script><script>window.ran=1</script>", "歩く $data\n")


def blob(rng, size, opaque=False):
    """Noise in a random part of a transparent canvas, so that any misplaced pixel shows."""
    width, height = size
    pixels = np.zeros((height, width, 4), np.uint8)
    (left, right), (top, bottom) = (np.sort(rng.choice(side + 1, 2, replace=False)) for side in size)
    patch = rng.integers(0, 256, (bottom - top, right - left, 4))
    patch[..., 3] = rng.choice([0, 255, 255] if opaque else [0, 1, 90, 255, 255], patch.shape[:2])
    pixels[top:bottom, left:right] = patch * (patch[..., 3:] > 0)
    return pixels


def save_clip(folder, name, pictures, **options):
    folder.mkdir(parents=True, exist_ok=True)
    paths = tuple(folder / f"frame {number}.png" for number in range(1, len(pictures) + 1))
    for path, pixels in zip(paths, pictures, strict=True):
        Image.fromarray(pixels).save(path)
    return Clip(name, paths, **options)


def retouch(path):
    """As a paint program that keeps the file's notes would."""
    with Image.open(path) as image:
        notes = PngInfo()
        for key, text in image.text.items():
            notes.add_text(key, text)
        image.putpixel((0, 0), (1, 2, 3, 255))
        image.save(path, pnginfo=notes)
    return path.read_bytes()


def visible(picture):
    pixels = picture if isinstance(picture, np.ndarray) else np.array(Image.open(picture).convert("RGBA"))
    return pixels * (pixels[..., 3:] > 0)


def play(sheet, format="aseprite"):
    """Each clip as a list of (the frame on its whole canvas, milliseconds)."""
    if format == "godot":
        return _godot(sheet.with_suffix(".tres"))
    first = json.loads(sheet.with_suffix(".json").read_text())
    others = [
        json.loads((sheet.parent / n).read_text()) for n in first["meta"].get("related_multi_packs", [])
    ]
    if format == "phaser":
        frames = {f["filename"]: _cut(sheet, t["image"], f) for t in first["textures"] for f in t["frames"]}
        return {
            clip["key"].removeprefix(f"{sheet.stem}/"): [
                (frames[f["frame"]], f["duration"]) for f in clip["frames"]
            ]
            for clip in first["anims"]
        }
    if format == "pixi":
        frames = {
            n: _cut(sheet, d["meta"]["image"], f) for d in (first, *others) for n, f in d["frames"].items()
        }
        return {
            clip: list(zip(map(frames.get, names), first["meta"]["clips"][clip]["durations"], strict=True))
            for clip, names in first["animations"].items()
        }
    clips = {}
    for data in (first, *others):
        for tag in data["meta"]["frameTags"]:
            for frame in list(data["frames"].values())[tag["from"] : tag["to"] + 1]:
                shown = _cut(sheet, data["meta"]["image"], frame), frame["duration"]
                clips.setdefault(tag["name"], []).append(shown)
    return clips


def _cut(sheet, image, frame):
    rect, inside, size = frame["frame"], frame["spriteSourceSize"], frame["sourceSize"]
    assert not frame["rotated"]
    return _pasted(
        sheet.parent / image, *(rect[k] for k in "xywh"), inside["x"], inside["y"], size["w"], size["h"]
    )


def _pasted(page, x, y, w, h, left, top, width, height):
    pixels = np.zeros((height, width, 4), np.uint8)
    pixels[top : top + h, left : left + w] = visible(page)[y : y + h, x : x + w]
    return pixels


def _godot(path):
    text = path.read_text(encoding="utf-8")
    pages = {key: json.loads(file) for file, key in re.findall(r'path=(".*") id="(\w+)"', text)}
    frames = {}
    pattern = r'id="(\w+)"\]\natlas = ExtResource\("(\w+)"\)\nregion = Rect2\((.*)\)\nmargin = Rect2\((.*)\)'
    for key, page, region, margin in re.findall(pattern, text):
        x, y, w, h, left, top, wider, taller = json.loads(f"[{region}, {margin}]")
        frames[key] = _pasted(path.parent / pages[page], x, y, w, h, left, top, w + wider, h + taller)
    body = text.split("\nanimations = ")[1].split("\nmetadata/")[0]
    clips = json.loads(re.sub(r'SubResource\(("\w+")\)', r"\1", body).replace('"name": &', '"name": '))
    return {
        clip["name"]: [(frames[f["texture"]], f["duration"] * 1000 / clip["speed"]) for f in clip["frames"]]
        for clip in clips
    }


def assert_frames(played, expected):
    assert len(played) == len(expected)
    for (pixels, _), picture in zip(played, expected, strict=True):
        np.testing.assert_array_equal(pixels, visible(picture))
