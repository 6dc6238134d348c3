"""Pip's head, in coordinates about the Head keypoint."""

from charactergan.core.pose import Points
from samples.face import arc, paint_eyes, paint_mouth
from samples.palette import BLUSH, FRECKLE, GILL, GLINT, PALE, SKIN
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


def paint_head(paper: Paper, neck: Points, head: Points, eyes: str, mouth: str) -> None:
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
    arc(paper, place([(-19, -21), (-12, -25), (-4, -25)]), 1.6)
    arc(paper, place([(52, -25), (58, -25), (63, -21)]), 1.5)
    paint_eyes(paper, place, eyes)
    paint_mouth(paper, place, mouth)


def _gill(paper: Paper, stalk: Limb) -> None:
    plume = tube(stalk.span(0, 1), (8, 9, 7))
    for along, length in [(0.36, 8), (0.55, 10.5), (0.73, 10.5), (0.89, 8)]:
        place = stalk.axes(along)
        plume += [place(oval(2, side * length * 0.8, length, 5.6, side * 52)) for side in (-1, 1)]
    plume.append(stalk.axes(1)(oval(2, 0, 10, 6.5)))
    with paper.part(GILL, *plume, depth=4.5):
        paper.stroke(SKIN.colour, stalk.span(0, 0.94), (8.5, 6, 3.8, 1.4))
