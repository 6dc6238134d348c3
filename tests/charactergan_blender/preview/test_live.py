import os
import signal
from contextlib import contextmanager

import bpy
import numpy as np


@contextmanager
def frozen_worker(addon, pip):
    """Anything that waited for the worker in here would get no answer."""
    pip.start_worker()
    pid = addon.engine.worker().pid
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
        assert addon.engine.worker().pid == pid
    finally:
        os.kill(pid, signal.SIGCONT)


def collected(addon, pip):
    """What the handlers alone asked for, with no help from the timer's own look at the rig."""
    pip.view.channel.collect(wait=True)
    return pip.view.channel.frame


def test_dragging_never_waits_and_ends_on_the_last_pose(addon, pip):
    before = pip.preview()
    addon("preview.frames").cache.clear()
    with frozen_worker(addon, pip):
        for _ in range(30):
            pip.hand.location.x += 0.002
            bpy.context.view_layer.update()
            addon("preview.watch").tick()
        assert pip.view.channel.waiting
    assert np.array_equal(collected(addon, pip).pose.points, pip.pose().points)
    assert len(addon("preview.frames").cache) <= 2
    assert not np.array_equal(pip.preview(), before)


def test_scrubbing_follows_the_timeline_and_a_second_pass_needs_no_worker(addon, pip):
    pip.wave()
    first_pass = {}
    for frame in (1, 2, 3):
        bpy.context.scene.frame_set(frame)
        first_pass[frame] = collected(addon, pip)
        assert np.array_equal(first_pass[frame].pose.points, pip.pose().points)
    for frame in (2, 1, 3):
        bpy.context.scene.frame_set(frame)
        assert (pip.view.painted, pip.view.channel.waiting) == (first_pass[frame], False)


def test_a_late_frame_does_not_replace_the_one_that_is_wanted(addon, pip):
    pip.wave()
    addon("preview.frames").cache.clear()
    first = pip.preview()
    with frozen_worker(addon, pip):
        bpy.context.scene.frame_set(3)
        bpy.context.scene.frame_set(1)
    pip.start_worker()
    assert np.array_equal(pip.preview(), first)


def test_setting_a_state_updates_the_preview(addon, pip):
    pip.settle()
    pip.settings.looks["Head"].state = "smile"
    bpy.context.view_layer.update()
    assert "smile" in collected(addon, pip).pose.states


def test_the_cache_stays_within_its_bound(addon, pip, monkeypatch):
    cache = addon("preview.frames").cache
    cache.clear()
    monkeypatch.setattr(cache, "max_bytes", 3 * pip.view.channel.frame.pixels.nbytes)
    for _ in range(6):
        pip.hand.location.x += 0.002
        pip.settle()
    assert 0 < cache.bytes <= cache.max_bytes
    assert len(cache) < 4


def test_a_character_that_leaves_the_canvas_is_not_clipped(pip):
    before, plane = pip.preview(), pip.character.plane
    for empty in plane.children:
        empty.location.x += 10
    assert abs(int(pip.preview()[..., 3].sum()) / int(before[..., 3].sum()) - 1) < 0.01
    assert min(vertex.co.x for vertex in plane.data.vertices) > 8


def test_undo_and_redo_bring_the_picture_along(pip):
    bpy.ops.ed.undo_push()
    before = pip.preview()
    pip.hand.location.z += 0.1
    bpy.ops.ed.undo_push()
    after = pip.preview()
    assert not np.array_equal(after, before)
    bpy.ops.ed.undo()
    assert np.array_equal(pip.preview(), before)
    bpy.ops.ed.redo()
    assert np.array_equal(pip.preview(), after)


def test_adding_a_character_can_be_undone_and_redone(pip, model):
    before = pip.preview()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.ed.undo_push()
    bpy.ops.charactergan.add_character(filepath=str(model))
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    pip.settle()
    assert not bpy.data.objects
    bpy.ops.ed.redo()
    assert np.array_equal(pip.preview(), before)


def test_onion_skins_show_the_neighbouring_frames_and_keep_unkeyed_edits(addon, pip):
    pip.wave()
    poses = addon("rig.sampling").sample_poses(pip.character, bpy.context.scene, [1, 3])
    bpy.context.scene.frame_set(2)
    pip.settings.onion_skins = pip.settings.onion_step = 1
    pip.hand.location.z = 0.75
    pip.settle()
    skins = addon("preview.onion").skins[pip.character.uid]
    assert np.array_equal(
        [skins[-1].frame.pose.points, skins[1].frame.pose.points], [p.points for p in poses]
    )
    assert pip.hand.location.z == 0.75

    in_front = pip.view.channel.frame
    box, colours = addon("preview.onion").picture(((-1, skins[-1].frame), (1, skins[1].frame)), in_front)
    covered = in_front.on(box)[..., 3] == 255
    assert colours[~covered].any()
    assert not colours[covered].any()


def test_the_pose_library_has_a_picture_of_a_drawing(addon, pip):
    library, drawing = addon("preview.library"), next(iter(pip.character.info.poses))
    library.icon_of(pip.character, drawing)
    pip.settle()
    (icon,) = library._icons[0].values()
    assert 0.05 < np.mean(icon.image_pixels_float[:][3::4]) < 0.9


def test_a_limb_far_from_every_drawing_is_tinted(addon, pip):
    marks, skeleton = addon("preview.marks"), pip.character.info.skeleton
    bpy.ops.charactergan.use_drawing(drawing=next(iter(pip.character.info.poses)))
    assert marks.tint_strokes(skeleton, pip.view.channel.frame) == []
    pip.hand.location.z += 1
    pip.settle()  # Keep Connected lifts the arm after the hand, and so moves the strain up it
    assert skeleton.keypoints.index("Right-Elbow") in marks.far_keypoints(pip.view.channel.frame)
    pip.settings.fix = False
    pip.settle()
    assert skeleton.keypoints.index("Right-Hand") in marks.far_keypoints(pip.view.channel.frame)


def test_a_correction_is_marked_and_can_be_accepted_without_touching_keyframes(addon, pip):
    marks = addon("preview.marks")
    bpy.ops.charactergan.key_pose()
    pip.settle()
    keyed = pip.pose().points
    pip.hand.location.x += 1.5
    pip.settle()
    frame = pip.view.channel.frame
    assert marks.correction_strokes(pip.pose(), frame)
    bpy.ops.charactergan.accept_correction()
    assert np.allclose(pip.pose().points, frame.pose.points, atol=0.011)
    bpy.context.scene.frame_set(1)
    assert np.array_equal(pip.pose().points, keyed)
