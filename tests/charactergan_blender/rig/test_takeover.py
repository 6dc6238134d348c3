import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan
FRAMES = range(1, 31)


def swing(rig, label="Right-Hand", frames=(1, 12), interpolation="BEZIER"):
    empty = rig.control(label)
    for number, frame in enumerate(frames):
        empty.location.z += 0.2 * (-1) ** number
        empty.keyframe_insert("location", frame=frame)
    for key in (key for curve in rig.curves(empty) for key in curve.keyframe_points):
        key.interpolation = interpolation
    return empty


def moving_empty(rig):
    empty = bpy.data.objects.new("Mine", None)
    bpy.context.scene.collection.objects.link(empty)
    for frame, height in ((1, 0), (12, 0.25)):
        empty.location.z = height
        empty.keyframe_insert("location", frame=frame)
    return empty


def strips(rig):
    rig.push_down(swing(rig))
    rig.control("Right-Hand").animation_data.nla_tracks[0].strips[0].repeat = 2
    for frame, state in ((1, "(default)"), (9, "smile")):
        rig.pip.settings.looks["Head"].state = state
        rig.pip.settings.looks["Head"].keyframe_insert("state", frame=frame)
    rig.push_down(rig.pip.character.plane)


def stepped(rig):
    swing(rig, interpolation="CONSTANT")


def stepped_and_smooth(rig):
    stepped(rig)
    swing(rig, "Left-Foot", (3, 12))


def bouncing(rig):
    swing(rig, interpolation="BOUNCE")


def cycles(rig):
    for label, frames in (("Right-Hand", (1, 4, 7)), ("Left-Hand", (1, 6, 11))):
        for curve in rig.curves(swing(rig, label, frames)):
            curve.modifiers.new("CYCLES")


def noise(rig):
    rig.curves(swing(rig, frames=(1,)))[0].modifiers.new("NOISE").strength = 0.2


def parent(rig):
    rig.root.parent = moving_empty(rig)


def constraint(rig):
    rule = rig.control("Right-Elbow").constraints.new("COPY_LOCATION")
    rule.target, rule.use_offset = moving_empty(rig), True


def driver(rig):
    rig.control("Head").driver_add("rotation_euler", 1).driver.expression = "frame / 10"


def stretched_time(rig):
    bpy.context.scene.render.frame_map_new = 200
    swing(rig, "Torso")


@pytest.mark.parametrize(
    "animate",
    [
        strips,
        stepped,
        stepped_and_smooth,
        bouncing,
        cycles,
        noise,
        parent,
        constraint,
        driver,
        stretched_time,
    ],
)
def test_the_bones_play_every_frame_as_the_empties_did(rig, animate):
    bpy.context.scene.frame_end = FRAMES[-1]
    animate(rig)
    bpy.context.scene.frame_set(1)
    before = rig.played(FRAMES)
    assert len({pose.key() for pose in before}) > 1
    operators.add_armature()
    after = rig.played(FRAMES)
    assert np.allclose([p.points for p in after], [p.points for p in before], 0, 0.02)
    assert [pose.appearance() for pose in after] == [pose.appearance() for pose in before]


def test_a_cycle_stays_a_few_keys_that_repeat_for_ever(rig):
    for curve in rig.curves(swing(rig, frames=(1, 4, 7))):
        curve.modifiers.new("CYCLES")
    before = rig.points([601, 604])
    operators.add_armature()
    assert rig.addon("rig.timeline").keyed_frames(rig.pip.character) == [1, 4, 7]
    assert np.allclose(rig.points([601, 604]), before, 0, 0.02)


def test_a_constraint_that_holds_still_gives_the_pose_and_no_keys(rig):
    rig.control("Head").constraints.new("COPY_LOCATION").target = rig.control("Left-Hand")
    before = rig.pip.pose().points
    operators.add_armature()
    assert (rig.moved(before), rig.curves(rig.pip.settings.armature)) == (set(), [])
