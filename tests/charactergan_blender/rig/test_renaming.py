import json

import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan


def changed_model(model, path, change):
    """A copy with another header. The rig reads nothing else."""
    content = model.read_bytes()
    length = int.from_bytes(content[:8], "little")
    header = json.loads(content[8 : 8 + length])
    info = json.loads(header["__metadata__"]["charactergan"])
    change(info)
    header["__metadata__"]["charactergan"] = json.dumps(info)
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + content[8 + length :])
    return path


def use(rig, path):
    rig.pip.character.use_model(path)
    rig.addon("rig.empties").attach_empties(rig.pip.character)


def renaming(names):
    def change(info):
        info["skeleton"]["keypoints"] = [names.get(label, label) for label in info["skeleton"]["keypoints"]]

    return change


def with_keypoint(name, parent, offset):
    def change(info):
        skeleton = info["skeleton"]
        at = skeleton["keypoints"].index(parent)
        skeleton["bones"].append([at, len(skeleton["keypoints"])])
        for field, value in (("keypoints", name), ("layers", 1), ("states", [""])):
            skeleton[field].append(value)
        for pose in (*info["poses"].values(), info["rest"]):
            point = pose["points"][at]
            pose["points"].append(point if point[0] is None else np.add(point, offset).tolist())
            pose["states"].append("")
            pose["layers"].append(1)

    return change


@pytest.mark.parametrize("kind", ["empties", "FK", "older empties", "older bones"])
def test_a_renamed_keypoint_keeps_its_keys_states_and_spring_there_and_back(rig, kind, model, tmp_path):
    rig.make(kind).key(rig.clip("wave")[:12], range(1, 13))
    rig.pip.character.looks_owner.charactergan.looks["Right-Hand"].layer = "7"
    operators.add_spring(keypoint="Right-Hand")
    before = [pose.key() for pose in rig.played(range(1, 13))]
    use(
        rig,
        changed_model(model, tmp_path / "paw.safetensors", renaming({"Right-Hand": "Paw", "Head": "Skull"})),
    )
    assert [pose.key() for pose in rig.played(range(1, 13))] == before
    assert rig.pip.character.plane.charactergan_follow.springs.keys() == ["Paw"]
    assert rig.control("Paw").name == "Paw"
    use(rig, model)
    assert [pose.key() for pose in rig.played(range(1, 13))] == before


def test_a_keypoint_in_another_place_is_not_taken_for_a_renamed_one(rig, model, tmp_path):
    def change(info):
        renaming({"Scarf": "Wing"})(info)
        for pose in info["poses"].values():
            pose["points"][-1] = [300, 250]

    scarf = rig.control("Scarf")
    use(rig, changed_model(model, tmp_path / "wing.safetensors", change))
    assert rig.control("Wing") != scarf


@pytest.mark.parametrize("kind", ["empties", "FK", "older empties", "older bones", "own bone"])
def test_a_new_keypoint_goes_with_its_neighbour(rig, kind, model, tmp_path):
    if kind == "own bone":
        bpy.ops.object.armature_add(location=rig.pip.hand.location, rotation=(1, 2, 3), radius=0.3)
        keypoint = rig.pip.settings.keypoints["Right-Hand"]
        keypoint.target, keypoint.bone = bpy.context.object, "Bone"
    else:
        rig.make(kind)
    rest = rig.pip.character.info.rest
    rig.key([rest, rest.with_points(rest.points - (80, 50))], (1, 12))
    use(
        rig,
        changed_model(model, tmp_path / "sword.safetensors", with_keypoint("Tip", "Right-Hand", (40, -30))),
    )
    points = rig.points((1, 12))
    assert np.allclose(points[:, -1] - points[:, rig.index("Right-Hand")], (40, -30), 0, 0.1)


@pytest.mark.parametrize("kind", ["IK", "older bones"])
def test_any_bone_can_be_renamed_and_idle_actions_follow(rig, kind):
    armature = rig.make(kind).pip.settings.armature
    rig.key(rig.clip("wave")[:12], range(1, 13))
    operators.add_action_clips()
    armature.animation_data.action = None

    def played():
        clips = rig.addon("rig.clips").sample_clips(rig.pip.character, bpy.context.scene)
        return [pose.key() for pose in clips[0].poses]

    before = played()
    for bone in armature.data.bones:
        bone.name = f'"{bone.name}".R'
    assert played() == before
    operators.restore_keypoints()
    assert rig.pip.settings.keypoints["Right-Elbow"].bone == '"Right-Elbow".R'


def test_a_deleted_bone_comes_back_with_its_keys(rig):
    rig.make("FK").key(rig.clip("wave")[:12], range(1, 13))
    before, armature = rig.points(range(1, 13)), rig.pip.settings.armature
    with rig.addon("rig.editing").editing(armature):
        armature.data.edit_bones.remove(armature.data.edit_bones["Tail"])
    operators.restore_keypoints()
    assert np.allclose(rig.points(range(1, 13)), before, 0, 0.02)


def plume(info):
    for name, parent in (("Plume", "Head"), ("Plume-Mid", "Plume"), ("Plume-Tip", "Plume-Mid")):
        with_keypoint(name, parent, (-20, -20))(info)
    for name, parent in (("Left-Ear", "Head"), ("Left-Ear-2", "Left-Ear"), ("Left-Ear-3", "Left-Ear-2")):
        with_keypoint(name, parent, (10, -20))(info)


def no_hips(info):
    """The thighs start at the torso."""
    skeleton = info["skeleton"]
    torso = skeleton["keypoints"].index("Torso")
    hips = {skeleton["keypoints"].index(f"{side}-Hip") for side in ("Left", "Right")}
    skeleton["bones"] = [[torso if a in hips and b - a == 1 else a, b] for a, b in skeleton["bones"]]
    renaming({"Left-Hip": "Belt", "Right-Hip": "Pouch"})(info)


def no_sides(info):
    labels = info["skeleton"]["keypoints"]
    renaming({label: label.replace("Left", "Back").replace("Right", "Front") for label in labels})(info)


@pytest.mark.parametrize("change", [plume, no_hips, no_sides])
def test_only_arms_and_legs_get_ik_and_it_gives_any_pose(rig, change, model, tmp_path):
    bpy.ops.wm.read_homefile(use_empty=True)
    operators.add_character(filepath=str(changed_model(model, tmp_path / "hero.safetensors", change)))
    limbs = rig.addon("rig.controls").ik_limbs(rig.make("IK").pip.settings.armature)
    kinds = sorted((limb.name.split("-")[1], limb.is_leg) for limb in limbs)
    assert kinds == [("Foot", True)] * 2 + [("Hand", False)] * 2
    poses = [pose for pose in rig.pip.character.info.poses.values() if not pose.hidden.any()]
    rig.key(poses, range(len(poses)))
    assert np.allclose(rig.points(range(len(poses))), [pose.points for pose in poses], 0, 0.2)
