import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan
CHOSEN = ("Tail", "Tail-Tip", "Scarf", "Left-Hand")
FRAMES = range(1, 13)


@pytest.fixture
def hopping(pip):
    """Pip hops, turning an arm, and lands by frame 8."""
    rest = pip.pose()
    up = rest.points - (0, 30)
    up[pip.character.info.skeleton.keypoints.index("Left-Hand")] += (8, -12)
    for frame, points in ((1, rest.points), (4, up), (8, rest.points)):
        pip.addon("rig.posing").apply_pose(pip.character, rest.with_points(points), key_at=frame)
    bpy.context.scene.frame_end = FRAMES[-1]
    bpy.context.scene.frame_set(5)
    for keypoint in CHOSEN:
        operators.add_spring(keypoint=keypoint)
    return pip


@pytest.fixture(params=["empties", "FK", "IK"])
def rigged(hopping, request):
    if request.param != "empties":
        operators.add_armature()
        operators.switch_ik(use_ik=request.param == "IK")
    return hopping


def played(pip, frames=FRAMES):
    return pip.addon("rig.sampling").sample_poses(pip.character, bpy.context.scene, frames)


def on_springs(pip, poses, loop=False):
    from charactergan.motion.follow_through import follow_through
    from charactergan.motion.spring import Spring

    return follow_through(pip.character.info.skeleton, poses, dict.fromkeys(CHOSEN, Spring()), 24, loop)


def apart(these, those):
    return max(np.abs(a.points - b.points).max() for a, b in zip(these, those, strict=True))


def all_keys(pip):
    curves_of = pip.addon("rig.keyframes").curves_of
    return {
        (action.name, curve.data_path, curve.array_index, *key.co, *key.handle_right)
        for action in bpy.data.actions
        for curve in curves_of(action)
        for key in curve.keyframe_points
    }


def test_it_is_keyframed_beside_the_animators_keys_does_not_pile_up_and_comes_off_again(rigged, capfd):
    own, keys = played(rigged), all_keys(rigged)
    bones = [len(armature.bones) for armature in bpy.data.armatures]
    for _ in range(2):
        operators.bake_follow_through()
        assert apart(played(rigged), own) > 10
        assert apart(played(rigged), on_springs(rigged, own)) < 0.1
        assert all_keys(rigged) > keys
    assert apart([rigged.pose()], played(rigged, [5])) < 0.02
    operators.remove_follow_through()
    assert (all_keys(rigged), apart(played(rigged), own)) == (keys, 0)
    assert [len(armature.bones) for armature in bpy.data.armatures] == bones
    assert "Failed" not in "".join(capfd.readouterr())


def test_posing_after_the_bake_keys_none_of_the_swing(rigged):
    own = played(rigged)
    operators.bake_follow_through()
    bpy.context.scene.tool_settings.use_keyframe_insert_auto = True
    operators.turn_around()
    operators.turn_around()
    operators.remove_follow_through()
    assert apart(played(rigged, [5]), own[4:5]) < 0.1


def test_an_armature_takes_over_the_animators_keys_and_swings_on_its_own(hopping):
    operators.bake_follow_through()
    operators.add_armature()
    swinging = played(hopping)
    operators.remove_follow_through()
    assert hopping.addon("rig.timeline").keyed_frames(hopping.character) == [1, 4, 8]
    assert apart(swinging, on_springs(hopping, played(hopping))) < 0.1


def test_a_looping_clip_swings_as_a_loop_and_frames_outside_it_are_left_alone(hopping):
    operators.add_clip()
    clip = hopping.settings.clips[0]
    clip.start, clip.end, clip.loop = 2, 7, True
    own = played(hopping)
    operators.bake_follow_through()
    assert apart(played(hopping), [own[0], *on_springs(hopping, own[1:7], loop=True), *own[7:]]) < 0.1


def test_each_action_gets_its_own_and_pose_mode_is_kept(hopping):
    operators.add_armature()
    armature = hopping.settings.armature
    armature.animation_data.action.use_fake_user = True
    armature.animation_data.action = None
    root = next(bone for bone in armature.pose.bones if bone.children and not bone.parent)
    for frame, angle in ((1, 0), (4, 0.4), (9, 0)):
        root.rotation_euler.z = angle
        root.keyframe_insert("rotation_euler", frame=frame)
    operators.add_action_clips()
    bpy.ops.object.mode_set(mode="POSE")

    def clips():
        return hopping.addon("rig.clips").sample_clips(hopping.character, bpy.context.scene)

    own, keys = clips(), all_keys(hopping)
    operators.bake_follow_through()
    assert (len(own), bpy.context.mode) == (2, "POSE")
    for before, after in zip(own, clips(), strict=True):
        assert apart(after.poses, on_springs(hopping, before.poses)) < 0.1
    assert {tuple(clip.action.frame_range) for clip in hopping.settings.clips} == {(1, 8), (1, 9)}
    operators.remove_follow_through()
    assert all_keys(hopping) == keys


