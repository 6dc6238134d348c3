"""No bake replaces or removes the frames of another .blend."""

import shutil

import bpy
import pytest


def contents(files):
    return {path: path.read_bytes() for path in files.values()}


def is_unchanged(before):
    return all(path.read_bytes() == data for path, data in before.items())


def open_file(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))


def make_another_shot(pip):
    bpy.context.scene.frame_end = 2
    pip.lift_hand(1)


@pytest.mark.parametrize("directory", ["", "//../frames"])
@pytest.mark.parametrize("how", ["save as", "save copy", "copy the file"])
def test_a_file_of_the_same_name_in_another_folder_leaves_the_first_ones_frames(small, directory, how):
    small.save("one/anim.blend")
    before = contents(small.bake(directory=directory))
    first, second = small.save("one/anim.blend"), small.folder / "two/anim.blend"
    if how == "copy the file":
        shutil.copytree(first.parent, second.parent)
    else:
        small.save("two/anim.blend", copy=how == "save copy")
    open_file(second)
    make_another_shot(small)
    files = small.bake(directory=directory)
    assert is_unchanged(before)
    assert small.stale_frame() is None
    assert directory or files[1] == small.folder / "two/anim_frames/pip/pip_0001.png"


@pytest.mark.parametrize("saved_first", [True, False])
def test_two_files_that_bake_into_one_folder_each_keep_their_own_frames(small, saved_first):
    if saved_first:
        small.save("shot 1.blend")
    files = small.bake()
    first, before = small.save("shot 1.blend"), contents(files)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.charactergan.add_character(filepath=str(small.folder / "pip.safetensors"))
    make_another_shot(small)
    small.save("shot 2.blend")
    others = contents(small.bake())
    assert [path.name for path in others] == ["shot_2_pip_0001.png", "shot_2_pip_0002.png"]
    assert is_unchanged(before)

    open_file(first)
    assert small.stale_frame() is None
    small.lift_hand(4)
    assert small.bake() == files
    assert is_unchanged(others)


def test_an_unchanged_copy_gets_frames_that_the_first_file_cannot_change(small):
    small.save("one.blend")
    first = small.bake()
    small.save("two.blend")
    assert set(small.bake().values()).isdisjoint(first.values())


def test_the_pieces_of_a_second_shot_agree_on_their_name(small):
    small.save("one.blend")
    before = contents(small.bake())
    small.lift_hand(4)
    second = small.save("two.blend")
    for start in (3, 1):
        open_file(second)
        files = small.bake(start=start, end=start + 1)
    assert [path.name for path in files.values()] == [f"two_pip_000{frame}.png" for frame in (1, 2, 3, 4)]
    assert is_unchanged(before)


@pytest.mark.parametrize("out_of_reach", [False, True])
def test_machines_with_their_own_copies_of_one_file_fill_one_sequence(small, out_of_reach):
    shot = small.save("shot.blend")
    for start in (3, 1):
        (machine := small.folder / f"machine {start}").mkdir()
        open_file(shutil.copy(shot, machine))
        small.bake(start=start, end=start + 1)
        if out_of_reach:
            shutil.rmtree(machine)
    open_file(shot)
    before = {path: path.read_bytes() for path in (small.folder / "frames").iterdir()}
    assert contents(small.bake()) == before
    assert len(before) == 4


def test_a_project_that_was_moved_and_a_file_that_was_renamed_go_on_with_their_frames(small):
    small.save("project/shot.blend")
    small.bake(directory="//frames")
    moved = small.save("project/shot.blend").parent.rename(small.folder / "moved")
    open_file((moved / "shot.blend").rename(moved / "final.blend"))
    make_another_shot(small)
    small.bake(directory="//frames")
    assert sorted(path.name for path in (moved / "frames").iterdir()) == ["pip_0001.png", "pip_0002.png"]


def test_a_frame_that_another_file_bakes_meanwhile_is_not_replaced(addon, small):
    small.save("one.blend")
    theirs = small.bake(directory=str(small.folder / "theirs"))[4]
    small.lift_hand(4)
    small.save("two.blend")
    folder = small.folder / "frames"
    steps = addon("baking.bake").bake_frames(small.character, bpy.context.scene, folder, range(1, 5))
    while addon("baked.record").Bake.of(small.character).sequence.folder != folder:
        next(steps).pause(0.001)
    folder.mkdir(exist_ok=True)
    shutil.copy(theirs, folder)
    with pytest.raises(Exception, match=r"one\.blend has just baked"):
        for progress in steps:
            progress.pause(1)
    assert (folder / theirs.name).read_bytes() == theirs.read_bytes()
