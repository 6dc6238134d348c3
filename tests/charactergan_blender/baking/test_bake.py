import os
import re
import resource
import signal
import sys

import bpy
import numpy as np
import pytest


def versions(files):
    return {frame: (path.stat().st_ino, path.stat().st_mtime_ns) for frame, path in files.items()}


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_bake_is_the_preview_of_every_frame_numbered_by_scene_frame(pip):
    scene, previews = bpy.context.scene, {}
    pip.wave()
    scene.frame_start = 0
    for frame in range(4):
        scene.frame_set(frame)
        previews[frame] = pip.preview()
    pip.bake()
    assert names_in(pip.folder / "frames") == [f"pip_000{frame}.png" for frame in range(4)]
    assert all(np.array_equal(pip.baked(frame), preview) for frame, preview in previews.items())
    assert pip.shown_image().source == "SEQUENCE"


def test_only_changed_frames_are_baked_again_and_the_panel_knows(pip):
    pip.wave()
    pip.hand.keyframe_insert("location", frame=2)
    before = versions(pip.bake())
    assert pip.stale_frame() is None
    pip.hand.location.z += 0.02
    pip.hand.keyframe_insert("location", frame=2)
    assert pip.stale_frame() == 2
    after = versions(pip.bake())
    assert [frame for frame in before if before[frame] != after[frame]] == [2]
    assert pip.stale_frame() is None


def test_moving_a_keypoint_after_the_bake_goes_back_to_the_live_preview(pip):
    pip.bake()
    pip.hand.location.z += 0.1
    assert not np.array_equal(pip.preview(), pip.baked(1))


def test_moving_a_rigged_character_does_not_make_its_bake_stale(pip):
    bpy.ops.charactergan.add_armature()
    bpy.ops.charactergan.switch_ik(use_ik=True)
    pip.bake()
    pip.character.plane.location, pip.character.plane.scale = (31.7, 2, -5.3), (0.7, 0.7, 0.7)
    assert pip.stale_frame() is None


def test_a_deleted_frame_makes_the_bake_stale(pip):
    files = pip.bake()
    assert pip.stale_frame() is None
    files[3].unlink()
    assert pip.stale_frame() == 3


def test_a_farms_pieces_add_up_to_the_whole_bake(pip):
    pip.wave()
    for empty in pip.character.plane.children:
        empty.keyframe_insert("delta_location", frame=1)
        empty.delta_location.x = 2
        empty.keyframe_insert("delta_location", frame=3)
    blend = str(pip.folder / "shot.blend")
    bpy.ops.wm.save_as_mainfile(filepath=blend)
    whole = {frame: path.read_bytes() for frame, path in pip.bake(directory="//whole").items()}
    for start, end, present in ((3, 3, [3]), (1, 2, [1, 2, 3])):
        bpy.ops.wm.open_mainfile(filepath=blend)
        pieces = pip.bake(start=start, end=end)
        assert sorted(pieces) == present
    assert {frame: path.read_bytes() for frame, path in pieces.items()} == whole
    areas = [int(pip.read_png(path)[..., 3].sum()) for path in pieces.values()]
    assert min(areas) > 0.95 * max(areas)


def test_a_shorter_bake_removes_our_old_frames_and_nothing_else(pip):
    bpy.context.scene.frame_end = 4
    files = pip.bake()
    pip.paint_over(files[4])
    for name in ("notes.txt", "pip_0009.png", "other_0003.png"):
        (pip.folder / "frames" / name).write_text("mine")
    bpy.context.scene.frame_end = 1
    pip.bake()
    left = ["notes.txt", "other_0003.png", "pip_0001.png", "pip_0004.png", "pip_0009.png"]
    assert names_in(pip.folder / "frames") == left


def test_a_foreign_file_under_a_frames_name_is_never_overwritten(pip):
    foreign = pip.folder / "frames/pip_0002.png"
    foreign.parent.mkdir()
    foreign.write_text("mine")
    with pytest.raises(RuntimeError, match=r"pip_0002\.png is in the way"):
        pip.bake()
    assert foreign.read_text() == "mine"


def test_baking_and_exporting_leave_the_scene_as_it_was(addon, pip):
    scene = bpy.context.scene
    pip.wave()
    scene.frame_set(2, subframe=0.5)
    addon("scene.selection").select_only(bpy.context, pip.hand)
    pip.hand.location.z += 0.25  # not keyed

    def state():
        bpy.context.view_layer.update()
        selection = (bpy.context.object, bpy.context.selected_objects)
        hand = (tuple(pip.hand.location), pip.hand.animation_data.action)
        return scene.frame_float, selection, hand, list(bpy.data.scenes), bpy.context.mode

    before = state()
    pip.bake()
    bpy.ops.charactergan.export_sheet(filepath=str(pip.folder / "sheet.png"))
    assert state() == before


