from dataclasses import replace

import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan
KINDS = ["empties", "FK", "IK", "older empties", "older bones"]


def acted(rig):
    """A walk with all that a pose can hold."""
    hand, head, toe = map(rig.index, ("Right-Hand", "Head", "Left-Toe"))
    poses = []
    for frame, pose in enumerate(rig.clip("walk")[:10]):
        pose = pose.with_end(hand, 65.5 * frame, (1.25, 0.9)).with_end(head, -7).with_end(toe, 0, (1, 1.5))
        pose = pose.squashed(1 + frame / 50, 1 - frame / 40, (260, 480))
        pose = pose.flipped(250) if frame in (4, 5, 6) else pose
        pose = replace(pose, pinned=(hand,) * (frame == 2), squash=tuple(np.round(pose.squash, 4).tolist()))
        poses.append(pose.with_points(pose.points.round(2)))
    poses[7].points[rig.index("Tail")] = np.nan
    return [*poses, *rig.clip("attack")[9:12]]


def assert_same(played, poses, within):
    assert [pose.appearance() for pose in played] == [pose.appearance() for pose in poses]
    assert np.allclose([p.points for p in played], [p.points for p in poses], 0, within, equal_nan=True)


@pytest.mark.parametrize("kind", KINDS)
def test_poses_from_a_file_read_back_the_same(rig, kind, tmp_path):
    from charactergan.character.poses_file import write_poses

    poses, skeleton = acted(rig.make(kind)), rig.pip.character.info.skeleton
    write_poses(tmp_path / "acted.csv", skeleton, {str(number): pose for number, pose in enumerate(poses)})
    operators.import_poses(filepath=str(tmp_path / "acted.csv"))
    clip = rig.pip.settings.clips["acted"]
    assert_same(
        rig.played(range(clip.start, clip.end + 1)), poses, 0.05 if kind in ("IK", "older bones") else 0
    )


@pytest.mark.parametrize("kind", KINDS)
def test_one_pose_after_another_reads_back_the_same(rig, kind):
    poses = acted(rig.make(kind))[:10]
    for frame, pose in enumerate(poses, 20):
        rig.addon("rig.posing").apply_pose(rig.pip.character, pose, key_at=frame)
    assert_same(rig.played(range(20, 30)), poses, 0.05)


@pytest.mark.parametrize("kind", KINDS[:3])
def test_an_untouched_rig_has_no_ends_no_squash_and_no_pins(rig, kind):
    rig.make(kind).pip.character.plane.rotation_euler = (0.3, 0.2, 0.1)
    operators.key_pose()
    assert rig.pip.pose().appearance().keys() == {"states", "layers"}
    for pose in rig.pip.character.info.poses.values():
        rig.addon("rig.posing").apply_pose(rig.pip.character, pose.flipped(300))
        assert rig.pip.pose().appearance().keys() == {"states", "layers", "mirrored"}


def eased(rig):
    rig.key(rig.clip("jump")[::9], (1, 7, 13, 19))


def in_a_strip(rig):
    eased(rig)
    for animated in rig.addon("rig.controls").animated_objects(rig.pip.character):
        rig.push_down(animated)


def in_a_cycle(rig):
    rig.key(rig.clip("walk")[::8], (1, 4, 7))
    for animated in rig.addon("rig.controls").animated_objects(rig.pip.character):
        for curve in rig.curves(animated):
            curve.modifiers.new("CYCLES")
    operators.add_clip()


def stretched(rig):
    bpy.context.scene.render.frame_map_new = 200
    eased(rig)


def only_held(rig):
    operators.use_drawing(drawing="04.png")
    rig.pip.character.looks_owner.charactergan.switches["Weapon"].state = "sword"
    operators.add_clip()


@pytest.mark.parametrize("kind", ["empties", "FK"])
@pytest.mark.parametrize("animate", [eased, in_a_strip, in_a_cycle, stretched, only_held])
def test_new_clips_leave_every_earlier_frame_as_it_was(rig, kind, animate):
    bpy.context.scene.frame_end = 19
    animate(rig.make(kind))
    before, clips = rig.played(range(1, 20)), rig.pip.settings.clips
    for name in ("attack", "wave"):
        operators.import_poses(filepath=str(rig.clip_file(name)))
    bpy.context.scene.frame_set(clips["attack"].start + 10)
    assert clips["attack"].start == 20
    assert_same(rig.played(range(1, 20)), before, 0.011)
    for name in ("attack", "wave"):
        assert_same(rig.played(range(clips[name].start, clips[name].end + 1)), rig.clip(name), 0)


def test_replacing_a_stretch_leaves_both_sides_as_they_were(rig):
    walk, wave = rig.clip("walk"), rig.clip("wave")
    rig.key(walk * 3, range(1, 73))
    bpy.context.scene.frame_set(30)
    operators.import_poses(filepath=str(rig.clip_file("wave")), replace=True)
    assert_same(rig.played(range(1, 73)), [*(walk * 3)[:29], *wave, *(walk * 3)[53:]], 0)


def test_planted_feet_do_not_slide_between_keys_and_earlier_frames_keep_fk(rig):
    eased(rig.make("FK"))
    before, rest = rig.points(range(1, 20)), rig.pip.character.info.rest
    anatomy = rig.addon("rig.anatomy").anatomy_of(rig.pip.character.info)
    crouch = rig.addon("rig.dragging").dragged(anatomy, rest, rig.index("Torso"), (10, 45))
    rig.key([rest, crouch], (30, 40), planted=True)
    feet = [rig.index(f"{side}-{part}") for side in ("Left", "Right") for part in ("Foot", "Toe")]
    assert np.ptp(rig.points(range(30, 41))[:, feet], axis=0).max() < 0.5
    assert np.allclose(rig.points(range(1, 20)), before, 0, 0.011)


def test_beside_clips_that_are_actions_a_new_clip_is_an_action_and_they_stay_as_they_were(rig):
    eased(rig.make("FK"))
    operators.add_action_clips()

    def clips():
        return [
            clip.poses for clip in rig.addon("rig.clips").sample_clips(rig.pip.character, bpy.context.scene)
        ]

    (before,) = clips()
    operators.import_poses(filepath=str(rig.clip_file("attack")))
    earlier, imported = clips()
    assert_same(earlier, before, 0)
    assert_same(imported, rig.clip("attack"), 0)
