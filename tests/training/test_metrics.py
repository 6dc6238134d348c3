import cv2
import numpy as np
import pytest

from charactergan.training.lpips import Lpips
from charactergan.training.metrics import blemish, figures_of, haze, psnr
from samples.draw_pip import draw, drawn_poses

FIRST, SECOND = (draw(pose, 96) for pose in drawn_poses(2, 96).values())


def test_a_blur_and_a_ghost_are_caught_by_the_figures_meant_for_them():
    same, blurred = (figures_of(each, FIRST, Lpips()) for each in (FIRST, cv2.GaussianBlur(FIRST, (0, 0), 1)))
    assert (same.lpips, same.sharpness) == (0, 1)
    assert blurred.sharpness < 0.9
    assert blurred.lpips > 0.03
    assert haze(FIRST) < 0.01 < haze(FIRST // 2 + SECOND // 2)


def test_psnr_is_over_a_range_of_one():
    assert psnr(np.zeros((4, 4, 3)), np.full((4, 4, 3), 0.1)) == pytest.approx(20)


def test_blemish_counts_a_scrap_and_not_a_shift_by_a_pixel():
    true = np.zeros((140, 140, 4), np.uint8)
    true[20:120, 20:120] = 200, 40, 40, 255
    scrap = true.copy()
    scrap[50:70, 50:70] = 40, 40, 200, 255
    assert blemish(np.roll(true, 1, 1), true) == 0
    assert blemish(scrap, true) == pytest.approx(4, abs=0.3)
