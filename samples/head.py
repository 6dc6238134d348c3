"""Pip's head, in coordinates about the Head keypoint."""

import numpy as np

from charactergan.character.pose import Points
from samples.palette import BLUSH, EYE, FRECKLE, GILL, GLINT, IRIS, MOUTH, PALE, SKIN
from samples.paper import Paper
from samples.shapes import Axes, Limb, blob, heading, oval, tube

SKULL = blob(
    (4, -64), (47, -54), (74, -24), (85, 13), (70, 44), (20, 58), (-34, 54), (-68, 32), (-74, -8), (-47, -50)
)
# Root, middle and tip of each frond, back to front.
FAR_GILLS = [((58, -20), (84, -38), (101, -62)), ((36, -42), (56, -68), (59, -97))]
NEAR_GILLS = [
    ((-60, 18), (-92, 22), (-120, 10)),
    ((-58, -10), (-94, -25), (-116, -54)),
    ((-40, -36), (-64, -65), (-68, -101)),
]


def paint_head(paper: Paper, neck: Points, head: Points, smile: bool) -> None:
    place = Axes(head, heading(neck, head) + 90)
    for frond in FAR_GILLS + NEAR_GILLS:
        _gill(paper, Limb(*place(frond), softness=0.5))
    with paper.part(SKIN, place(SKULL), depth=10):
        paper.fill(PALE, place(oval(30, 50, 46, 27, -3)), place(oval(36, -43, 17, 6.5, 24)))
        paper.fill(GLINT, place(oval(40, -42, 7, 2.8, 26)))
        for x, y, radius in [(-24, -40, 6), (-8, -49, 4), (-39, -27, 3.6), (-9, -35, 2.6)]:
            paper.fill(FRECKLE, place(oval(x, y, radius * 1.2, radius, -25)))
        paper.fill(BLUSH, place(oval(-30, 28, 15, 9, 6)), place(oval(76, 25, 11, 8, -10)))
        for x in (-37, -30, -23):
            paper.stroke(PALE, place([(x + 1.2, 25), (x - 1.2, 30)]), 1)
    _arc(paper, place([(-19, -21), (-12, -25), (-4, -25)]), 1.6)
    _arc(paper, place([(52, -25), (58, -25), (63, -21)]), 1.5)
    (_laughing if smile else _calm)(paper, place)


def _gill(paper: Paper, stalk: Limb) -> None:
    plume = tube(stalk.span(0, 1), (8, 9, 7))
    for along, length in [(0.36, 8), (0.55, 10.5), (0.73, 10.5), (0.89, 8)]:
        place = stalk.axes(along)
        plume += [place(oval(2, side * length * 0.8, length, 5.6, side * 52)) for side in (-1, 1)]
    plume.append(stalk.axes(1)(oval(2, 0, 10, 6.5)))
    with paper.part(GILL, *plume, depth=4.5):
        paper.stroke(SKIN.colour, stalk.span(0, 0.94), (8.5, 6, 3.8, 1.4))


def _calm(paper: Paper, place: Axes) -> None:
    for x, y, width in [(-8, 4, 13.5), (58, 2, 11)]:
        paper.fill(EYE, place(oval(x, y, width, 15.5)))
        paper.fill(IRIS, place(oval(x + 0.5, y + 7, width * 0.66, 5.5)))
        paper.fill(EYE, place(oval(x + 1, y + 1, width * 0.6, 7.5)))
        paper.fill(GLINT, place(oval(x + width * 0.3, y - 6, width * 0.4, 5)))
        paper.fill(GLINT, place(oval(x - width * 0.4, y + 5.5, 1.9, 1.9)))
    _arc(paper, place([(14, 23), (29, 30), (43, 22)]), 1.9)
    _arc(paper, place([(11.5, 25.5), (13, 22.5), (16, 20.5)]), 1.2)


def _laughing(paper: Paper, place: Axes) -> None:
    for x, y, width in [(-8, 4, 13.5), (58, 2, 10.5)]:
        lid = oval(x, y + 8, width, 13)[17:]
        paper.stroke(EYE, place(lid), (1.9, 3.2, 3.2, 1.9))
    mouth = blob((12, 21), (28, 21), (44, 19), (42, 33), (29, 43), (16, 35))
    with paper.part(MOUTH, place(mouth), depth=0, line=1.8):
        paper.fill(GILL.colour, place(oval(27, 41, 13, 9, 8)))


def _arc(paper: Paper, through: Points, radius: float) -> None:
    curve = Limb(*through, softness=0.8).span(0, 1)
    paper.stroke(SKIN.ink, curve, radius * np.array([0.6, 1, 1, 0.6]))
