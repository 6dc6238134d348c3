"""Pip's eyes and mouths, in coordinates about the Head keypoint."""

import numpy as np

from charactergan.core.pose import Points
from samples.palette import EYE, GILL, GLINT, IRIS, MOUTH, SKIN
from samples.paper import Paper
from samples.shapes import Axes, Limb, blob, oval

# Rhubarb's shapes. An open one has its outline, how far down its upper teeth reach, and its tongue.
OPEN_MOUTHS = {
    "B": (blob((12, 22), (28, 23), (45, 21), (41, 30), (29, 33), (17, 31)), 29.5, None),
    "C": (blob((13, 21), (28, 21), (44, 20), (41, 31), (29, 37), (17, 32)), 25, (28, 38, 10, 6)),
    "D": (blob((13, 20), (28, 19), (44, 19), (43, 35), (29, 47), (15, 36)), 23.5, (28, 46, 12, 9)),
    "E": (oval(29, 30, 9.5, 10.5), 0, (28, 40, 8, 6)),
    "F": (oval(30, 28, 5, 5.5), 0, None),
    "G": (blob((15, 23), (29, 21), (43, 22), (39, 27.5), (29, 29), (19, 28)), 30, None),
    "H": (blob((14, 21), (28, 20), (43, 20), (41, 33), (29, 41), (17, 34)), 24, (29, 34, 6.5, 11)),
    "smile": (blob((12, 21), (28, 21), (44, 19), (42, 33), (29, 43), (16, 35)), 0, (27, 41, 13, 9, 8)),
}
MOUTHS = "ABCDEFGHX"


def paint_eyes(paper: Paper, place: Axes, state: str) -> None:
    if state == "smile":
        for x, y, width in [(-8, 4, 13.5), (58, 2, 10.5)]:
            paper.stroke(EYE, place(oval(x, y + 8, width, 13)[17:]), (1.9, 3.2, 3.2, 1.9))
        return
    for x, y, width in [(-8, 4, 13.5), (58, 2, 11)]:
        if state == "blink":
            paper.stroke(EYE, place(oval(x, y + 4, width, 7)[1:16]), (1.7, 2.9, 2.9, 1.7))
            continue
        paper.fill(EYE, place(oval(x, y, width, 15.5)))
        paper.fill(IRIS, place(oval(x + 0.5, y + 7, width * 0.66, 5.5)))
        paper.fill(EYE, place(oval(x + 1, y + 1, width * 0.6, 7.5)))
        paper.fill(GLINT, place(oval(x + width * 0.3, y - 6, width * 0.4, 5)))
        paper.fill(GLINT, place(oval(x - width * 0.4, y + 5.5, 1.9, 1.9)))


def paint_mouth(paper: Paper, place: Axes, state: str) -> None:
    if state in OPEN_MOUTHS:
        outline, teeth, tongue = OPEN_MOUTHS[state]
        with paper.part(MOUTH, place(outline), depth=0, line=1.8):
            if tongue:
                paper.fill(GILL.colour, place(oval(*tongue)))
            if teeth:
                paper.fill(GLINT, place([(0, 10), (60, 10), (60, teeth - 1), (0, teeth + 1)]))
        if state == "G":  # the lower lip, tucked under the teeth
            arc(paper, place([(21, 33), (29, 35), (37, 32.5)]), 1.3)
    elif state == "A":  # pressed shut
        arc(paper, place([(15, 26), (29, 26.5), (43, 25)]), 2.3)
        arc(paper, place([(24, 32), (29, 33), (34, 31.5)]), 1.1)
    elif state == "X":  # at rest
        arc(paper, place([(16, 24.5), (29, 29), (42, 23.5)]), 1.9)
    else:
        arc(paper, place([(14, 23), (29, 30), (43, 22)]), 1.9)
        arc(paper, place([(11.5, 25.5), (13, 22.5), (16, 20.5)]), 1.2)


def arc(paper: Paper, through: Points, radius: float) -> None:
    curve = Limb(*through, softness=0.8).span(0, 1)
    paper.stroke(SKIN.ink, curve, radius * np.array([0.6, 1, 1, 0.6]))
