"""Arms, legs, tails and wings: bare, dressed or armoured."""

from dataclasses import replace

import numpy as np

from pretraining.characters.palette import Palette
from pretraining.characters.shapes import Colour, Piece, Shape, band, blob, capsule, hemmed, oval, spiky


def limb_art(
    palette: Palette, lengths: list[float], radii: list[float], cloth: Colour, end: list[Piece]
) -> list[Piece]:
    """On bones "0", "1", ... that point down. `radii` are at the joints."""
    random, shapes, marks = palette.random, [], []
    bulge, covered = (
        random.uniform(-0.25, 0.3),
        random.choice([0, *random.uniform(0.2, 2, 2), 2]) * lengths[0],
    )
    boot = random.choice([0, random.uniform(0.1, 1)]) * lengths[-1]
    for number, length in enumerate(lengths):
        bone, start = str(number), sum(lengths[:number])
        shapes.append(
            Shape(bone, capsule(0, 1j * length, radii[number], radii[number + 1], bulge), palette.skin)
        )
        marks.append([Shape(bone, band(-1, covered - start), cloth)] * bool(covered > start))
        if covered > start + length:
            marks[-1] += palette.pattern(bone, 0.5j * length, radii[number], length / 2, cloth)
    if boot:
        colour = end[0].shapes[0].colour if end and random.random() < 0.7 else palette.accent()
        marks[-1].append(Shape(shapes[-1].bone, band(lengths[-1] - boot, 1), colour))
    flowing = radii[0] * 1.6 * (random.random() < 0.4)
    if random.random() < 0.4:
        pieces = [
            Piece([shape], own, flowing * (shape.bone == "0"))
            for shape, own in zip(shapes, marks, strict=True)
        ]
        pieces = pieces[:: random.choice([1, -1])] + end
    elif random.random() < 0.5:
        pieces = [Piece(shapes, [mark for own in marks for mark in own], flowing), *end]
    else:
        shapes += [shape for piece in end for shape in piece.shapes]
        pieces = [Piece(shapes, [mark for own in marks + [p.marks for p in end] for mark in own], flowing)]
    return pieces + _worn(palette, lengths, radii, cloth, flowing)


def _worn(
    palette: Palette, lengths: list[float], radii: list[float], cloth: Colour, flowing: float
) -> list[Piece]:
    """A cuff, a pad on the joint, a loose sleeve and a shoulder plate."""
    random, pieces, chance = palette.random, [], 0.5 if palette.is_armoured else 0.15
    if random.random() < 2 * chance:
        place, radius = lengths[-1] * random.uniform(0.4, 1), radii[-1] * random.uniform(1.1, 1.6)
        cuff = oval(1j * place, radius, lengths[-1] * random.uniform(0.08, 0.3), 5)
        pieces.append(Piece([Shape(str(len(lengths) - 1), cuff, palette.accent())]))
    if random.random() < chance:
        pieces.append(Piece([Shape("1", blob(random, 0, radii[1] * 1.2, radii[1] * 1.2), palette.paint())]))
    if random.random() < 0.4:
        radius, length = radii[0] * random.uniform(1.05, 1.4), lengths[0] * random.uniform(0.35, 1.1)
        top, flare = -radius * np.exp(1j * np.linspace(0, np.pi, 9)), radius * random.uniform(0.9, 1.4)
        sleeve = hemmed(random, top, 1j * length - flare, 1j * length + flare)
        marks = palette.pattern("0", 0.5j * length, radius, length / 2, cloth)
        pieces.append(Piece([Shape("0", sleeve, cloth)], marks, flowing * 1.3))
    if random.random() < chance:
        radius, colour = radii[0] * random.uniform(1.1, 1.8), palette.paint()
        plate = blob(random, 0.3j * radius, radius, radius)
        pieces.append(Piece([Shape("0", plate, colour)], palette.pattern("0", 0, radius, radius, colour)))
    return pieces


def hand_art(palette: Palette, bone: str, radius: float) -> list[Piece]:
    random = palette.random
    colour = palette.skin if random.random() < 0.6 else palette.paint()
    shapes = [Shape(bone, blob(random, 0, radius, radius * random.uniform(0.9, 1.4)), colour)]
    for turn in np.linspace(-0.6, 0.6, 4) if random.random() < 0.25 else ():
        shapes.append(
            Shape(bone, capsule(0, 1.5j * radius * np.exp(1j * turn), radius / 3, radius / 5), colour)
        )
    if random.random() < 0.6:
        shapes.append(
            Shape(bone, capsule(-0.5j * radius, radius * (1.1 + 0.2j), radius / 3, radius / 3), colour)
        )
    return [Piece(shapes, palette.pattern(bone, 0, radius, radius, colour)[:3])]


def foot_art(palette: Palette, bone: str, toe: complex, radius: float) -> list[Piece]:
    random = palette.random
    colour = palette.skin if random.random() < 0.25 else palette.paint()
    height = max(radius, toe.imag) * random.uniform(0.6, 1)
    if random.random() < 0.5:
        outline = capsule(1j * toe.imag * random.random(), toe, height, height * random.uniform(0.3, 1))
    else:
        outline = oval(
            toe.real / 2 + 0.7j * toe.imag, abs(toe.real) / 2 + radius, height, random.uniform(2, 6)
        )
    sole = [Shape(bone, band(toe.imag + height * 0.3, 1), palette.accent())] * (random.random() < 0.4)
    return [Piece([Shape(bone, outline, colour)], sole)]


def tail_art(palette: Palette, bone: str, tip: complex, radius: float) -> list[Piece]:
    random, colour = palette.random, palette.skin if palette.random.random() < 0.6 else palette.paint()
    outline = capsule(0, tip, radius, radius * random.uniform(0.2, 1.3), random.uniform(0, 1.5))
    outline = spiky(random, outline, random.choice([0, 0, 0.3]))
    marks = [Shape(bone, oval(tip, abs(tip) / 3, abs(tip) / 3), palette.accent())] * (random.random() < 0.4)
    return [Piece([Shape(bone, outline, colour)], marks, 2 * radius * (random.random() < 0.5))]


def on_bones(pieces: list[Piece], bones: list[str], shade: float = 1, mirrored: bool = False) -> list[Piece]:
    """A limb's art for one side of the body."""

    def moved(shapes: list[Shape]) -> list[Shape]:
        return [
            Shape(bones[int(s.bone)], -s.outline.conj() if mirrored else s.outline, s.colour * shade)
            for s in shapes
        ]

    return [replace(piece, shapes=moved(piece.shapes), marks=moved(piece.marks)) for piece in pieces]
