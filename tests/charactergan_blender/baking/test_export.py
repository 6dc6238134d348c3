import json
import shutil
from dataclasses import fields

import bpy
import numpy as np
import pytest


def export(pip, name="sheet"):
    """Returns the frames' pictures by clip, cut back out of the sheet."""
    path = pip.folder / "new folder" / f"{name}.png"
    bpy.ops.charactergan.export_sheet(filepath=str(path))
    data, sheet = json.loads(path.with_suffix(".json").read_text()), pip.read_png(path)
    frames = data["frames"].values() if isinstance(data["frames"], dict) else data["frames"]
    boxes = [frame["frame"] for frame in frames]
    cut = [sheet[b["y"] : b["y"] + b["h"], b["x"] : b["x"] + b["w"]] for b in boxes]
    return {tag["name"]: cut[tag["from"] : tag["to"] + 1] for tag in data["meta"]["frameTags"]}


def add_clip(pip, name, start, end):
    bpy.ops.charactergan.add_clip(name=name)
    clip = pip.settings.clips[-1]
    clip.start, clip.end = start, end
    return clip


def test_with_no_clips_the_sheet_is_the_scenes_range_whether_baked_or_not(pip):
    pip.wave()
    pip.settings.sheet.bleed = False
    unbaked = export(pip)
    baked = [pip.read_png(path) for _, path in sorted(pip.bake().items())]
    assert np.array_equal(unbaked["pip"], export(pip)["pip"])
    assert np.array_equal(np.array(unbaked["pip"])[..., 3], np.array(baked)[..., 3])


def test_every_clip_is_exported_with_its_step_and_the_markers_as_events(pip):
    pip.wave()
    add_clip(pip, "wave", 1, 3).loop = True
    add_clip(pip, "beyond the scene", 2, 6).step = 2
    bpy.context.scene.timeline_markers.new("whoosh", frame=2)
    clips = export(pip)
    assert {name: len(frames) for name, frames in clips.items()} == {"wave": 3, "beyond the scene": 3}
    assert np.array_equal(clips["wave"][1], clips["beyond the scene"][0])
    data = json.loads((pip.folder / "new folder/sheet.clips.json").read_text())
    events = [
        [(event["name"], event["frame"]) for event in clip["events"]] for clip in data["clips"].values()
    ]
    assert events == [[("whoosh", 1)], [("whoosh", 0)]]
    hands = [frame["keypoints"]["Right-Hand"]["x"] for frame in data["clips"]["wave"]["frames"]]
    assert hands[2] - hands[0] == pytest.approx(25.6, abs=0.02)


def test_a_clip_that_travels_beyond_the_bake_is_not_clipped(pip):
    for empty in pip.character.plane.children:
        empty.keyframe_insert("delta_location", frame=3)
        empty.delta_location.x = 1.5
        empty.keyframe_insert("delta_location", frame=4)
    pip.bake()
    add_clip(pip, "dash", 3, 4)
    near, far = (int(frame[..., 3].sum()) for frame in export(pip)["dash"])
    assert abs(far / near - 1) < 0.01


def test_actions_become_clips_and_the_armature_is_left_as_it_was(pip):
    bpy.ops.charactergan.add_armature()
    armature = pip.settings.armature
    elbow, knee = armature.pose.bones["Right-Elbow"], armature.pose.bones["Right-Knee"]
    for name, bone in (("wave", elbow), ("kick", knee)):
        armature.animation_data_create().action = None
        for frame in (2, 1):
            bone.rotation_euler.z = 0.5 * (frame - 1)
            bone.keyframe_insert("rotation_euler", frame=frame)
        armature.animation_data.action.name = name
    bpy.context.scene.frame_set(1)
    elbow.rotation_euler.z, knee.rotation_euler.z = 0.25, 0.125  # not keyed
    bpy.ops.charactergan.add_action_clips()
    clips = export(pip)
    assert np.array_equal(clips["wave"][0], clips["kick"][0])
    assert len({frame.tobytes() for frames in clips.values() for frame in frames}) == 3
    bpy.context.view_layer.update()
    assert armature.animation_data.action.name == "kick"
    assert (elbow.rotation_euler.z, knee.rotation_euler.z) == (0.25, 0.125)


