"""Pip below the chin: dungarees, striped sleeves, wellingtons, scarf and tail."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from charactergan.character.pose import Points
from samples.palette import (
    DUNGAREES,
    FAR,
    FIN,
    FRECKLE,
    GILL,
    PALE,
    SHEEN,
    SHIRT,
    SKIN,
    SOLE,
    STRIPE,
    TURN_UP,
    YELLOW,
)
from samples.paper import Colour, Paint, Paper
from samples.shapes import Axes, Limb, blob, heading, oval, spline, tube

TRUNK = blob((0, -58), (27, -48), (40, -16), (46, 16), (35, 43), (0, 53), (-33, 43), (-43, 14), (-38, -18), (-27, -48))  # fmt: skip
BIB = blob((-12, -24), (12, -23), (35, -26), (39, -8), (54, 2), (50, 60), (-50, 60), (-54, 2), (-26, 3), (-15, -7))  # fmt: skip
POCKET = blob((1, -8), (15, -7), (29, -9), (29, 6), (16, 14), (2, 7))
BOOT = blob((-15, -6), (0, -12), (14, -7), (29, -4), (39, 6), (37, 19), (12, 20), (-13, 19), (-17, 8))
TOE_DROP = 18  # the angle by which Toe lies below Foot when the sole is level


def paint_trunk(paper: Paper, neck: Points, torso: Points, pelvis: Points) -> None:
    chest, seat = Axes(torso, heading(torso, neck) + 90), Axes(torso, heading(pelvis, torso) + 90)

    def place(points: ArrayLike) -> Points:
        lower = np.clip(np.asarray(points)[:, 1:] / 60 + 0.5, 0, 1)
        return chest(points) * (1 - lower) + seat(points) * lower

    with paper.part(SHIRT, place(TRUNK), depth=10):
        for y in (-38, -24, -10):
            paper.stroke(STRIPE, place(spline((-46, y - 3), (5, y + 3), (46, y - 3))), 2.8)
        for strap in [((-16, -56), (-10, -38), (-6, -20)), ((19, -56), (26, -40), (30, -22))]:
            paper.piece(DUNGAREES, *tube(place(spline(*strap, steps=3)), 4.5), depth=0, line=1.8)
        paper.piece(DUNGAREES, place(BIB), depth=0, line=2)
        paper.piece(TURN_UP, place(POCKET), depth=2.5, line=1.6)
        paper.stroke(DUNGAREES.colour, place(spline((4, -2), (15, -1), (27, -3))), 0.9)
        for x, y in [(-6, -19), (30, -21)]:
            paper.piece(YELLOW, place(oval(x, y, 3.6, 3.8)), depth=1.4, line=1.4)
    with paper.part(YELLOW, chest(blob((-31, -60), (0, -64), (31, -60), (32, -45), (4, -36), (-29, -44)))):
        paper.stroke(SOLE, chest(spline((-24, -50), (-4, -44), (18, -45))))


def paint_scarf(paper: Paper, neck: Points, torso: Points, tip: Points) -> None:
    knot = Axes(neck, heading(torso, neck) + 90)((-26, 4))
    middle = (knot + tip) / 2 + (0, 7)
    cloth = Limb(knot, middle, tip, softness=0.5)
    end = cloth.axes(1)
    edges = [(0, 5), (0.35, 8), (0.7, 11.5), (0.95, 13)]
    top, bottom = (spline(*(cloth.axes(t)((0, side * half)) for t, half in edges)) for side in (1, -1))
    fringe = [p for y in (-10, -3.4, 3.4, 10) for p in tube(end([(-6, y), (5, y * 1.25)]), 2.6)]
    with paper.part(YELLOW, np.vstack([top, bottom[::-1]]), *fringe, depth=4.5):
        for along in (0.68, 0.82):
            paper.stroke(GILL.colour, cloth.axes(along)([(0, -18), (0, 18)]), 2.6)


def paint_tail(paper: Paper, pelvis: Points, middle: Points, tip: Points) -> None:
    tail = Limb(pelvis + np.array([0, -8]), middle, tip, softness=0.45)
    with paper.part(FIN, *tube(tail.span(0, 1), (14, 20, 25, 27, 25, 19, 11, 2.5)), depth=5):
        for along in (0.42, 0.52, 0.62, 0.72, 0.82):
            for side in (-1, 1):
                paper.stroke(GILL.colour, tail.axes(along)([(0, 0), (13, side * 28)]), 1.1)
    core = tube(tail.span(0, 0.9), (21, 19, 15, 9.5, 1))
    with paper.part(replace(SKIN, ink=GILL.colour), *core, depth=6, line=1.3):
        for along, y, radius in [(0.42, 6, 3.8), (0.52, 2, 2.6), (0.61, 4, 2.4)]:
            paper.fill(FRECKLE, tail.axes(along)(oval(0, y, radius * 1.2, radius)))


def paint_arm(paper: Paper, shoulder: Points, elbow: Points, hand: Points, far: bool) -> None:
    arm = Limb(shoulder, elbow, hand)
    palm = arm.axes(1)
    paw = [*tube(arm.span(0.7, 1), 8), palm(oval(0, 0, 11, 10.5))]
    for tip in [(4, -15), (14.5, -7.5), (17, 1), (12.5, 9.5)]:
        paw += tube(palm([(0, 0), tip]), (5.5, 3.7))
    with paper.part(_paint(SKIN, far), *paw, depth=3.5, line=2.4):
        paper.fill(_colour(PALE, far), palm(oval(1, 0, 5.5, 5)))
    cuff = arm.axes(0.8)(blob((-9, -11), (2, -11.5), (4, 0), (2, 11.5), (-9, 11)))
    with paper.part(_paint(SHIRT, far), *tube(arm.span(0, 0.7), (13, 12.5, 11)), cuff, depth=5):
        for along in (0.02, 0.18, 0.34, 0.5, 0.65, 0.8):
            band = Limb(*arm.axes(along)([(-2, -14), (1, 0), (-2, 14)]), softness=0.8)
            paper.stroke(_colour(STRIPE, far), band.at(np.linspace(0, 1, 5)), 2.8)


def paint_leg(paper: Paper, hip: Points, knee: Points, foot: Points, toe: Points, far: bool) -> None:
    leg = Limb(hip, knee, foot)
    paper.piece(_paint(SKIN, far), *tube(leg.span(0.3, 0.9), (13, 11.5, 10)), depth=5)

    sole, shaft = Axes(foot, heading(foot, toe) - TOE_DROP), leg.axes(0.74)
    upper = np.vstack([shaft([(0, -15), (0, 15)]), leg.axes(1)([(2, 14), (2, -13)])])
    with paper.part(_paint(YELLOW, far), sole(BOOT), upper, depth=5):
        paper.fill(_colour(SOLE, far), sole([(-25, 14), (45, 14), (45, 25), (-25, 25)]))
        paper.fill(_colour(SHEEN, far), sole(oval(27, 2, 6.5, 2.8, 24)))
        paper.stroke(_colour(SHEEN, far), shaft([(9, -8), (18, -7.5)]), 1.9)
    paper.piece(_paint(YELLOW, far), shaft(_band(17)), depth=2.5, line=2.2)

    shorts = tube(leg.span(-0.04, 0.24), (21, 19, 16.5))
    with paper.part(_paint(DUNGAREES, far), *shorts, depth=7, inked_from=0 if far else 3):
        pass
    paper.piece(_paint(TURN_UP, far), leg.axes(0.37)(_band(19)), depth=3, line=2.2)


def _band(half: float) -> Points:
    """A rolled edge around a limb that runs along x."""
    return blob((-5, -half), (2, -half), (5, 0), (2, half), (-5, half), (-3.5, 0))


def _colour(colour: Colour, far: bool) -> Colour:
    red, green, blue = (round(value * (dim if far else 1)) for value, dim in zip(colour, FAR, strict=True))
    return red, green, blue


def _paint(paint: Paint, far: bool) -> Paint:
    return replace(paint, colour=_colour(paint.colour, far))
