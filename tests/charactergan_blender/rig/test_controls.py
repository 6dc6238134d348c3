import json
import math
from pathlib import Path

import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan
FEET = {f"{side}-{part}" for side in ("Left", "Right") for part in ("Foot", "Toe")}
UPPER_BODY = {"Neck", "Head", "Scarf"}
UPPER_BODY |= {f"{side}-{part}" for side in ("Left", "Right") for part in ("Shoulder", "Elbow", "Hand")}


def turn_clockwise(control, degrees):
    if isinstance(control, bpy.types.PoseBone):
        control.rotation_euler.z -= math.radians(degrees)
    else:
        control.rotation_euler.y += math.radians(degrees)


def move(bone, right, up):
    bpy.context.view_layer.update()
    matrix = bone.matrix.copy()
    matrix.translation.xz += type(matrix.translation)((right, up)) / 256
    bone.matrix = matrix


def bend_of(rig, side):
    hip, knee, foot = (complex(*rig.point(f"{side}-{part}")) for part in ("Hip", "Knee", "Foot"))
    return np.degrees(np.angle((foot - knee) / (knee - hip)))


@pytest.mark.parametrize("kind", ["empties", "FK", "IK", "older empties", "older bones"])
def test_turning_and_scaling_a_hand_gives_its_end_and_moves_no_keypoint(rig, kind):
    hand, before = rig.make(kind).control("Right-Hand"), rig.pip.pose().points
    turn_clockwise(hand, 200)
    hand.scale = (1.5, 2, 1) if isinstance(hand, bpy.types.PoseBone) else (1.5, 1, 2)
    assert rig.pip.pose().ends == rig.pip.pose().with_end(rig.index("Right-Hand"), 200, (2, 1.5)).ends[-1:]
    assert (len(rig.pip.pose().ends), rig.moved(before)) == (1, set())
    assert not hand.lock_scale[0] and not all(hand.lock_rotation)
    rig.pip.character.looks_owner.charactergan.mirrored = True
    assert rig.pip.pose().ends[0].turn == -200


def test_the_turn_and_scale_of_the_animators_own_object_are_not_read(rig):
    bpy.ops.mesh.primitive_cube_add(rotation=(0, 1, 0))
    bpy.context.object.scale = (0.1, 0.1, 0.1)
    rig.pip.settings.keypoints["Right-Hand"].target = bpy.context.object
    assert rig.pip.pose().ends == ()


def test_what_hangs_on_an_empty_follows_it(rig):
    before = rig.pip.pose().points
    rig.control("Right-Foot").location.x += 0.1
    assert rig.moved(before) == {"Right-Foot", "Right-Toe"}
    before = rig.pip.pose().points
    turn_clockwise(rig.control("Left-Shoulder"), 40)
    assert (rig.moved(before), rig.pip.pose().ends) == ({"Left-Elbow", "Left-Hand"}, ())


@pytest.mark.parametrize("kind", ["empties", "FK", "IK"])
def test_scaling_the_root_squashes_all_about_the_ground_and_by_minus_one_mirrors_it(rig, kind):
    root, before = rig.make(kind).root, rig.pip.pose()
    ground = rig.point("Torso")[0], before.points[:, 1].max()
    root.scale = (1.25, 0.5, 1) if kind != "empties" else (1.25, 1, 0.5)
    squashed = before.squashed(1.25, 0.5, ground)
    assert rig.pip.pose().appearance() == squashed.appearance()
    assert np.allclose(rig.pip.pose().points, squashed.points, 0, 0.05)
    if kind != "empties":  # the outline that is clicked lies on the art
        shown = rig.addon("scene.space").to_pixels(
            rig.pip.character.plane, [rig.bones["Head"].custom_shape_transform.head]
        )
        assert np.allclose(shown, rig.point("Head"), 0, 0.05)

    root.scale.x *= -1
    assert rig.pip.pose().appearance() == squashed.flipped(ground[0]).appearance()
    assert np.allclose(rig.pip.pose().points, squashed.flipped(ground[0]).points, 0, 0.05)
    wanted = (
        squashed.flipped(0)
        .with_end(rig.index("Head"), 20)
        .with_points(rig.clip("jump")[9].flipped(200).points)
    )
    rig.addon("rig.posing").apply_pose(rig.pip.character, wanted)
    assert (rig.pip.pose().appearance(), root.scale.x) == (wanted.appearance(), -1.25)
    assert np.allclose(rig.pip.pose().points, wanted.points, 0, 0.05)


@pytest.mark.parametrize("kind", ["empties", "FK"])
def test_only_a_keyed_layer_is_pinned(rig, kind):
    look = rig.make(kind).pip.character.looks_owner.charactergan.looks["Right-Hand"]
    operators.key_pose()
    bpy.context.scene.frame_set(5)
    assert rig.pip.pose().pinned == ()
    rig.pip.character.looks_owner.charactergan.looks["Tail"].layer = "3"
    operators.key_pose()
    assert rig.played([1])[0].pinned == ()
    look.keyframe_insert("layer")
    assert rig.pip.pose().pinned == (rig.index("Right-Hand"),)


def test_the_hips_and_the_chest_turn_apart_and_the_root_carries_all(rig):
    before, labels = rig.make("FK").pip.pose().points, set(rig.pip.character.info.skeleton.keypoints)
    for name, expected in (
        ("Chest Control", UPPER_BODY),
        ("Hips Control", labels - UPPER_BODY - {"Torso"}),
        ("Torso", labels - {"Torso"}),
    ):
        turn_clockwise(rig.bones[name], 20)
        assert rig.moved(before) == expected
        turn_clockwise(rig.bones[name], -20)
    operators.switch_ik(use_ik=True)
    move(rig.bones["Root"], 30, 10)
    assert np.allclose(rig.pip.pose().points, before - (-30, 10), 0, 0.05)