def test_what_one_action_keys_does_not_leak_into_another_from_under_the_playhead(pip):
    bpy.ops.charactergan.add_armature()
    armature, scene = pip.settings.armature, bpy.context.scene
    owner = armature.charactergan
    for name in ("idle", "attack"):
        armature.animation_data_create().action = None
        for frame in (1, 2):
            scene.frame_set(frame)
            if (name, frame) == ("attack", 2):
                owner.switches["Frame"].state, owner.looks["Head"].state, owner.mirrored = (
                    "smear",
                    "smile",
                    True,
                )
            bpy.ops.charactergan.key_pose()
        armature.animation_data.action.name = name
    owner.switches["Weapon"].state = "sword"  # never keyed, so held in every clip
    bpy.ops.charactergan.add_action_clips()
    clips = pip.addon("rig.clips").sample_clips(pip.character, scene)
    shown = {
        clip.name: [(p.state_of("Frame"), "smile" in p.states, p.mirrored) for p in clip.poses]
        for clip in clips
    }
    plain = ("", False, False)
    assert shown == {"idle": [plain, plain], "attack": [plain, ("smear", True, True)]}
    assert {pose.state_of("Weapon") for clip in clips for pose in clip.poses} == {"sword"}
    assert pip.pose().state_of("Frame") == "smear"


def test_the_panel_offers_every_option_and_format_with_the_command_lines_defaults(addon, pip):
    from typing import get_args

    from charactergan.sheets.settings import Format, SheetSettings

    options = addon("scene.sheet_options")
    offered = {name.removesuffix("_folder") for name in pip.settings.sheet.bl_rna.properties.keys()}  # noqa: SIM118
    assert {field.name for field in fields(SheetSettings)} <= offered
    assert {name for name, *_ in options.FORMATS} == set(get_args(Format))
    assert options.sheet_settings(pip.settings.sheet) == SheetSettings()


def test_a_saved_file_is_exported_again_with_its_own_options(pip):
    pip.wave()
    pip.settings.sheet.scale, pip.settings.sheet.mirror = 0.25, True
    bpy.ops.wm.save_as_mainfile(filepath=str(pip.folder / "hero.blend"))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    clips = export(pip)
    assert list(clips) == ["pip", "pip_mirrored"]
    assert clips["pip"][0].shape[0] < pip.character.info.canvas.height / 3


def test_a_gifs_name_gives_a_gif_as_on_the_command_line(pip):
    bpy.ops.charactergan.export_sheet(filepath=str(pip.folder / "wave.gif"))
    assert (pip.folder / "wave.gif").read_bytes().startswith(b"GIF")


def test_a_small_sprite_that_leaves_its_canvas_gets_a_small_margin(addon):
    from charactergan.core.canvas import Canvas

    grown = addon("baking.drawing")._with_spare(Canvas(0, -1, 32, 33), drawings=Canvas(0, 0, 32, 32))
    assert grown == Canvas(0, -2, 32, 34)


@pytest.fixture
def action_clip(small):
    """For an action of frames 1 to 4, with a function that keys it at another frame."""
    bpy.ops.charactergan.add_armature()
    bpy.ops.charactergan.add_action_clips()
    bone = small.settings.armature.pose.bones["Right-Elbow"]
    return small.settings.clips[0], lambda frame: bone.keyframe_insert("rotation_euler", frame=frame)


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({}, (0, 8)),
        ({"end": 3, "loop": True}, (0, 7)),
        ({"start": 2, "end": 3}, (2, 3)),
        ({"end": 6}, (0, 8)),
    ],
)
def test_a_clip_grows_with_its_action_unless_it_is_a_part_of_it(small, action_clip, chosen, expected):
    clip, key_at = action_clip
    for name, value in chosen.items():
        setattr(clip, name, value)
    key_at(0)
    key_at(8)
    assert len(small.exported()) == expected[1] - expected[0] + 1
    assert (clip.start, clip.end) == expected


