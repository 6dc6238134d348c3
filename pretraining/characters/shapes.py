"""Vector art on bones, and outlines to make it from. Lengths are about a figure's height."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from charactergan.core.plane import Complex, unit

Colour = np.ndarray  # red, green and blue, 0 to 1
CIRCLE = np.exp(2j * np.pi * np.arange(28) / 28)


@dataclass(frozen=True, eq=False)
class Shape:
    bone: str
    outline: Complex  # from the bone's joint, which is upright at rest
    colour: Colour


@dataclass(frozen=True, eq=False)
class Piece:
    """Shapes with one outline around them all, such as a sleeve or a boot."""

    shapes: list[Shape]
    marks: list[Shape] = field(default_factory=list)  # painted inside the shapes only
    open_within: float = 0  # of the first shape's joint, it has no outline and flows into the body


@dataclass(frozen=True)
class Bone:
    parent: str | None
    joint: complex  # on the parent
    standing: float = 0  # its turn in radians, clockwise
    swing: tuple[float, float] = (0, 0)  # how far it turns from there


@dataclass(eq=False)
class Design:
    template: str
    bones: dict[str, Bone] = field(default_factory=dict)  # parents first; a keypoint is a bone's joint
    layers: list[tuple[float, str, list[Piece]]] = field(default_factory=list)  # depth, part and its art
    chains: list[tuple[str, ...]] = field(
        default_factory=list
    )  # keypoints beyond the template's, from a root


def oval(centre: complex, width: float, height: float, squareness: float = 2) -> Complex:
    """`width` and `height` are radii."""
    reach = (np.abs(CIRCLE.real) ** squareness + np.abs(CIRCLE.imag) ** squareness) ** (-1 / squareness)
    return centre + reach * (CIRCLE.real * width + 1j * CIRCLE.imag * height)


def blob(random: Generator, centre: complex, width: float, height: float, roughness: float = 0.1) -> Complex:
    waves = sum(
        random.normal(0, roughness / k) * (CIRCLE**k * unit(random.normal() + 1j)).real for k in (2, 3, 5)
    )
    return centre + (oval(0, width, height, random.uniform(1.7, 3.5))) * (1 + waves)


def spiky(random: Generator, outline: Complex, depth: float) -> Complex:
    middle = outline.mean()
    return middle + (outline - middle) * (
        1 + depth * random.random(len(outline)) * (np.arange(len(outline)) % 2)
    )


def capsule(start: complex, end: complex, first: float, last: float, bulge: float = 0) -> Complex:
    """With those radii at its ends."""
    way, cap = unit(end - start), np.exp(1j * np.linspace(-1, 1, 9) * np.pi / 2)
    along = np.linspace(0, 1, 7)[1:-1]
    spine = start + (end - start) * along
    sides = 1j * way * (first + (last - first) * along) * (1 + bulge * np.sin(np.pi * along))
    return np.concatenate(
        [start - way * first * cap, spine - sides, end + way * last * cap, (spine + sides)[::-1]]
    )


def hemmed(random: Generator, top: Complex, left: complex, right: complex) -> Complex:
    """`top` runs from left to right. The hem is straight, round or torn."""
    along = np.linspace(0, 1, 9)
    hem = (
        right
        + (left - right) * along
        + 1j * abs(right - left) * random.uniform(0, 0.2) * np.sin(np.pi * along)
    )
    torn = (random.random() < 0.3) * abs(right - left) * random.uniform(0, 0.25, 9) * (np.arange(9) % 2)
    return np.concatenate([top, hem - 1j * torn])


def band(top: float, bottom: float, slant: float = 0) -> Complex:
    """Across a whole piece."""
    return np.array([-1 + 1j * top, 1 + 1j * top, 1 + 1j * bottom, -1 + 1j * bottom]) + 1j * slant * np.array(
        [-1, 1, 1, -1]
    )


def spike(base: complex, tip: complex, radius: float) -> Complex:
    return capsule(base, tip, radius, radius / 8, 0.3)
