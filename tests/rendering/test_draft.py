import cv2
import numpy as np
import pytest

from charactergan.core.canvas import Canvas
from charactergan.errors import CharacterGANError
from charactergan.rendering.draft import draft
from charactergan.training.metrics import on_white
from samples.draw_pip import clip_poses
from tests.engine import moved

POSE = list(clip_poses("walk").values())[5]


@pytest.mark.parametrize("step", [1, 2, 3])
@pytest.mark.parametrize("pose", [POSE, POSE.flipped(97.3)])
def test_a_draft_is_the_frame_made_smaller_and_in_the_same_place(sample, pose, step):
    small, full = draft(sample, pose, step), sample.render(pose)
    box = small.box

    def error(x, y):
        canvas = Canvas((box.left + x) * step, (box.top + y) * step, box.width * step, box.height * step)
        shrunk = cv2.resize(on_white(full.on(canvas)), (box.width, box.height), interpolation=cv2.INTER_AREA)
        return np.abs(shrunk.astype(float) - on_white(small.pixels)).mean()

    assert error(0, 0) < 0.5 * min(error(1, 0), error(-1, 0), error(0, 1), error(0, -1))
    assert int(small.pixels[..., 3].sum()) * step**2 == pytest.approx(
        int(full.pixels[..., 3].sum()), rel=0.03
    )
    assert small.novelty == full.novelty


def test_a_hidden_character_has_an_empty_draft(sample):
    assert not draft(sample, POSE.with_points(POSE.points * np.nan), 2).pixels.any()


def test_a_pose_out_of_range_is_refused(sample):
    with pytest.raises(CharacterGANError, match="out of range"):
        draft(sample, moved(POSE, "Head", (50_000, 0)), 2)
