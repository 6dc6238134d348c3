"""The outlines that stand for bones in the viewport. Each lies in its bone's XY plane."""

import math

import bpy
from bpy.types import Object


def _arc(first: float, last: float, radius: float = 1) -> list[tuple[float, float]]:
    angles = (math.radians(first + (last - first) * step / 24) for step in range(25))
    return [(radius * math.sin(angle), radius * math.cos(angle)) for angle in angles]


OUTLINES: dict[str, list[tuple[float, float]]] = {
    "Bone": [(0, 0), (0.09, 0.14), (0, 1), (-0.09, 0.14), (0, 0)],
    "Ring": _arc(0, 360),
    "Dial": [*_arc(20, 340), (0, 1.6), *_arc(20, 20)[:1]],
    "Box": [(-1, -0.3), (1, -0.3), (1, 0.3), (-1, 0.3), (-1, -0.3)],
    "Arch": [*_arc(-55, 55), *_arc(55, -55, 0.88), *_arc(-55, -55)[:1]],
    "Ground": [(-1, 0), (1, 0), (0.9, -0.12), (-0.9, -0.12), (-1, 0)],
    "Wedge": [(0, 0), (0.8, -1.3), (-0.8, -1.3), (0, 0)],
}


def shape(kind: str) -> Object:
    """One object for the whole file, in no scene."""
    name = f"WGT-CharacterGAN {kind}"
    if (found := bpy.data.objects.get((name, None))) is None:
        mesh, points = bpy.data.meshes.new(name), [(x, y, 0) for x, y in OUTLINES[kind]]
        mesh.from_pydata(points, [(at, at + 1) for at in range(len(points) - 1)], [])
        found = bpy.data.objects.new(name, mesh)
    return found
