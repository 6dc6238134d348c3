from dataclasses import replace

import numpy as np
import pytest

from charactergan.character.character import Character, Drawing
from tests.engine import picture, trained
from tests.puppet.figures import DOLL, DRAWN, FAR, REST, paint, turned


def sprite(pose):
    pixels = paint(pose)[::4, ::4] // 86 * 127
    pixels[..., 3] = 255
    return pixels * (paint(pose)[::4, ::4, 3:] > 127)


def small(pose):
    return pose.with_points((pose.points / 4).round())


@pytest.fixture(scope="module")
def renderer():
    drawings = (Drawing(f"{n}.png", sprite(pose), small(pose)) for n, pose in enumerate(DRAWN))
    return trained(Character(DOLL, tuple(drawings)))


def test_drawn_poses_are_exact(renderer):
    for pose in DRAWN:
        assert np.array_equal(picture(renderer, small(pose)), sprite(pose))


@pytest.mark.parametrize("shift", [(0.5, 0), (0.5, -0.5), (7.3, 2.6)])
def test_a_move_by_part_of_a_pixel_scrambles_nothing(renderer, shift):
    for pose in (small(DRAWN[2]), small(FAR)):
        assert np.array_equal(
            renderer.render(pose.with_points(pose.points + shift)).pixels, renderer.render(pose).pixels
        )


def test_a_part_that_only_moves_keeps_its_pixels_and_a_turned_one_its_colours(renderer):
    rest = small(REST)
    points = turned(rest, Right_Shoulder=25).points.copy()
    points[[DOLL.index_of("Neck"), DOLL.index_of("Head")]] += 0.6, -1.2
    pixels = picture(renderer, replace(rest, points=points))
    assert np.array_equal(pixels[:13, 1:], sprite(REST)[1:14, :-1])
    assert set(map(tuple, pixels.reshape(-1, 4))) <= {
        tuple(c) for p in DRAWN for c in sprite(p).reshape(-1, 4)
    }
