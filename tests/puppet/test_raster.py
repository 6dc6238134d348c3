import cv2
import numpy as np
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from charactergan.core.alpha import premultiplied, stacked
from charactergan.core.canvas import Canvas
from charactergan.puppet.fit.gradients import Gradients, Target, View, compare
from charactergan.puppet.grid import grid_over
from charactergan.puppet.raster import fragments_of, rasterise

GRID = grid_over(np.ones((24, 24), bool), Canvas(0, 0, 24, 24), 6)
CORNERS = GRID.rest[GRID.triangles]


@seed(0)
@settings(max_examples=40, deadline=None, database=None)
@given(st.floats(-4, 4), st.sampled_from([0, 0.5, 0.3 + 0.25j]), st.integers(0, 99))
def test_a_mesh_covers_each_of_its_pixels_exactly_once(angle, shift, jitter):
    bends = np.random.default_rng(jitter).uniform(-1, 1, (len(GRID.rest), 2)) @ (1, 1j) * (jitter % 2)
    vertices = (GRID.rest + bends - 12 - 12j) * np.exp(1j * round(angle, jitter % 3)) + 25 + 25j + shift
    rows, columns, _ = fragments_of(vertices[GRID.triangles], CORNERS, 50, 50).places()
    counts = np.bincount(rows * 50 + columns, minlength=2500).reshape(50, 50)
    assert counts.max() == 1
    assert counts[np.hypot(*np.indices((50, 50)) - 24.5) < 9].all()


def test_a_picture_that_is_moved_or_turned_square_keeps_its_pixels():
    texture = np.random.default_rng(0).integers(4, 256, (24, 24, 4), np.uint8)
    assert np.array_equal(
        rasterise(CORNERS + 3 + 2j, CORNERS, texture, cv2.INTER_CUBIC, 30, 30)[2:26, 3:27], texture
    )
    assert np.array_equal(
        rasterise(CORNERS * 1j + 24, CORNERS, texture, cv2.INTER_CUBIC, 24, 24), np.rot90(texture, -1)
    )


def test_later_triangles_lie_over_earlier_ones_and_are_cut_at_the_edge():
    texture = np.random.default_rng(1).integers(60, 256, (24, 48, 4), np.uint8)
    corners, texels = np.vstack([CORNERS - 5, CORNERS - 5]), np.vstack([CORNERS, CORNERS + 24])
    picture = rasterise(corners, texels, texture, cv2.INTER_LINEAR, 15, 20)
    back, front = (premultiplied(half[:20, 5:20]) for half in np.hsplit(texture, 2))
    assert np.abs(premultiplied(picture) - stacked(back, [front])).max() < 0.01


def test_the_gradients_are_those_of_the_mismatch():
    random = np.random.default_rng(2)
    atlas = cv2.resize(random.uniform(0.2, 0.8, (5, 9, 4)).astype(np.float32), (56, 30))
    owners = np.zeros((30, 30), np.int8)
    target = Target(
        cv2.resize(random.integers(0, 256, (4, 4, 4), np.uint8), (30, 30)), owners, owners.view(np.uint8) + 90
    )
    count = len(GRID.rest)
    triangles, texels = (
        np.vstack([GRID.triangles, GRID.triangles + count]),
        np.vstack([CORNERS, CORNERS + 26]) + 2 + 2j,
    )
    vertices = np.concatenate([GRID.rest + 2.3 + 3.4j, GRID.rest * np.exp(0.1j) + 4.2 + 1.1j])

    def mismatch(atlas, vertices, sums):
        view = View(triangles, vertices[triangles], texels, np.arange(2).repeat(len(CORNERS)), target)
        return compare(view, atlas, cv2.INTER_LINEAR, sums)

    mismatch(atlas, vertices, sums := Gradients.zeros(atlas.shape, len(vertices)))
    for channel in range(4):
        step = np.zeros_like(atlas)
        step[8:20, 8:45, channel] = 0.005
        higher, lower = (mismatch(atlas + side * step, vertices, Gradients.zeros()) for side in (1, -1))
        assert np.isclose((higher - lower) / 2, (sums.atlas[..., :4] * step).sum(), rtol=0.03, atol=0.002)
    for vertex, axis in ((12, 0), (12 + count, 1), (7 + count, 0)):
        step = 0.2 * 1j**axis * (np.arange(len(vertices)) == vertex)
        higher, lower = (mismatch(atlas, vertices + side * step, Gradients.zeros()) for side in (1, -1))
        assert np.isclose((higher - lower) / 0.4, sums.vertices[vertex, axis], rtol=0.15, atol=0.04)
