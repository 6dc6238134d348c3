import cv2
import numpy as np
import pytest
import torch

from charactergan.training.metrics import Metrics, haze, psnr
from samples.draw_pip import draw, drawn_poses

FIRST, SECOND = (draw(pose, 96) for pose in drawn_poses(2, 96).values())


def test_a_blur_and_a_ghost_are_caught_by_the_figures_meant_for_them():
    judge = Metrics(torch.device("cpu"))
    same, blurred = judge.figures(FIRST, FIRST), judge.figures(cv2.GaussianBlur(FIRST, (0, 0), 1), FIRST)
    assert (same.lpips, same.sharpness) == (0, 1)
    assert blurred.sharpness < 0.9
    assert blurred.lpips > 0.03
    assert haze(FIRST) < 0.01 < haze(FIRST // 2 + SECOND // 2)


def test_psnr_is_over_a_range_of_one():
    assert psnr(np.zeros((4, 4, 3)), np.full((4, 4, 3), 0.1)) == pytest.approx(20)
