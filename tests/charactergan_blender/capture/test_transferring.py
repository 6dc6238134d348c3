import runpy
from pathlib import Path

import bpy
import numpy as np
import pytest

SHAPES = runpy.run_path(str(Path(__file__).parents[2] / "motion/transfer/mannequin.py"))
LANKY, STOCKY = (SHAPES["Mannequin"](**SHAPES[build]) for build in ("LANKY", "STOCKY"))
Z_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def mesh_object(name, mannequin, own=slice(None)):
    """Of the vertices `own`."""
    own = np.arange(len(mannequin.rest))[own]
    quads = mannequin.quads[np.isin(mannequin.quads, own).all(1)]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata((mannequin.rest[own] @ Z_UP).tolist(), [], np.searchsorted(own, quads).tolist())
    made = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(made)
    return made


def performer(poses, name="Stride"):
    """A shape key for each frame, and no armature."""
    made = mesh_object("Performer", LANKY)
    made.shape_key_add()
    for frame, vertices in enumerate(poses, 1):
        key = made.shape_key_add(from_mix=False)
        key.data.foreach_set("co", (vertices @ Z_UP).ravel())
        for other in range(1, len(poses) + 1):
            key.value = other == frame
            key.keyframe_insert("value", frame=other)
    made.data.shape_keys.animation_data.action.name = name
    return made


def shown(made, frame):
    """In the world, with Y up."""
    bpy.context.scene.frame_set(frame)
    made = made.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([made.matrix_world @ vertex.co for vertex in made.data.vertices]) @ Z_UP.T


def transfer(source, target):
    options = bpy.context.scene.charactergan_transfer
    options.source, options.target, options.smoothing = source, target, 0
    bpy.ops.charactergan.transfer_motion()
    return target.parent


@pytest.fixture
def source():
    return performer([LANKY.posed(share=-0.5), LANKY.posed(share=0.5, travel=(0, 0.3, 0.3)), LANKY.posed()])


def test_an_unrigged_mesh_gets_an_armature_that_plays_the_motion(source):
    target = mesh_object("Hero", STOCKY)
    target.location, target.rotation_euler.z, target.scale = (3, 1, 0), 0.5, (2, 2, 2)
    source.rotation_euler.z = -0.3
    bpy.context.view_layer.update()
    matrix = np.array(target.matrix_world)
    armature = transfer(source, target)
    assert armature.animation_data.action.name == "Hero Stride"
    assert armature.data.bones["shin.L"].parent.name == "thigh.L"
    assert set(target.vertex_groups.keys()) == set(armature.data.bones.keys())
    for frame, truth in ((2, STOCKY.posed(share=0.5, travel=(0, 0.3, 0.3))), (3, STOCKY.posed())):
        local = (shown(target, frame) @ Z_UP - matrix[:3, 3]) @ np.linalg.inv(matrix[:3, :3]).T
        assert STOCKY.pmd(local @ Z_UP.T, truth) < 3
    assert not source.show_only_shape_key


def test_its_children_and_a_mirrored_half_come_along(source):
    hat = STOCKY.pieces["hat"]
    left = np.concatenate([own for name, own in STOCKY.pieces.items() if name.endswith(".L")])
    body = mesh_object("Hero", STOCKY, np.concatenate([STOCKY.pieces["trunk"], STOCKY.pieces["skull"]]))
    children = mesh_object("Hat", STOCKY, hat), mesh_object("Limbs", STOCKY, left)
    children[1].modifiers.new("Mirror", "MIRROR").use_mirror_merge = False
    for child in children:
        child.parent = body
    transfer(source, body)
    right = np.concatenate([own for name, own in STOCKY.pieces.items() if name.endswith(".R")])
    assert STOCKY.pmd(shown(children[0], 3), STOCKY.posed()[hat]) < 4
    mirrored = shown(children[1], 3)[len(left) :].reshape(7, -1, 3).mean(1)
    assert STOCKY.pmd(mirrored, STOCKY.posed()[right].reshape(7, -1, 3).mean(1)) < 4


def test_a_second_motion_is_another_action_and_a_rigged_mesh_can_be_the_source(source):
    target, third = mesh_object("Hero", STOCKY), mesh_object("Twin", LANKY)
    armature = transfer(source, target)
    transfer(target, third)
    assert LANKY.pmd(shown(third, 3), LANKY.posed()) < 4
    assert armature.data.pose_position == "POSE"
    assert transfer(performer([LANKY.rest, LANKY.posed(share=-1)], "Back"), target) == armature
    assert STOCKY.pmd(shown(target, 2), STOCKY.posed(share=-1)) < 3
    assert len(target.modifiers) == 1
    assert bpy.data.actions["Hero Stride"].use_fake_user


def test_nothing_of_the_animators_is_overwritten(source):
    target = mesh_object("Hero", STOCKY)
    with pytest.raises(RuntimeError, match="Still does not move"):
        bpy.context.scene.frame_end = 2
        transfer(mesh_object("Still", LANKY), target)
    target.vertex_groups.new(name="head")
    with pytest.raises(RuntimeError, match='already has a vertex group "head"'):
        transfer(source, target)
    assert not bpy.data.armatures


def test_a_mesh_with_no_armature_makes_a_drawn_character_walk(pip):
    options = pip.character.plane.charactergan_capture
    options.source = "MESH"
    options.mesh = performer([LANKY.posed(SHAPES["walking"](frame / 12)) for frame in range(13)], "Walk")
    assert options.table["Left-Knee"].joint == "shin.L"
    bpy.ops.charactergan.keyframe_motion()
    clip, keypoints = pip.settings.clips[-1], pip.character.info.skeleton.keypoints
    poses = pip.addon("rig.sampling").sample_poses(
        pip.character, bpy.context.scene, range(clip.start, clip.end + 1)
    )
    apart = [
        pose.points[keypoints.index("Left-Knee"), 0] - pose.points[keypoints.index("Right-Knee"), 0]
        for pose in poses
    ]
    assert clip.name == "Walk"
    assert np.corrcoef(apart, np.sin(np.linspace(0, 2 * np.pi, 13)))[0, 1] > 0.95
