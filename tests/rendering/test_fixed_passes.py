"""The GPU's way of drawing, run without its recording wherever there is no GPU."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.extremes import extreme
from charactergan.core.plane import as_complex
from charactergan.rendering.fixed_passes import FixedPasses
from charactergan.rendering.passes import Passes
from samples.draw_pip import clip_poses
from tests.engine import changed

WALK = list(clip_poses("walk").values())


def painted(sample, passes, pose, layer=None):
    painter = replace(sample.upright(pose)[0], passes=passes)
    return painter.paint(as_complex(pose.points), layer).pixels


@pytest.fixture
def fixed(sample):
    return FixedPasses(sample.model, sample.model.guide)


def test_it_draws_what_the_cpu_draws(sample, fixed):
    behind, far = changed(WALK[9], "layers", "Right-Hand", 0), extreme(sample, np.random.default_rng(0))
    for pose, layer in ((WALK[3], None), (WALK[3], 2), (behind, None), (far, None), (sample.info.rest, None)):
        ours, theirs = (painted(sample, passes, pose, layer) for passes in (fixed, Passes(sample.model)))
        assert ours[..., 3].any()
        assert np.mean(np.abs(ours.astype(int) - theirs) > 2) < 1e-4


def test_the_room_that_earlier_poses_needed_changes_no_pixel(sample, fixed):
    first = painted(sample, fixed, WALK[3])
    painted(sample, fixed, WALK[3].with_points(WALK[3].points * 1.4))
    assert np.array_equal(painted(sample, fixed, WALK[3]), first)
