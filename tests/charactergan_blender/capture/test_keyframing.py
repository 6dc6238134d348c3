import runpy
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest


@pytest.fixture
def write_walk(addon, tmp_path):
    performer = runpy.run_path(str(Path(__file__).parents[2] / "motion/performer.py"))

    def write(name="strut", rename=str, seconds=1.0):
        motion = performer["walk"](seconds, fps=24)
        path = tmp_path / f"{name}.bvh"
        path.write_text(performer["as_bvh"](replace(motion, joints=tuple(map(rename, motion.joints)))))
        return str(path)

    return write


@pytest.fixture
def options(pip):
    return pip.character.plane.charactergan_capture


def keyframed(pip):
    """[frame, keypoint, 2] of the new clip, as the timeline plays it."""
    bpy.ops.charactergan.keyframe_motion()
    clip, sampling = pip.settings.clips[-1], pip.addon("rig.sampling")
    poses = sampling.sample_poses(pip.character, bpy.context.scene, range(clip.start, clip.end + 1))
    return np.array([pose.points for pose in poses])


def index(pip, label):
    return pip.character.info.skeleton.keypoints.index(label)


def walking_armature(path):
    """Bones whose heads are the file's joints, in an object that is turned and scaled as imports are."""
    from charactergan.motion.bvh import read_bvh

    motion = read_bvh(Path(path))
    bpy.ops.object.armature_add(enter_editmode=True, rotation=(np.pi / 2, 0, 0))
    armature = bpy.context.object
    bones = armature.data.edit_bones
    bones.remove(bones[0])
    for name in motion.joints:
        bones.new(name).tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    armature.scale = (0.01, 0.01, 0.01)
    for frame, positions in enumerate(motion.positions, 50):
        for name, position in zip(motion.joints, positions, strict=True):
            armature.pose.bones[name].location = position
            armature.pose.bones[name].keyframe_insert("location", frame=frame)
    return armature


@pytest.mark.parametrize("bones", [False, True])
def test_a_bvh_file_gives_the_poses_of_the_command_line(pip, options, write_walk, command_line, bones):
    from charactergan.character.poses_file import read_poses

    if bones:
        bpy.ops.charactergan.add_armature()
    bpy.context.scene.render.fps = 12
    options.filepath, table = write_walk(), pip.folder / "poses.csv"
    command_line("motion", pip.character.model, options.filepath, "-o", table, "--fps", 12)
    expected = [pose.points for pose in read_poses(table, pip.character.info.skeleton).values()]
    assert np.allclose(keyframed(pip), expected, atol=0.05)
    assert (pip.settings.clips[0].name, bpy.context.scene.frame_end) == ("strut", 13)


def test_it_stays_in_place_unless_asked_to_travel(pip, options, write_walk):
    options.filepath = write_walk(seconds=2)
    in_place = keyframed(pip)[..., 0].mean(axis=1)
    options.root_motion = True
    assert np.ptp(keyframed(pip)[..., 0].mean(axis=1)) > 5 * np.ptp(in_place)


def test_a_loop_has_no_seam(pip, options, write_walk):
    options.filepath, options.loop = write_walk(seconds=3), True
    points = keyframed(pip)
    assert pip.settings.clips[0].loop
    assert len(points) in (26, 27)  # a stride takes 1.1 s
    assert np.abs(points[0] - points[-1]).max() <= 1.1 * np.abs(np.diff(points, axis=0)).max()


def test_earlier_keyframes_are_kept_unless_they_are_to_be_replaced(pip, options, write_walk):
    pip.wave()
    options.filepath = write_walk()
    keys = pip.addon("rig.keyframes").curves_on(pip.hand)[0].keyframe_points
    before = [tuple(key.co) for key in keys]
    keyframed(pip)
    assert [tuple(key.co) for key in keys][:2] == before
    options.replace = True
    keyframed(pip)
    assert [clip.start for clip in pip.settings.clips] == [4, 1]


def test_a_corrected_table_counts_and_outlasts_saving_and_the_next_file(pip, options, write_walk):
    options.filepath = write_walk()
    matched = keyframed(pip)
    options.table["Right-Elbow"].joint = ""
    expected = keyframed(pip)
    assert not np.allclose(matched, expected, atol=1)
    bpy.ops.wm.save_as_mainfile(filepath=str(pip.folder / "shot.blend"))
    bpy.ops.wm.revert_mainfile()
    options = pip.character.plane.charactergan_capture
    options.filepath = write_walk("another")
    assert np.allclose(keyframed(pip), expected, atol=0.05)
    bpy.ops.charactergan.match_joints()
    assert options.table["Right-Elbow"].joint.endswith("RightForeArm")


