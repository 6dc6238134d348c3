import bpy
import numpy as np
import pytest

ops = bpy.ops.charactergan
CLOSE = 2  # pixels, on a character of 310


def test_presets_are_clips_of_few_keys_that_play_as_the_command_lines_and_leave_each_other_alone(clips, pip):
    names = ["walk", "jump", "attack", "idle", "death"]
    for name in names:
        ops.add_preset(name=name)
    for name, clip in zip(names, pip.settings.clips, strict=True):
        wanted = clips.preset(name)
        assert clips.off_by(name) < CLOSE, name
        assert (clip.loop, clips.events(name)) == (wanted.loop, list(wanted.events))
        keys = [frame for frame in clips.keyed() if clip.start <= frame <= clip.end]
        assert len(keys) <= {"walk": 8, "idle": 6}.get(name, 0.6 * len(wanted.poses)), name
    assert clips.sampled()["jump"].poses[4].squash == pytest.approx(
        clips.preset("jump").poses[4].squash, abs=0.01
    )
    assert bpy.context.scene.frame_end == pip.settings.clips[-1].end


def test_sliders_key_the_clip_again_and_it_makes_room_without_changing_the_next(clips, pip):
    ops.add_preset(name="walk")
    ops.add_preset(name="hurt")
    walk, hurt = pip.settings.clips["walk"], clips.points("hurt")
    walk.preset.stride = 1.3
    assert clips.off_by("walk", stride=1.3) < CLOSE
    for speed, start in ((2, 1), (1.5, 1), (1, 1), (0.5, 41)):
        walk.preset.speed = speed
        assert (walk.preset.problem, walk.start) == ("", start)
        assert clips.off_by("walk", stride=1.3, speed=speed) < CLOSE
        assert clips.events("walk") == [(0, "footstep"), (12 / speed, "footstep")]
        np.testing.assert_allclose(clips.points("hurt"), hurt, atol=0.02)
    assert len(bpy.context.scene.timeline_markers) == 3


def test_sliders_never_replace_the_animators_changes_unasked(clips, pip, tmp_path):
    ops.add_preset(name="walk")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    preset = pip.settings.clips["walk"].preset
    preset.bounce = 1.5
    assert clips.off_by("walk", bounce=1.5) < CLOSE
    clips.key({4: clips.preset("crouch").poses[0]})
    edited = clips.points("walk")
    preset.bounce = 0.5
    assert "changed" in preset.problem
    np.testing.assert_array_equal(clips.points("walk"), edited)
    ops.key_preset_again()
    assert not preset.problem and clips.off_by("walk", bounce=0.5) < CLOSE


def test_a_sword_stays_in_the_hand(pip):
    pip.settings.switches["Weapon"].state = "sword"
    ops.add_preset(name="attack")
    pip.settings.clips[0].preset.speed = 0.8
    (clip,) = pip.addon("rig.clips").sample_clips(pip.character, bpy.context.scene)
    assert {pose.state_of("Weapon") for pose in clip.poses} == {"sword"}


def test_one_characters_footsteps_are_not_anothers(pip, model):
    ops.add_preset(name="walk")
    first = pip.character
    ops.add_character(filepath=str(model))
    ops.add_preset(name="hurt")
    sample = pip.addon("rig.clips").sample_clips
    assert [event.name for event in sample(first, bpy.context.scene)[0].events] == ["footstep"] * 2
    assert [event.name for event in sample(pip.character, bpy.context.scene)[0].events] == ["hurt"]


def test_where_clips_are_actions_a_preset_is_one_too(clips, pip):
    if not pip.settings.armature:
        ops.add_armature()
    clips.key({1: clips.preset("idle").poses[0], 9: clips.preset("crouch").poses[0]})
    ops.add_action_clips()
    own = pip.settings.clips[0].name
    before = clips.points(own)
    ops.add_preset(name="run")
    run = pip.settings.clips["run"]
    run.preset.speed = 0.5
    assert run.action == pip.settings.armature.animation_data.action != pip.settings.clips[0].action
    assert clips.off_by("run", speed=0.5) < CLOSE
    assert clips.events("run") == [(0, "footstep"), (16, "footstep")]
    pip.settings.clicked_clip = 0
    assert pip.settings.armature.animation_data.action == pip.settings.clips[0].action
    np.testing.assert_allclose(clips.points(own), before, atol=0.02)


def test_a_saved_clip_is_in_the_gallery_of_another_file(clips, pip, model):
    ops.add_preset(name="thrust")
    before = clips.points("thrust")
    library = pip.addon("moves.library")
    for _ in range(2):
        ops.save_preset(name="walk")
    bpy.ops.wm.read_homefile(use_empty=True)
    ops.add_character(filepath=str(model))
    assert list(library.presets_for("biped_side"))[-2:] == ["walk_2", "walk_3"]
    assert "walk_2" not in library.presets_for("quadruped")
    ops.add_preset(name="walk_2")
    assert np.abs(clips.points("walk_2") - before)[:, :17].max() < 2 * CLOSE
    assert clips.events("walk_2") == [(8, "hit")]
    for path in library.presets_folder().iterdir():
        path.unlink()


def test_an_unknown_move_changes_nothing(pip):
    with pytest.raises(RuntimeError, match="The choices are idle, walk"):
        ops.add_preset(name="moonwalk")
    assert not pip.settings.clips


def test_a_poses_file_brings_its_loop_and_events(pip, model, command_line, tmp_path):
    command_line("preset", model, "run", "-o", tmp_path / "run.csv")
    ops.import_poses(filepath=str(tmp_path / "run.csv"))
    (clip,) = pip.addon("rig.clips").sample_clips(pip.character, bpy.context.scene)
    assert clip.loop and [event.frame for event in clip.events] == [0, 8]


def test_thumbnails_move(pip):
    library, gallery = pip.addon("moves.library"), pip.addon("moves.gallery")
    figure = library.figure_for(pip.character)
    for move in library.presets_for(figure.kind).values():
        gallery.icon_of(figure, move)
        _, thumbnails = gallery._thumbnails(figure, move)
        first, later = thumbnails.picture(0), thumbnails.picture(len(thumbnails) // 2)
        assert first[..., 3].mean() > 0.02 and np.abs(first - later).max() > 0.2
