import bpy
import numpy as np
import pytest


def test_blender_imports_the_ticked_clips_with_the_hand_where_it_was_keyed(pip):
    pip.wave()
    for name in ("wave", "again", "unticked"):
        bpy.ops.charactergan.add_clip(name=name)
    pip.settings.clips["unticked"].export = False
    scene = bpy.context.scene
    scene.timeline_markers.new("whoosh", frame=2)
    hand, keyed = pip.character.info.skeleton.index_of("Right-Hand"), []
    for frame in (1, 3):
        scene.frame_set(frame)
        keyed.append(pip.pose().points[hand])
    for name in ("pip.glb", "pip.glb", "pip.tscn"):
        assert bpy.ops.charactergan.export_rig(filepath=str(pip.folder / name)) == {"FINISHED"}
    assert (pip.folder / "pip.tscn").read_text().count('[&"event", "whoosh"]') == 2

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(pip.folder / "pip.glb"))
    assert sorted(action.name for action in bpy.data.actions) == ["again", "wave"]
    (armature,), places = (each for each in bpy.data.objects if each.type == "ARMATURE"), []
    for frame in (0, 2):
        bpy.context.scene.frame_set(frame)
        places.append(np.array(armature.pose.bones["Right-Hand_Tip"].head.xz) * (100, -100))
    np.testing.assert_allclose(places[1] - places[0], keyed[1] - keyed[0], atol=4)


def test_a_painted_frame_is_named_and_another_suffix_refused(pip, capfd):
    pip.wave()
    pip.paint_over(pip.bake()[2])
    bpy.ops.charactergan.export_rig(filepath=str(pip.folder / "pip.glb"))
    assert "cannot hold your painting over frame 2" in "".join(capfd.readouterr())
    with pytest.raises(RuntimeError, match=r"name a \.glb file"):
        bpy.ops.charactergan.export_rig(filepath=str(pip.folder / "pip.png"))
