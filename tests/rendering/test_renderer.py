from dataclasses import replace

import numpy as np
import pytest

from charactergan.character.pictures import read_picture
from charactergan.core.alpha import premultiplied, stacked
from charactergan.core.canvas import Canvas, union
from charactergan.errors import CharacterGANError
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.suggestion import pose_to_draw
from charactergan.training.metrics import haze, on_white, sharpness
from samples.draw_pip import clip_poses, draw, random_poses
from tests.engine import SAMPLES, changed, decibels, moved, picture, point

WALK = list(clip_poses("walk").values())
WAVE = list(clip_poses("wave").values())


def test_a_drawn_pose_gives_the_drawing_back(sample):
    for name, pose in sample.info.poses.items():
        assert decibels(picture(sample, pose), read_picture(SAMPLES / "pip" / name)) > 35


def test_poses_that_were_never_drawn_come_out_true_sharp_and_clean(sample):
    for pose in WALK[1::6] + WAVE[1::6]:
        ours, true = picture(sample, pose), draw(pose)
        assert decibels(ours, true) > 28
        assert 0.9 < sharpness(on_white(ours), on_white(true)) < 1.1
        assert haze(ours) < 0.01


def test_neighbours_lead_up_to_a_drawing_without_a_pop(sample):
    start, end = WALK[3], sample.info.poses["02.png"]
    way = (start.points - end.points) / np.abs(start.points - end.points).max()
    frames = [on_white(picture(sample, end.with_points(end.points + way * step / 2))) for step in range(24)]
    changes = np.abs(np.diff(frames, axis=0)).mean((1, 2, 3))
    assert changes.max() < 2.5 * np.median(changes)


def test_a_frame_does_not_depend_on_what_was_drawn_before(sample):
    first = picture(sample, WALK[2])
    sample.render(moved(WAVE[5], "Right-Hand", (200, 0)))
    assert np.array_equal(picture(sample, WALK[2]), first)


def test_a_character_off_the_canvas_is_the_same_character(sample):
    here, there = sample.render(WALK[2]), sample.render(WALK[2].with_points(WALK[2].points - (320, -1600)))
    assert there.box == replace(here.box, left=here.box.left - 320, top=here.box.top + 1600)
    assert decibels(here.pixels, there.pixels) > 50


@pytest.mark.parametrize(("turn", "zoom"), [(45, 1), (-90, 1), (0, 0.6), (0, 1.7)])
def test_a_lean_or_a_zoom_that_was_never_drawn_keeps_the_body(sample, turn, zoom):
    cos, sin = zoom * np.cos(np.radians(turn)), zoom * np.sin(np.radians(turn))
    frame = sample.render(WALK[2].with_points(WALK[2].points @ [[cos, sin], [-sin, cos]]))
    assert frame.whole
    assert frame.pixels[..., 3].sum() / draw(WALK[2])[..., 3].sum() == pytest.approx(zoom**2, rel=0.05)


def test_bounds_hold_every_frame_closely(sample):
    poses = [*random_poses(8, seed=3).values(), WAVE[4].flipped(100), moved(WALK[0], "Tail-Tip", (-250, 0))]
    for pose in poses:
        bounds, box = sample.bounds([pose]), sample.render(pose).box
        assert bounds.holds(box)
        assert box.grown(24).holds(bounds)


def test_any_state_goes_with_any_pose_and_leaves_the_body_alone(sample):
    plain, smiling = (changed(WALK[5], "states", "Head", state) for state in ("", "smile"))
    ours = picture(sample, smiling)
    assert decibels(ours, draw(smiling)) > decibels(ours, draw(plain)) + 2
    below_the_scarf = int(point(plain, "Neck")[1]) + 50
    assert np.abs(on_white(ours) - on_white(picture(sample, plain)))[below_the_scarf:].max() < 0.03


def test_a_character_drawn_facing_right_can_be_mirrored(sample):
    frame = sample.render(WALK[5].flipped(256))
    assert decibels(frame.on(sample.info.canvas), picture(sample, WALK[5])[:, ::-1]) > 60
    assert frame.pose.mirrored
    assert np.allclose(frame.pose.points, WALK[5].flipped(256).points)


