"""Heads, with faces, hair, hats, ears and snouts."""

import numpy as np

from pretraining.characters.palette import Palette
from pretraining.characters.shapes import Piece, Shape, band, blob, capsule, oval, spike, spiky

BONE = "Head"


def head_art(
    palette: Palette, radius: float, front: float, snout: complex
) -> tuple[list[Piece], list[Piece]]:
    """What lies behind the body, and the head. `front` is 0 in profile and 1 from the front."""
    random, skin, hair = palette.random, palette.skin, palette.accent()
    width, height, ahead = radius * random.uniform(0.8, 1.15), radius * random.uniform(0.85, 1.15), 1 - front
    back, head, sides = list[Piece](), list[Piece](), (-1, 1)

    def piece(outline: np.ndarray, colour: np.ndarray) -> Piece:
        return Piece(
            [Shape(BONE, outline, colour)], palette.pattern(BONE, outline.mean(), radius, radius, colour)
        )

    if random.random() < (0.8 if snout else 0.2):
        reach, thickness = random.uniform(1.2, 2.2), radius * random.uniform(0.12, 0.4)
        way, colour = np.exp(1j * random.uniform(0.2, 1.4)), skin if random.random() < 0.6 else hair
        for tip in (-1j * way, -1j * way.conjugate()):
            head.append(
                piece(spike(0.7 * radius * tip, radius * reach * tip - ahead * radius / 3, thickness), colour)
            )
    has_hair = not snout and random.random() < 0.7
    if has_hair:
        mass = blob(random, -0.15 * radius * (ahead + 1.3j), width * 1.12, height * 1.05)
        head.append(piece(spiky(random, mass, random.choice([0, 0.15, 0.5])), hair))
        for _ in range(random.poisson(0.5)):
            bun = radius * random.uniform(0.25, 0.5)
            spot = radius * 1.2 * np.exp(-1j * random.uniform(0.6, 3.3))
            head.append(piece(blob(random, spot, bun, bun * random.uniform(0.6, 1.4), 0.3), palette.accent()))
        if random.random() < 0.3:
            start = -0.6 * ahead * radius
            end = start * random.uniform(1, 2) + 1j * (radius + random.uniform(0, 0.2))
            back.append(piece(capsule(start, end, *radius * random.uniform(0.3, 0.6 + front / 2, 2)), hair))
    face = [Shape(BONE, blob(random, 0, width, height), skin)]
    if snout:
        face.append(
            Shape(BONE, capsule(0, snout * 0.9, radius * 0.7, radius * random.uniform(0.05, 0.55)), skin)
        )
    elif front < 0.4:
        face.append(
            Shape(BONE, spike(width * 0.8, width * random.uniform(1, 1.4) + 0.2j * height, radius / 5), skin)
        )
    marks = _face(palette, radius, width, front)
    if snout:
        marks.append(Shape(BONE, oval(snout, *[radius * random.uniform(0.15, 0.7)] * 2), palette.accent()))
    if has_hair:
        fringe = blob(
            random, -0.6 * ahead * width - 1j * height * (0.6 + 0.3 * front), width * 1.1, height * 0.6
        )
        marks.append(Shape(BONE, spiky(random, fringe, random.choice([0, 0.3])), hair))
    head.append(Piece(face, marks))
    if not snout and random.random() < 0.4:
        spots = [side * width for side in sides] if front > 0.7 else [-front * width - 0.2 * width]
        head += [Piece([Shape(BONE, oval(x + 0.15j * height, radius / 6, radius / 4), skin)]) for x in spots]
    return back, head + ([] if snout else _headgear(palette, width, height, ahead))


def _face(palette: Palette, radius: float, width: float, front: float) -> list[Shape]:
    random, middle, marks = palette.random, (1 - front) * 0.65 * width, []
    eye, level, tall = (
        radius * random.uniform(0.07, 0.26),
        radius * random.uniform(-0.2, 0.25),
        random.uniform(0.7, 1.6),
    )
    white, iris, has_brows = (
        np.ones(3) if random.random() < 0.7 else palette.accent(),
        palette.accent(),
        random.random(),
    )
    for x in (
        [middle - 0.4 * width * max(front, 0.6), middle + 0.4 * width * front]
        if front > 0.2
        else [0.5 * width]
    ):
        spot = complex(x, level)
        rings = [(1.15, palette.dark), (1, white), (0.65, iris), (0.4, palette.dark)][
            : 4 if eye > radius / 8 else 1
        ]
        marks += [Shape(BONE, oval(spot, eye * share, eye * share * tall), colour) for share, colour in rings]
        brow = spot - 1.6j * eye * tall
        marks += [Shape(BONE, capsule(brow - eye, brow + eye, eye / 4, eye / 5), palette.dark)] * (
            has_brows < 0.5
        )
    mouth = oval(
        middle * 1.1 + 0.6j * radius, radius * random.uniform(0.1, 0.4), radius * random.uniform(0.02, 0.12)
    )
    return [*marks, Shape(BONE, mouth, palette.dark)]


def _headgear(palette: Palette, width: float, height: float, ahead: float) -> list[Piece]:
    random, colour, kind = palette.random, palette.paint(), palette.random.random()
    if kind < (0.6 if palette.is_armoured else 0.08):
        visor = oval(0.6 * ahead * width + 0.1j * height, width * 0.7, height * random.uniform(0.1, 0.45), 3)
        marks = palette.pattern(BONE, 0, width, height, colour)
        marks += [Shape(BONE, visor, palette.skin), *_face(palette, height * 0.7, width, 1 - ahead)[:-1]]
        return [Piece([Shape(BONE, blob(random, 0, width * 1.2, height * 1.2), colour)], marks)]
    if kind > 0.8:
        crown = capsule(
            -0.9j * height, -1j * height * random.uniform(1, 2.2), width * 0.7, width * random.uniform(0, 0.6)
        )
        brim = oval(-0.55j * height, width * random.uniform(1, 1.8), height * 0.18)
        ribbon = Shape(BONE, band(-height, -0.75 * height), palette.accent())
        return [Piece([Shape(BONE, crown, colour), Shape(BONE, brim, colour)], [ribbon])]
    if kind > 0.72:
        beard = blob(
            random, 0.4 * ahead * width + 1j * height, width * 0.6, height * random.uniform(0.3, 0.7)
        )
        return [Piece([Shape(BONE, spiky(random, beard, 0.2), palette.accent())])]
    return []
