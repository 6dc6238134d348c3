"""Training a tiny figure. It proves that the engine works, and has numba compile and keep all of its code."""

import cv2
import numpy as np

from charactergan.character.character import Character, Drawing
from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from charactergan.rendering.renderer import Renderer
from charactergan.training.loop import train

SKELETON = Skeleton(("Head", "Hip", "Knee", "Foot"), ((0, 1), (1, 2), (2, 3)), (0,) * 4, (("",),) * 4)


def rehearse() -> None:
    drawings = []
    for foot in (20, 30):
        joints = np.array([(24, 8), (24, 20), (26, 30), (foot, 40)])
        pixels = np.zeros((48, 48, 4), np.uint8)
        cv2.polylines(pixels, [joints], False, (40, 90, 200, 255), 7, cv2.LINE_AA)
        drawings.append(Drawing(str(foot), pixels, Pose.of(SKELETON, joints)))
    Renderer(train(Character(SKELETON, tuple(drawings)), None)).render(drawings[1].pose)
