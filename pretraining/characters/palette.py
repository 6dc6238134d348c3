"""A figure's colours and patterns. They are few, so that neighbouring parts often share one."""

import colorsys

import numpy as np
from numpy.random import Generator

from pretraining.characters.shapes import Colour, Shape, band, blob, capsule, oval


class Palette:
    def __init__(self, random: Generator) -> None:
        self.random = random
        self.paints = [self._any() for _ in range(random.integers(2, 6))]
        self.is_armoured = random.random() < 0.25  # nearly all in tones of one colour
        tan = np.array([1, 0.82, 0.68]) ** random.uniform(0.5, 2) * random.uniform(0.5, 1)
        self.skin = tan if random.random() < 0.5 else self.paint()
        self.dark = self._any() * 0.2
        self.busyness = random.choice([0.2, 1, 1, 2.5])

    def _any(self) -> Colour:
        hue, saturation, value = self.random.random(3)
        kind = self.random.random()
        if kind < 0.3:
            return np.array(colorsys.hsv_to_rgb(hue, saturation * 0.15, min(0.12 + value * 1.1, 1)))
        return np.array(colorsys.hsv_to_rgb(hue, 0.25 + 0.7 * saturation, 0.3 + 0.7 * value**0.7))

    def paint(self) -> Colour:
        if self.is_armoured and self.random.random() < 0.8:
            return self.toned(self.paints[0], 0.12)
        return self.paints[self.random.integers(len(self.paints))]

    def accent(self) -> Colour:
        return self.paint() if self.random.random() < 0.6 else self._any()

    def toned(self, colour: Colour, by: float = 0.2) -> Colour:
        return (colour * np.exp(self.random.normal(0, by))).clip(0, 1)

    def pattern(self, bone: str, centre: complex, width: float, height: float, ground: Colour) -> list[Shape]:
        """Marks for a piece with those radii: stripes, spots, seams, folds and facets."""
        random, outlines = self.random, []

        def spot() -> complex:
            return centre + complex(random.uniform(-width, width), random.uniform(-height, height))

        for _ in range(random.poisson(self.busyness)):
            kind, colour, small = random.integers(7), self.accent(), min(width, height)
            if kind == 0:
                step, slant = height * random.uniform(0.25, 0.8), random.normal(0, 0.2)
                tops = centre.imag + np.arange(-height, height, step)
                outlines += [(band(top, top + step * 0.4, slant), colour) for top in tops]
            elif kind == 1:
                radius = small * random.uniform(0.1, 0.3)
                outlines += [(oval(spot(), radius, radius), colour) for _ in range(random.integers(2, 12))]
            elif kind == 2:
                radius, side = small * random.uniform(0.08, 0.3), random.uniform(-width, width)
                outlines += [(capsule(centre + side - 1j, centre + side + 1j, radius, radius), colour)]
            elif kind == 3:
                top = spot().imag
                outlines += [
                    (band(top, top + height * random.uniform(0.1, 0.6), random.normal(0, 0.4)), colour)
                ]
            elif kind == 4:
                ink = self.dark if random.random() < 0.5 else ground * 0.6
                for start in (spot() for _ in range(random.integers(1, 4))):
                    outlines += [(capsule(start, (start + spot()) / 2, 0.003, 0.002), ink)]
            elif kind == 5:
                outlines += [
                    (np.array([spot() for _ in range(4)]), self.toned(ground, 0.15)) for _ in range(6)
                ]
            else:
                outlines += [(blob(random, spot(), width * 0.6, height * 0.5), self.toned(colour))]
        return [Shape(bone, outline, colour) for outline, colour in outlines]
