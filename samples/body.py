"""Pip below the chin: dungarees, striped sleeves, wellingtons, scarf and tail."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from charactergan.core.pose import Points
from samples.palette import (
    DUNGAREES,
    FAR,
    FIN,
    FRECKLE,
    GILL,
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

TRUNK = blob(
    (0, -58), (27, -48), (40, -16), (47, 16), (35, 43), (0, 53), (-35, 45), (-44, 16), (-38, -18), (-27, -48)
)
BIB = blob(
    (-12, -21), (12, -20), (36, -23), (52, -24), (58, 2), (50, 60), (-50, 60), (-54, 2), (-26, 4), (-15, -5)
)
POCKET = blob((2, -4), (16, -3), (30, -5), (30, 10), (17, 18), (3, 11))
BOOT = blob((-14, -5), (0, -12), (14, -7), (29, -4), (39, 6), (37, 19), (12, 20), (-13, 19), (-17, 8))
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
        paper.stroke(DUNGAREES.colour, place(spline((5, 2), (16, 3), (28, 1))), 0.9)
        for x, y in [(-6, -15), (30, -17)]:
            paper.piece(YELLOW, place(oval(x, y, 3.6, 3.8)), depth=1.4, line=1.4)
    with paper.part(YELLOW, chest(blob((-33, -60), (0, -64), (34, -60), (35, -44), (8, -33), (-30, -42)))):
        paper.tint(YELLOW.shade, chest(oval(4, -58, 42, 13)))
        paper.stroke(SOLE, chest(spline((-16, -43), (4, -39.5), (24, -42))))


def paint_scarf(paper: Paper, neck: Points, torso: Points, tip: Points) -> None:
    knot = Axes(neck, heading(torso, neck) + 90)((-26, 4))
    middle = (knot + tip) / 2 + np.array([0.0, 7.0])
    cloth = Limb(knot, middle, tip, softness=0.5)
    end = cloth.axes(1)
    fringe = [p for y in (-10, -3.4, 3.4, 10) for p in tube(end([(-6, y), (5, y * 1.25)]), 2.6)]
    with paper.part(YELLOW, cloth.ribbon((0, 5), (0.35, 8), (0.7, 11.5), (0.95, 13)), *fringe, depth=4.5):
        for along in (0.68, 0.82):
            paper.stroke(GILL.colour, cloth.axes(along)([(0, -18), (0, 18)]), 2.6)


def paint_tail(paper: Paper, pelvis: Points, middle: Points, tip: Points) -> None:
    tail = Limb(pelvis + np.array([0, -8]), middle, tip, softness=0.45)
    fin = tail.ribbon((0, 14), (0.3, 21), (0.55, 25), (0.76, 20), (0.92, 10), (1.02, 3.5), (1.04, 0))
    with paper.part(FIN, fin, depth=5):
        for along, reach in [(0.42, 18), (0.53, 18.5), (0.64, 16), (0.75, 12)]:
            for side in (-1, 1):
                paper.stroke(SKIN.colour, tail.axes(along)([(0, 0), (9, side * reach)]), (3.5, 1))
    core = tail.ribbon((0, 19), (0.3, 17), (0.55, 12.5), (0.78, 6), (0.95, 0))
    with paper.part(SKIN, core, depth=6, line=0):
        for along, y, radius in [(0.42, 6, 3.8), (0.52, 2, 2.6), (0.61, 4, 2.4)]:
            paper.fill(FRECKLE, tail.axes(along)(oval(0, y, radius * 1.2, radius)))


def paint_arm(paper: Paper, shoulder: Points, elbow: Points, hand: Points, far: bool, fist: bool) -> None:
    arm = Limb(shoulder, elbow, hand)
    palm = arm.axes(1)
    paw = [*tube(arm.span(0.7, 1), 8.5), palm(oval(0, 0, 12, 11.5))]
    fingers = (
        [(2, -8), (8, -5), (9, 0.8), (7, 6.5)] if fist else [(0, -14.5), (13.5, -7.5), (16, 0.8), (12, 8.6)]
    )
    for tip in fingers:
        paw += tube(palm([(-2, 0), tip]), (6, 4.2))
    with paper.part(_paint(SKIN, far), *paw, depth=3.5, line=2.4):
        for gap in [((10, -2.4), (17, -4)), ((9.5, 3.8), (16, 5.8))]:
            paper.stroke(SKIN.ink, palm(np.subtract(gap, (5.5 * fist, 0))), (0.5, 1.1))
    with paper.part(_paint(SHIRT, far), *tube(arm.span(0, 0.68), (13, 12.5, 11)), depth=5):
        for along in (0.02, 0.17, 0.32, 0.47, 0.62):
            band = Limb(*arm.axes(along)([(-2, -14), (1, 0), (-2, 14)]), softness=0.8)
            paper.stroke(_colour(STRIPE, far), band.at(np.linspace(0, 1, 5)), 2.8)
    paper.piece(_paint(SHIRT, far), arm.axes(0.76)(_band(12)), depth=2.5, line=2.2)


def paint_leg(paper: Paper, hip: Points, knee: Points, foot: Points, toe: Points, far: bool) -> None:
    leg = Limb(hip, knee, foot)
    paper.piece(_paint(SKIN, far), *tube(leg.span(0.3, 0.9), (13, 11.5, 10)), depth=5)

    sole, shaft = Axes(foot, heading(foot, toe) - TOE_DROP), leg.axes(0.75)
    upper = np.vstack([shaft([(0, -15), (0, 15)]), leg.axes(1)([(0, 15.5), (0, -13)])])
    with paper.part(_paint(YELLOW, far), sole(BOOT), upper, sole(oval(-2, 0, 14.5, 14.5)), depth=5):
        paper.fill(_colour(SOLE, far), sole([(-25, 14), (45, 14), (45, 25), (-25, 25)]))
        paper.fill(_colour(SHEEN, far), sole(oval(27, 2, 6.5, 2.8, 24)))
        paper.stroke(_colour(SHEEN, far), shaft([(9, -8), (18, -7.5)]), 1.9)
    paper.piece(_paint(YELLOW, far), shaft(_band(17)), depth=2.5, line=2.2)

    shorts = tube(leg.span(-0.02, 0.25), (17, 18.5, 18, 16.5))
    paper.piece(_paint(DUNGAREES, far), *shorts, depth=7, inked_from=0 if far else 2)
    paper.piece(_paint(TURN_UP, far), leg.axes(0.36)(_band(18)), depth=3, line=2.2)


def _band(half: float) -> Points:
    """A rolled edge around a limb that runs along x."""
    return blob((-5, -half), (2.5, -half), (5.5, 0), (2.5, half), (-5, half), (-3.5, 0))


def _colour(colour: Colour, far: bool) -> Colour:
    red, green, blue = (round(value * (dim if far else 1)) for value, dim in zip(colour, FAR, strict=True))
    return red, green, blue


def _paint(paint: Paint, far: bool) -> Paint:
    return replace(paint, colour=_colour(paint.colour, far))