def test_an_old_clip_that_is_shorter_than_its_action_is_named_and_can_be_lengthened(
    small, action_clip, capfd
):
    clip, key_at = action_clip
    for name in ("action_start", "action_end"):
        clip.property_unset(name)  # as release 0.2 stored it
    key_at(8)
    assert len(small.exported()) == 4
    assert "The action is longer than its clip" in capfd.readouterr().out
    bpy.ops.charactergan.add_action_clips()
    assert len(small.exported()) == 8


def test_time_stretching_does_not_cut_an_action_short(small, action_clip):
    plain = small.exported()
    bpy.context.scene.render.frame_map_new = 200
    assert np.array_equal(small.exported()[::2], plain)


def test_only_ticked_clips_are_exported(pip):
    add_clip(pip, "walk", 1, 2)
    add_clip(pip, "sketch", 9, 3).export = False  # which could not even be sampled
    assert list(export(pip)) == ["walk"]
    pip.settings.clips["walk"].export = False
    with pytest.raises(RuntimeError, match="No clip of pip is ticked"):
        export(pip)


def test_the_cell_is_kept_through_an_edit_and_can_be_set(pip):
    options = pip.settings.sheet
    options.crop, options.scale, bpy.context.scene.frame_end = True, 0.25, 1
    rest = pip.hand.location.copy()
    pip.hand.location.x -= 0.4
    wide = export(pip)["pip"][0].shape
    pip.hand.location = rest
    assert export(pip)["pip"][0].shape == wide
    options.keep_cell = False
    assert export(pip)["pip"][0].shape[1] < wide[1]
    options.use_cell, options.cell = True, (150, 160)
    assert export(pip)["pip"][0].shape == (160, 150, 4)


def test_the_views_of_one_character_share_a_sheet_whichever_is_selected(pip, model):
    def add(view, of):
        bpy.ops.charactergan.add_character(filepath=str(model))
        add_clip(pip, "walk", 1, 1)
        options = pip.settings.sheet
        options.view, options.view_of, options.scale, options.bleed = view, of, 0.25, False
        return pip.character

    add("down", "villain")
    down = add("down", "hero")
    for empty in down.plane.children:
        empty.delta_location.x = 0.5
    right = add("right", "hero")
    right.settings.sheet.mirrored_view = "left"
    right.settings.sheet.crop = down.settings.sheet.crop = True
    clips = export(pip)
    assert list(clips) == ["walk_down", "walk_right", "walk_left"]
    assert np.array_equal(clips["walk_left"][0], clips["walk_right"][0][:, ::-1])
    assert np.abs(clips["walk_down"][0].astype(int) - clips["walk_right"][0])[..., 3].mean() < 5
    bpy.context.view_layer.objects.active = down.plane
    assert np.array_equal(list(export(pip, "again").values()), list(clips.values()))


def test_a_keypoint_on_a_rigid_body_is_refused_but_a_whole_character_on_one_is_not(small):
    plane = small.character.plane
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.rigidbody.object_add()
    plane.parent = bpy.context.object
    assert len(small.exported()) == 4
    plane.parent = None
    small.hand.constraints.new("COPY_LOCATION").target = bpy.context.object
    with pytest.raises(RuntimeError, match="follows Cube, a simulated rigid body"):
        small.exported()


def test_export_poses_does_not_replace_a_characters_labels(addon, small):
    labels = shutil.copytree(addon.locations.SAMPLE / "pip", small.folder / "pip") / "keypoints.csv"
    before = labels.read_bytes()
    with pytest.raises(RuntimeError, match="would lose a character's labels"):
        bpy.ops.charactergan.export_poses(filepath=str(labels))
    assert labels.read_bytes() == before


def test_the_normal_map_has_the_sheets_layout_and_the_parts_shapes(pip):
    pip.settings.sheet.normals, bpy.context.scene.frame_end = True, 1
    export(pip)
    colours, normals = (pip.read_png(pip.folder / f"new folder/sheet{end}.png") for end in ("", "-normal"))
    solid = colours[..., 3] == 255
    inner = solid[:, :-12] & solid[:, 6:-6] & solid[:, 12:]
    steps = np.abs(np.diff(normals[..., 0].astype(int)))[:, 6:-5]
    assert (steps[inner] > 60).sum() > 50  # where one part lies on another