def baking_steps(addon, pip, frames):
    """Stops once frame 1 is on disk, which a later frame may be sooner."""
    bpy.context.scene.frame_end = frames
    pip.hand.driver_add("delta_location", 0).driver.expression = "frame / 500"
    steps = addon("baking.bake").bake_frames(
        pip.character, bpy.context.scene, pip.folder, range(1, frames + 1)
    )
    while not (pip.folder / "pip_0001.png").exists():
        next(steps).pause(0.005)
    return steps


def test_the_bake_goes_on_when_the_worker_is_killed(addon, pip):
    steps = baking_steps(addon, pip, 12)
    os.kill(addon.engine.worker().pid, signal.SIGKILL)
    for progress in steps:
        progress.pause(1)
    assert "signal 9" in addon.engine.mishaps().pop()
    assert pip.stale_frame() is None


def test_a_cancelled_bake_is_stale_and_the_next_one_finishes_it(addon, pip):
    baking_steps(addon, pip, 20).close()
    finished = versions({1: pip.folder / "pip_0001.png"})
    assert pip.stale_frame() is not None
    assert versions(pip.bake(directory=str(pip.folder))).items() > finished.items()
    assert pip.stale_frame() is None


def test_a_characters_name_cannot_lead_out_of_the_folder(pip):
    pip.character.plane.name = "../é #1/.."
    assert {path.parent for path in pip.bake().values()} == {pip.folder / "frames"}
    assert names_in(pip.folder) == ["frames"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"directory": ""}, "Save the .blend first"),
        ({"start": 3, "end": 2}, "from frame 3 to 2"),
        ({"start": -2}, "before frame 0"),
        ({"end": 10**6}, "100000 frames"),
        ({"character": "nobody"}, "No character is called nobody"),
    ],
)
def test_a_bake_that_makes_no_sense_says_why(pip, options, cause):
    with pytest.raises(RuntimeError, match=cause):
        pip.bake(**options)


def test_a_bake_after_save_as_leaves_the_earlier_files_frames_and_takes_its_paintings_along(pip):
    bpy.ops.wm.save_as_mainfile(filepath=str(pip.folder / "take 1.blend"))
    first = pip.bake(directory="")
    painting, before = pip.paint_over(first[1]), versions(first)
    bpy.ops.wm.save_as_mainfile(filepath=str(pip.folder / "take 2.blend"))
    pip.wave()
    second = pip.bake(directory="")
    assert versions(first) == before
    assert second[1] == pip.folder / "take 2_frames/pip/pip_0001.png"
    assert second[1].read_bytes() == painting


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_full_disk_is_reported_and_leaves_the_earlier_frames_whole(addon, pip):
    before = {frame: path.read_bytes() for frame, path in pip.bake().items()}
    pip.hand.location.z += 0.02
    pid = addon.engine.worker().pid
    limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(RuntimeError, match="File too large"):
            pip.bake()
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)
    assert [path.read_bytes() for path in sorted((pip.folder / "frames").iterdir())] == [
        before[f] for f in (1, 2, 3)
    ]


def test_a_strangers_blend_cannot_send_the_bake_out_of_its_folder(pip):
    photo = pip.folder / "photos/IMG_0042.png"
    photo.parent.mkdir()
    photo.write_bytes(pip.bake()[1].read_bytes() + b"not ours")
    pip.settings.bake.image.filepath = str(photo.with_name("IMG_0001.png"))
    (pip.folder / "download").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(pip.folder / "download/gift.blend"))
    assert pip.bake(directory="")[1].is_relative_to(pip.folder / "download")
    assert list(photo.parent.iterdir()) == [photo]


def test_a_script_is_told_the_time_and_disk_space_before_the_first_frame(addon, pip, capfd):
    pip.wave()
    bpy.context.scene.frame_end = 40
    said = ""
    for progress in addon("baking.bake").bake_frames(
        pip.character, bpy.context.scene, pip.folder, range(1, 41)
    ):
        if progress.title == "Measuring":
            assert not list(pip.folder.iterdir())
        else:
            said = said or capfd.readouterr().out
            assert said
        progress.pause(1)
    megabytes = re.search(r"drawing 40 frames: about \d+ (?:s|min), (\d+) MB", said)[1]
    assert 0 <= int(megabytes) - sum(file.stat().st_size for file in pip.folder.iterdir()) / 1e6 < 1.2


def test_checking_a_long_bake_after_an_edit_is_spread_over_many_ticks(addon, small, monkeypatch):
    watch, freshness = addon("preview.watch"), addon("baked.freshness")
    bpy.context.scene.frame_end = 30
    small.bake()[30].unlink()
    monkeypatch.setattr(freshness, "SLICE_SECONDS", -1)  # as if every frame took a whole slice
    small.character.plane.location.x += 1
    bpy.context.view_layer.update()
    watch.activity.last, ticks = 0, 1
    while watch.tick() < watch.IDLE_SECONDS:
        ticks += 1
    assert (ticks, freshness.verdicts[small.character.uid].stale_frame) == (30, 30)