def test_a_hidden_armature_drives_it_as_its_file_does(pip, options, write_walk):
    options.filepath = write_walk()
    expected = keyframed(pip)
    options.source, options.armature = "ARMATURE", walking_armature(options.filepath)
    options.armature.hide_viewport = True
    assert np.allclose(keyframed(pip), expected, atol=0.5)
    assert (bpy.context.scene.frame_current, options.armature.hide_viewport) == (1, True)


def test_an_armature_that_was_imported_on_its_back_still_walks_upright(pip, options, write_walk):
    options.filepath = write_walk()
    expected = keyframed(pip)
    options.source, options.armature = "ARMATURE", walking_armature(options.filepath)
    options.armature.rotation_euler.x = 0
    assert np.allclose(keyframed(pip), expected, atol=0.5)
    options.up = "-Y"
    assert not np.allclose(keyframed(pip), expected, atol=5)


def test_a_source_that_will_not_do_is_named_and_changes_nothing(pip, options, write_walk):
    def refused(cause):
        with pytest.raises(RuntimeError, match=cause):
            bpy.ops.charactergan.keyframe_motion()
        assert not pip.settings.clips
        assert not pip.addon("rig.timeline").keyed_frames(pip.character)

    refused("Choose a BVH file")
    options.filepath = str(pip.folder / "gone.bvh")
    refused("gone.bvh: there is no such file")
    options.filepath = write_walk()
    options.table["Head"].joint = "Skull"
    refused('no joint "Skull"')
    bpy.ops.object.armature_add()
    options.source, options.armature = "ARMATURE", bpy.context.object
    refused("does not move")
    bpy.ops.charactergan.add_armature()
    options.armature = pip.settings.armature
    refused("own rig")


@pytest.fixture
def video(pip, options):
    """Twice the size of the drawings. Returns a function that adds a track which starts on a keypoint."""
    image = bpy.data.images.new("video", 2000, 1000)
    image.save(filepath=str(pip.folder / "video.png"))
    options.source, options.clip = "TRACKS", bpy.data.movieclips.load(str(pip.folder / "video.png"))

    def track(name, label, moves):
        markers = options.clip.tracking.tracks.new(name=name, frame=min(moves)).markers
        for frame, move in moves.items():
            x, y = 2 * (pip.pose().points[index(pip, label)] + move)
            markers.insert_frame(frame, co=(x / 2000, 1 - y / 1000))
        return markers

    return track


def test_keypoints_follow_tracks_at_their_own_scale_and_across_gaps(pip, options, video):
    start = pip.pose().points
    video("Head", "Head", {1: (0, 0), 5: (0, 0)})
    markers = video("Track.001", "Right-Hand", {1: (0, 0), 3: (90, 90), 5: (8, -20)})
    markers.find_frame(3).mute = True
    bpy.ops.charactergan.match_joints()
    options.table["Right-Hand"].joint = "Track.001"
    moves = keyframed(pip) - start
    assert np.allclose(moves[:, index(pip, "Right-Hand")], np.linspace((0, 0), (8, -20), 5), atol=0.05)
    assert -20 < moves[-1, index(pip, "Right-Elbow"), 1] < -5
    assert not moves[:, index(pip, "Left-Hand")].round(1).any()


@pytest.mark.parametrize(("root_motion", "way"), [(False, 0), (True, 30)])
def test_a_tracked_body_travels_only_with_root_motion(pip, options, video, root_motion, way):
    start, options.root_motion = pip.pose().points, root_motion
    for label in ("Head", "Left-Hand", "Right-Hand"):
        video(label, label, {1: (0, 0), 2: (30, -10)})
    assert np.allclose(keyframed(pip)[-1] - start, (way, -10), atol=0.05)


def test_tracks_that_match_no_keypoint_are_refused(pip, video):
    video("Track", "Head", {1: (0, 0)})
    with pytest.raises(RuntimeError, match="Choose tracks in the table"):
        bpy.ops.charactergan.keyframe_motion()


def test_a_walk_goes_under_a_line_that_the_armature_already_speaks(pip, options, write_walk):
    bpy.ops.charactergan.add_armature()
    pip.addon("rig.switches").key_state(pip.character, "Mouth", "D", 10)
    options.filepath = write_walk()
    keyframed(pip)
    assert pip.settings.clips[-1].start == 1