@pytest.mark.parametrize("turned_round", [False, True])
def test_a_crouch_keeps_the_feet_flat_and_they_roll_over_heel_and_toe(rig, turned_round, capfd):
    operators.add_armature(plant_feet=True)
    if turned_round:
        operators.turn_around()
    forward, before = -1 if turned_round else 1, rig.pip.pose().points
    move(rig.bones["Torso"], 5, -40)
    assert not rig.moved(before) & FEET
    assert min(bend_of(rig, "Left") * forward, bend_of(rig, "Right") * forward) > 60

    ankle, toe = rig.point("Right-Foot"), rig.point("Right-Toe")
    rig.bones["Toe Roll Right-Foot"].rotation_euler.z = -0.5
    assert np.allclose(rig.point("Right-Toe"), toe, 0, 0.1)
    assert rig.point("Right-Foot")[1] < ankle[1] - 10
    rig.bones["Toe Roll Right-Foot"].rotation_euler.z = 0
    rig.bones["Heel Roll Right-Foot"].rotation_euler.z = 0.5
    assert rig.point("Right-Toe")[1] < toe[1] - 15
    assert -6 < rig.point("Right-Foot")[1] - ankle[1] < 0

    operators.flip_bend(limb="Right-Foot")
    assert bend_of(rig, "Right") * forward < -60
    assert "cycle" not in "".join(capfd.readouterr())
    assert all(
        curve.driver.is_simple_expression for curve in rig.pip.settings.armature.animation_data.drivers
    )


def test_a_knee_never_flips_wherever_the_foot_is_put(rig):
    operators.add_armature(plant_feet=True)
    handle, hip = rig.bones["IK Left-Foot"], rig.point("Left-Hip")
    for place in hip + np.random.default_rng(1).uniform(-70, 70, (40, 2)):
        move(handle, *((place - rig.point("Left-Foot")) * (1, -1)))
        assert np.allclose(rig.point("Left-Foot"), place, 0, 0.1)
        assert bend_of(rig, "Left") > 0


@pytest.mark.parametrize("lean", [0, -3])
def test_a_knee_that_is_straight_or_a_little_past_it_bends_forwards_on_the_way_to_a_crouch(rig, lean):
    standing, (hip, knee, foot) = rig.pip.pose(), (rig.index(f"Left-{j}") for j in ("Hip", "Knee", "Foot"))
    standing.points[knee] = standing.points[[hip, foot]].mean(axis=0) - (-lean, 0)
    anatomy = rig.addon("rig.anatomy").anatomy_of(rig.pip.character.info)
    crouch = rig.addon("rig.dragging").dragged(anatomy, standing, rig.index("Torso"), (0, 40))
    rig.make("FK").key([standing, crouch], (1, 11), planted=True)
    assert np.allclose(rig.points([1]), standing.points, 0, 0.2)
    bpy.context.scene.frame_set(4)
    assert bend_of(rig, "Left") > 30
    if not lean:
        bpy.context.scene.frame_set(1)
        move(rig.bones["Torso"], 0, -30)
        assert bend_of(rig, "Left") > 30


def test_the_ring_of_a_hand_turns_it(rig):
    turn_clockwise(rig.make("IK").bones["IK Right-Hand"], 30)
    assert [(end.keypoint, end.turn) for end in rig.pip.pose().ends] == [(rig.index("Right-Hand"), 30)]
    operators.switch_ik(use_ik=False)
    assert [end.turn for end in rig.pip.pose().ends] == [30]


def test_the_rigs_of_release_0_2_play_as_they_did(rig):
    for name, points in json.loads(Path(__file__).with_name("rigs_0_2.json").read_text()).items():
        played = rig.make(name).played([1, 6, 12])
        assert np.array_equal([pose.points for pose in played], points)
        assert not any(pose.ends or pose.pinned or pose.squash != (1, 1) for pose in played)
    operators.switch_ik(use_ik=False)
    assert np.allclose(rig.points([1, 12]), points[::2], 0, 0.1)


def test_a_planes_keyed_scale_and_height_are_exported_and_where_it_stands_is_not(rig, read_png, tmp_path):
    plane, sheet = rig.pip.character.plane, rig.pip.settings.sheet
    for frame, height, scale in ((1, 5, (3, 3, 3)), (2, 5 + 3 * 40 / 256, (3, 3, 3)), (3, 5, (3.6, 3, 1.5))):
        plane.location, plane.scale = (frame, 0, height), scale
        for name in ("location", "scale"):
            plane.keyframe_insert(name, frame=frame)
    sheet.format = "png"
    operators.export_sheet(filepath=str(tmp_path / "out" / "hop.png"))
    rows = [
        np.flatnonzero(read_png(file)[..., 3].any(axis=1))
        for file in sorted((tmp_path / "out").rglob("*.png"))
    ]
    assert rows[0][-1] - rows[1][-1] == 40
    assert len(rows[2]) < 0.8 * len(rows[0])

    from charactergan.character.poses_file import read_poses

    operators.export_poses(filepath=str(tmp_path / "hop.csv"))
    standing, _, squashed = read_poses(tmp_path / "hop.csv", rig.pip.character.info.skeleton).values()
    assert (standing.key(), squashed.squash) == (rig.pip.pose().key(), (1.2, 0.5))
