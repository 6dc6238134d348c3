import bpy
import numpy as np
import pytest

ops = bpy.ops.charactergan


def hand_keyed(clips, frames, last, name="own"):
    """Poses of a walk, on Blender's usual curves."""
    poses, scene = clips.preset("walk").poses, bpy.context.scene
    clips.key({frame: poses[(frame - 1) % 24] for frame in frames})
    scene.use_preview_range, scene.frame_start, scene.frame_end = False, frames[0], last
    ops.add_clip(name=name)
    return clips.pip.settings.clips[name]


def steps(points):
    """From each frame to the next, and from the last to the first."""
    return np.linalg.norm(np.roll(points, -1, axis=0) - points, axis=2).max(axis=1)


def test_clicking_a_clip_goes_there_and_scripts_that_choose_one_do_not(pip):
    scene = bpy.context.scene
    for name in ("walk", "run"):
        ops.add_preset(name=name)
    pip.settings.clip_index = 0
    assert (scene.frame_current, scene.frame_preview_start, scene.frame_preview_end) == (26, 26, 41)
    pip.settings.clicked_clip = 0
    assert (scene.frame_current, scene.frame_preview_start, scene.frame_preview_end) == (1, 1, 24)
    assert scene.use_preview_range and scene.frame_end == 41


def test_swapped_limbs_change_places_and_the_planted_foot_stays_on_the_ground(clips, pip):
    index, pose = pip.character.info.skeleton.index_of, clips.preset("walk").poses[6]
    pip.addon("rig.posing").apply_pose(pip.character, pose)
    ops.swap_limbs()
    after, later = pip.pose().points, clips.preset("walk").poses[18].points
    for name in ("Left-Toe", "Right-Toe"):
        assert after[index(name), 1] == pytest.approx(later[index(name), 1], abs=0.5)
    np.testing.assert_allclose(after[index("Head")], pose.points[index("Head")], atol=1)
    ops.swap_limbs()
    np.testing.assert_allclose(pip.pose().points, pose.points, atol=1)


def test_half_a_walk_becomes_a_whole_one(clips, pip):
    clip = hand_keyed(clips, [1, 4, 7, 10], 24)
    ops.mirror_half()
    points, index = clips.points("own"), pip.character.info.skeleton.index_of
    near, far = (points[:, index(f"{side}-Toe")] for side in ("Right", "Left"))
    assert np.ptp(np.roll(near, 12, axis=0) - far, axis=0).max() < 5 and np.ptp(near[:, 0]) > 60
    assert clip.loop and steps(points)[-1] < 1.2 * steps(points)[:-1].max()
    assert {1, 4, 7, 10, 13, 16, 19, 22, 25} <= set(clips.keyed()) and len(clips.keyed()) <= 11


@pytest.mark.parametrize(("frames", "length"), [([1, 7, 13, 19], 24), (list(range(1, 20)), 18)])
def test_a_closed_loop_neither_jumps_nor_pauses(clips, frames, length):
    clip = hand_keyed(clips, frames, 24 if len(frames) < 9 else frames[-1])
    first = clips.points("own")[0]
    assert steps(clips.points("own"))[-1] > 30
    for _ in range(2):
        ops.close_loop()
        points = clips.points("own")
        assert clip.loop and len(points) == length
        assert steps(points).min() > 1 and steps(points)[-1] < 1.4 * steps(points)[:-1].max()
        np.testing.assert_allclose(points[0], first, atol=0.02)


def test_closing_a_loop_leaves_the_clip_right_behind_it_alone(clips, pip):
    hand_keyed(clips, [1, 7], 12)
    hand_keyed(clips, [13, 18, 24], 24, "next")
    before = clips.points("next")
    pip.settings.clip_index = 0
    ops.close_loop()
    np.testing.assert_allclose(clips.points("next"), before, atol=0.05)
    assert steps(clips.points("own"))[-1] < 1.2 * steps(clips.points("own"))[:-1].max()


@pytest.mark.parametrize("frames", [5, 17])
def test_retiming_stretches_keys_and_events_and_no_other_frame_changes(clips, pip, frames):
    scene = bpy.context.scene
    hand_keyed(clips, [1, 8, 17, 24], 5, "before")
    for name, scene.frame_start, scene.frame_end in (("after", 15, 24), ("own", 6, 14)):
        ops.add_clip(name=name)
    scene.timeline_markers.new("hit", frame=10)
    before = {name: clips.points(name) for name in ("before", "own", "after")}
    ops.retime_clip(frames=frames)
    for name in ("before", "after"):
        np.testing.assert_allclose(clips.points(name), before[name], atol=0.1)
    shorter, longer = sorted([clips.points("own"), before["own"]], key=len)
    np.testing.assert_allclose(longer[::2], shorter, atol=0.1)
    assert clips.events("own") == [(frames // 2, "hit")]