def test_a_hidden_keypoint_is_put_where_the_drawings_have_it(sample):
    frame = sample.render(changed(WALK[5], "points", "Right-Elbow", (np.nan, np.nan)))
    assert frame.whole
    assert frame.pose.hidden.sum() == 1
    assert decibels(frame.on(sample.info.canvas), draw(WALK[5])) > 26


def test_with_every_keypoint_hidden_the_frame_is_empty(sample):
    assert not picture(sample, WALK[0].with_points(WALK[0].points * np.nan)).any()


def test_a_limb_goes_behind_the_body_in_one_pose(sample):
    front = behind = min(
        WALK, key=lambda pose: np.linalg.norm(point(pose, "Right-Hand") - point(pose, "Torso"))
    )
    for label in ("Right-Shoulder", "Right-Elbow", "Right-Hand"):
        behind = changed(behind, "layers", label, 0)
    ours = picture(sample, behind)
    assert decibels(ours, draw(behind)) > decibels(ours, draw(front)) + 2


def test_layer_passes_stack_up_to_the_frame(sample):
    passes = [picture(sample, WALK[5], RenderSettings(layer=layer)) for layer in sample.info.layers]
    whole = picture(sample, WALK[5])
    assert all(0 < each[..., 3].sum() < 0.9 * whole[..., 3].sum() for each in passes)
    back, *others = map(premultiplied, passes)
    assert np.abs(stacked(back, others) - premultiplied(whole)).mean() < 0.001


def test_novelty_points_at_the_limb_that_was_never_drawn_so(sample):
    drawn = sample.info.poses["01.png"]
    assert max(sample.render(drawn).novelty) < 0.01
    backwards = point(drawn, "Right-Knee") + np.array([-20, -45])
    odd = moved(
        changed(drawn, "points", "Right-Foot", backwards), "Right-Toe", backwards - point(drawn, "Right-Foot")
    )
    novelty = dict(zip(sample.info.skeleton.keypoints, sample.render(odd).novelty, strict=True))
    assert novelty["Right-Foot"] > 1 > 0.3 > novelty["Left-Hand"]


def test_the_pose_to_draw_next_is_the_one_that_helps_most_frames(sample):
    kick = moved(WALK[0], "Right-Toe", (0, -60))
    poses = {f"kick {n}": moved(kick, "Right-Toe", (n, 0)) for n in range(5)}
    poses |= {"one far pose": moved(WALK[0], "Left-Toe", (0, -80)), **sample.info.poses}
    suggestion = pose_to_draw(sample, poses)
    assert suggestion.name.startswith("kick")
    assert 0.5 < suggestion.gain < 1


@pytest.mark.parametrize(
    ("pose", "cause"),
    [
        (changed(WALK[0], "states", "Head", "frown"), "Head was never drawn in the state 'frown'"),
        (moved(WALK[0], "Head", (np.inf, 0)), "out of range"),
        (moved(WALK[0], "Head", (0, np.nan)), "out of range"),
        (moved(WALK[0], "Head", (20_000, 0)), "out of range"),
        (WALK[0].with_points(WALK[0].points[1:]), "19 keypoints"),
    ],
)
def test_an_impossible_pose_is_refused_with_its_cause(sample, pose, cause):
    with pytest.raises(CharacterGANError, match=cause):
        sample.render(pose)


def test_keypoints_all_on_one_spot_still_give_a_small_frame(sample):
    frame = sample.render(WALK[0].with_points(np.full((20, 2), 100)))
    assert union([frame.box, Canvas(0, 0, 200, 200)]) == Canvas(0, 0, 200, 200)


def test_a_transform_out_of_range_is_refused(sample):
    rest, index = sample.info.rest, sample.info.skeleton.index_of
    for pose, cause in (
        (rest.with_end(index("Right-Elbow"), 10), "one bone"),
        (rest.with_end(index("Head"), np.nan), "turn of Head"),
        (rest.with_end(index("Head"), 0, (-1, 1)), "scale of Head"),
        (replace(rest, squash=(1, 50)), "squash's height"),
    ):
        with pytest.raises(CharacterGANError, match=cause):
            sample.render(pose)
