import os
import subprocess
import sys
from itertools import count, islice
from unittest.mock import patch

import numpy as np
import pytest

from charactergan.core.canvas import union
from charactergan.errors import CharacterGANError
from charactergan.rendering import sequence
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.sequence import SequenceRenderer
from tests.engine import moved


def waving(sample, steps):
    return (moved(sample.info.rest, "Right-Hand", (step, -step)) for step in steps)


@pytest.fixture
def drawn(sample):
    with patch.object(sample, "render", wraps=sample.render) as render:
        yield render


@pytest.mark.parametrize("threads", [1, 2, 8])
def test_frames_come_in_order_and_are_exactly_those_of_the_preview(sample, monkeypatch, threads):
    monkeypatch.setattr(sequence, "THREADS", threads)
    poses = list(waving(sample, range(6)))
    alone = [sample.render(pose) for pose in poses]
    for frame, expected in zip(SequenceRenderer(sample, RenderSettings()).frames(poses), alone, strict=True):
        assert frame.box == expected.box
        assert np.array_equal(frame.pixels, expected.pixels)


def test_an_endless_clip_is_drawn_only_a_little_ahead(sample, drawn):
    assert (
        len(list(islice(SequenceRenderer(sample, RenderSettings()).frames(waving(sample, count())), 2))) == 2
    )
    assert drawn.call_count <= 3 + 2 * sequence.THREADS


def test_a_held_pose_is_drawn_once(sample, drawn):
    frames = list(SequenceRenderer(sample, RenderSettings()).frames(waving(sample, [0, 0, 5, 5, 5])))
    assert [frame is frames[0] for frame in frames] == [True, True, False, False, False]
    assert drawn.call_count == 2


@pytest.mark.parametrize("refine", [False, True])
def test_the_canvas_is_exact_and_measuring_draws_nothing_twice(sample, drawn, refine):
    sequence, rest = SequenceRenderer(sample, RenderSettings(refine=refine)), sample.info.rest
    poses = [rest.with_points(rest.points + shift) for shift in ((-300, 0), (0, 200))]
    canvas = sequence.canvas(poses, sample.info.canvas, lambda done: None)
    assert canvas == union([sample.info.canvas, *(frame.box for frame in sequence.frames(poses))])
    assert drawn.call_count == 2


def test_a_pose_that_cannot_be_drawn_stops_the_clip_with_its_cause(sample):
    with pytest.raises(CharacterGANError, match="out of range"):
        list(SequenceRenderer(sample, RenderSettings()).frames(waving(sample, [0, 1e6, 1])))


def test_a_farm_limits_the_frames_drawn_at_once_by_omp_num_threads():
    command = [sys.executable, "-c", "from charactergan.core.cores import THREADS; print(THREADS)"]
    assert int(subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": "1"})) == 1
