"""A SpriteFrames resource for Godot 4."""

import json
from pathlib import Path

from charactergan.sheets.layout import Cell, Sheet
from charactergan.sheets.timeline import Track


def data_files(sheet: Sheet) -> dict[Path, str]:
    canvas, (x, y) = sheet.timeline.canvas, sheet.timeline.pivot
    numbers = {cell: number for number, cell in enumerate(dict.fromkeys(sheet.cells.values()))}
    sections = [
        f'[gd_resource type="SpriteFrames" load_steps={len(sheet.pages) + len(numbers) + 1} format=3]',
        f"; {sheet.mark}",
    ]
    for number, page in enumerate(sheet.pages):  # a relative path is taken from the resource's own folder
        sections.append(f'[ext_resource type="Texture2D" path={_quoted(page.path.name)} id="page_{number}"]')
    for cell, number in numbers.items():
        rect, (left, top) = cell.rect, cell.offset
        sections.append(
            f'[sub_resource type="AtlasTexture" id="frame_{number}"]\n'
            f'atlas = ExtResource("page_{cell.page}")\n'
            f"region = Rect2({rect.left}, {rect.top}, {rect.width}, {rect.height})\n"
            f"margin = Rect2({left}, {top}, {canvas.width - rect.width}, {canvas.height - rect.height})"
        )
    animations = ", ".join(_animation(sheet, track, numbers) for track in sheet.timeline.tracks)
    sections.append(f"[resource]\nanimations = [{animations}]\nmetadata/pivot = Vector2({x}, {y})\n")
    return {sheet.pages[0].path.with_suffix(".tres"): "\n\n".join(sections)}


def _animation(sheet: Sheet, track: Track, numbers: dict[Cell, int]) -> str:
    frames = ", ".join(
        f'{{\n"duration": {length}.0,\n"texture": SubResource("frame_{numbers[sheet.cells[sprite]]}")\n}}'
        for sprite, length in zip(track.sprites, track.lengths(), strict=True)
    )
    return (
        f'{{\n"frames": [{frames}],\n"loop": {json.dumps(track.clip.loop)},\n'
        f'"name": &{_quoted(track.name)},\n"speed": {float(track.clip.fps)}\n}}'
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # Godot's strings have JSON's escapes
