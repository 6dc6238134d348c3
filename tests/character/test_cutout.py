import io

import cv2
import numpy as np
import pytest
from PIL import Image

from charactergan.character.cutting.cutout import cut_out
from samples.draw_pip import draw, drawn_poses

WHITE, DARK = (255, 255, 255), (40, 40, 40)
EYE, GLOVE, GAP = (32, 86), (125, 25), (100, 108)  # as row and column


def over(pixels, colour):
    alpha = pixels[..., 3:] / 255
    return pixels[..., :3] * alpha + np.array(colour) * (1 - alpha)


def flattened(pixels, colour, quality=None):
    file = io.BytesIO()
    Image.fromarray(over(pixels, colour).round().astype(np.uint8)).save(
        file, "JPEG" if quality else "PNG", quality=quality
    )
    return np.array(Image.open(file).convert("RGBA"))


def doll(hand):
    """An outlined figure with a white eye and a white glove, and its bones. One hand can rest on the hip."""
    arms = [((80, 65), (135, 95)), ((135, 95), hand), ((80, 65), (25, 125))]
    picture = np.zeros((720, 720, 4), np.uint8)

    def stroke(start, end, width, colour):
        for extra, paint in ((3, (30, 20, 20)), (0, colour)):
            cv2.line(picture, np.multiply(start, 4), np.multiply(end, 4), (*paint, 255), 4 * (width + extra))

    for start, end in arms:
        stroke(start, end, 11, (220, 60, 60))
    stroke((80, 65), (80, 150), 26, (60, 90, 200))
    stroke((80, 34), (80, 34), 46, (255, 225, 200))
    stroke(EYE[::-1], EYE[::-1], 11, WHITE)
    stroke(GLOVE[::-1], GLOVE[::-1], 18, WHITE)
    small = Image.fromarray(picture).resize((180, 180), Image.Resampling.BOX)
    return np.array(small), np.array([*arms, ((80, 34), (80, 150))], float)


@pytest.mark.parametrize("quality", [None, 85])
def test_eyes_and_gloves_stay_but_the_gap_under_an_arm_goes(quality):
    hands = [(85, 135), (160, 140), (165, 50), (140, 150)]
    alpha = cut_out([flattened(doll(hand)[0], WHITE, quality) for hand in hands])[0][..., 3]
    assert (alpha[EYE], alpha[GLOVE], alpha[GAP]) == (255, 255, 0)


def test_a_small_break_in_an_outline_does_not_empty_a_white_glove():
    picture = flattened(doll((160, 140))[0], WHITE)
    picture[GLOVE[0] : GLOVE[0] + 2, : GLOVE[1]] = 255
    alpha = cut_out([picture])[0][..., 3]
    assert (alpha[GLOVE], alpha[GLOVE[0], 8]) == (255, 0)


def test_bones_tell_a_gap_that_every_drawing_has():
    picture, bones = doll((85, 135))
    alpha = cut_out([flattened(picture, WHITE)] * 3, [bones] * 3)[0][..., 3]
    assert (alpha[EYE], alpha[GLOVE], alpha[GAP]) == (255, 255, 0)


@pytest.fixture(scope="module")
def drawings():
    return [draw(pose, 256) for pose in drawn_poses(4, 256).values()]


@pytest.mark.parametrize(
    ("colour", "quality"), [(WHITE, None), (WHITE, 85), ((0, 255, 0), None), ((200, 200, 200), 90)]
)
def test_no_fringe_or_speck_shows_on_a_dark_ground(drawings, colour, quality):
    flats = [flattened(drawing, colour, quality) for drawing in drawings]
    for truth, flat, cut in zip(drawings, flats, cut_out(flats), strict=True):
        depth = cv2.distanceTransform((truth[..., 3] == 0).view(np.uint8), cv2.DIST_L2, 3)
        edge = (depth < 2) & (truth[..., 3] < 255)
        assert not cut[depth > 4, 3].any()
        assert np.mean(cut[truth[..., 3] == 255, 3] > 200) > 0.97
        assert np.abs(over(cut, DARK) - over(truth, DARK))[edge].mean() < 15
        assert np.abs(over(cut, colour) - flat[..., :3]).mean() < 1


def test_pixel_art_is_cut_exactly(drawings):
    sprite = drawings[0] * (drawings[0][..., 3:] == 255)
    [cut] = cut_out([flattened(sprite, (0, 255, 0))])
    outside = cv2.floodFill(sprite[..., 3].copy(), None, (0, 0), 1)[1] == 1
    assert not cut[outside].any()
    np.testing.assert_array_equal(cut[sprite[..., 3] > 0], sprite[sprite[..., 3] > 0])


def test_a_transparent_drawing_is_left_alone(drawings):
    assert cut_out(drawings)[0] is drawings[0]
