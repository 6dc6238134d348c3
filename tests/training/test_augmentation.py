import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from charactergan.core.canvas import Canvas
from charactergan.network.augmentation import Augmentation


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 10_000), st.integers(-10, 10), st.integers(-10, 10))
def test_keypoints_go_where_the_picture_goes(seed, left, top):
    picture = torch.zeros(1, 70, 90)
    picture[0, 38:42, 28:32] = 1
    box = Canvas(5, -3, 90, 70)
    augmentation = Augmentation.random(Canvas(left, top, 80, 64), np.random.default_rng(seed))
    seen = augmentation.of_pictures(picture, box)[0].numpy()
    centre = [np.average(axis + 0.5, weights=seen) for axis in np.indices(seen.shape)[::-1]]
    assert np.allclose(augmentation.of_points(np.array([[35.0, 37.0]]))[0], centre, atol=0.3)
