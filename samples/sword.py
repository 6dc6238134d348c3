"""Pip's sword, and the streak that it leaves."""

import numpy as np

from charactergan.core.pose import Points
from samples.palette import GILL, GLINT, STEEL, STREAK, TURN_UP, YELLOW
from samples.paper import Paper
from samples.shapes import Axes, blob, heading, oval, tube, turned

LENGTH = 152  # from the grip to the point


def paint_sword(paper: Paper, grip: Axes) -> None:
    """It points up."""
    with paper.part(STEEL, grip([(-10, -20), (-12, -128), (0, -LENGTH), (12, -128), (10, -20)]), depth=0):
        paper.tint(STEEL.shade, grip([(-14, -20), (-14, -LENGTH), (0, -LENGTH), (0, -20)]))
        paper.stroke(GLINT, grip([(6, -124), (5.5, -96)]), 1.5)
    paper.piece(GILL, *tube(grip([(0, -18), (0, 18)]), 4.5), depth=3, line=2.2)
    paper.piece(YELLOW, grip(oval(0, 22, 7, 7)), depth=3, line=2.2)
    guard = blob((-25, -27), (0, -26), (25, -27), (23, -18), (0, -15), (-23, -18))
    paper.piece(YELLOW, grip(guard), depth=3, line=2.2)
    paper.piece(TURN_UP, grip(oval(0, -21, 3.4, 3.4)), depth=1.4, line=1.4)


def paint_smear(paper: Paper, shoulder: Points, hand: Points) -> None:
    """A crescent over the head, which ends in the blade."""
    end = heading(shoulder, hand) - 16
    along = np.linspace(0, 1, 40)

    def rim(inset: float) -> Points:
        radii = 226 - 13 * (1 - along) ** 1.5 - LENGTH * inset * along**2.2
        return np.array(
            [turned((radius, 0), end - 128 * (1 - t)) for radius, t in zip(radii, along, strict=True)]
        )

    with paper.part(STREAK, shoulder + np.vstack([rim(0), rim(0.78)[::-1]]), depth=0, line=2):
        paper.fill(GLINT, shoulder + np.vstack([rim(0), rim(0.36)[::-1]]))
        paper.stroke(GLINT, shoulder + rim(0.56), (0.2, 0.6, 2.6))
    tip = shoulder + rim(0)[-1]
    paint_sword(paper, Axes(hand, heading(hand, tip) + 90))