def test_a_hidden_rig_of_the_animators_own_with_joined_bones_swings_too(hopping):
    armature = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.scene.collection.objects.link(armature)
    bpy.context.view_layer.objects.active = armature
    torso, tail, tip = (bpy.data.objects[name].location.copy() for name in ("Torso", "Tail", "Tail-Tip"))
    bpy.ops.object.mode_set(mode="EDIT")
    first, second = map(armature.data.edit_bones.new, "ab")
    first.head, first.tail, second.tail = tail * 0, tail - torso, tip - torso
    second.parent, second.use_connect, second.roll = first, True, 0.7
    bpy.ops.object.mode_set(mode="OBJECT")
    armature.parent, armature.hide_viewport = bpy.data.objects["Torso"], True
    for label, bone in (("Tail", "a"), ("Tail-Tip", "b")):
        keypoint = hopping.settings.keypoints[label]
        keypoint.target, keypoint.bone, keypoint.end = armature, bone, "TAIL"
    bpy.data.objects["Scarf"].parent = bpy.data.objects["Left-Hand"]
    own = played(hopping)
    operators.bake_follow_through()
    assert apart(played(hopping), on_springs(hopping, own)) < 0.1
    assert armature.hide_viewport


def test_a_duplicate_keeps_its_swing_when_the_original_loses_it(rigged):
    operators.bake_follow_through()
    original, swinging = rigged.character.name, played(rigged)
    operators.duplicate()
    copy = rigged.character.name
    operators.select(character=original)
    operators.remove_follow_through()
    operators.select(character=copy)
    assert apart(played(rigged), swinging) < 0.1


def test_a_keypoint_that_a_constraint_holds_is_named(hopping):
    scarf = bpy.data.objects["Scarf"]
    scarf.constraints.new("COPY_LOCATION").target = bpy.data.objects["Right-Elbow"]
    bake = hopping.addon("follow_through.baking").bake_follow_through
    assert bake(hopping.character, bpy.context.scene) == ["Scarf"]


def test_the_animators_own_delta_location_is_not_keyed_over(hopping):
    bpy.data.objects["Scarf"].keyframe_insert("delta_location")
    keys = all_keys(hopping)
    with pytest.raises(RuntimeError, match="Scarf uses its own"):
        operators.bake_follow_through()
    assert all_keys(hopping) == keys


def out_of_date(pip):
    return pip.addon("follow_through.stamps").is_out_of_date(pip.character, bpy.context.scene)


def test_a_change_of_keys_clips_or_settings_is_noticed_and_scrubbing_or_speech_is_not(rigged):
    scene, spring = bpy.context.scene, rigged.character.plane.charactergan_follow.springs["Tail"]

    def crouch():
        operators.drag(keypoint="Torso", shift=(0, 20))
        operators.key_pose()

    for change in (
        crouch,
        operators.add_clip,
        lambda: setattr(spring, "lag", 0.3),
        lambda: setattr(scene.render, "fps", 12),
    ):
        operators.bake_follow_through()
        scene.frame_set(scene.frame_current + 1)
        operators.key_blink()
        assert not out_of_date(rigged)
        change()
        assert out_of_date(rigged)


@pytest.mark.parametrize("edited", [False, True])
def test_an_export_keys_it_again_first_unless_the_animator_has_edited_it(hopping, edited, tmp_path):
    bpy.context.scene.frame_end = 4
    operators.bake_follow_through()
    operators.drag(keypoint="Torso", shift=(30, 0))
    hopping.addon("rig.posing").key_pose(hopping.character, 2)
    if edited:
        hopping.addon("rig.keyframes").curves_on(bpy.data.objects["Tail"])[-1].keyframe_points[1].co.y += 0.1
    stale = played(hopping)
    operators.export_sheet(filepath=str(tmp_path / "hop.png"))
    exported = played(hopping)
    assert (out_of_date(hopping), apart(exported, stale) > 1) == (edited, not edited)
    operators.bake_follow_through()
    assert (apart(played(hopping), exported) == 0) != edited


def test_it_follows_a_squashed_character_and_stretched_time(rigged):
    bpy.context.scene.render.frame_map_new = 150
    poses = [pose.squashed(1.3, 0.7, (260, 480)) for pose in played(rigged)]
    rigged.addon("rig.keying").key_poses(rigged.character, bpy.context.scene, poses, FRAMES)
    own = played(rigged)
    operators.bake_follow_through()
    assert apart(played(rigged), on_springs(rigged, own)) < 1
