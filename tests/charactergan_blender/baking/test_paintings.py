"""Baked frames that the animator has painted over."""

import shutil

import bpy
import numpy as np
import pytest

operators = bpy.ops.charactergan


def painted_among(pictures):
    """Counted from 1."""
    return [n for n, picture in enumerate(pictures, 1) if (picture == (0, 255, 0, 255)).all(axis=2).any()]


def move_whole(pip, frame, by):
    for empty in pip.character.plane.children:
        empty.keyframe_insert("delta_location", frame=frame - 1)
        empty.delta_location.x = by
        empty.keyframe_insert("delta_location", frame=frame)


@pytest.fixture
def painted(small):
    """Frame 3's file, and its bytes."""
    small.save("shot.blend")
    path = small.bake(directory="")[3]
    return path, small.paint_over(path)


def test_a_painting_is_rendered_exported_and_outlasts_a_bake(small, painted):
    path, painting = painted
    small.bake(directory="")
    assert (path.read_bytes(), small.stale_frame()) == (painting, None)
    assert painted_among(small.exported()) == painted_among(small.render(animation=True)) == [3]


def test_a_painting_outlasts_a_shorter_bake_that_needs_a_smaller_canvas(small):
    scene = bpy.context.scene
    move_whole(small, 4, 1)
    path = small.bake()[3]
    painting, scene.frame_end = small.paint_over(path), 2
    assert sorted(small.bake()) == [1, 2, 3]
    bpy.ops.wm.open_mainfile(filepath=str(small.save("shot.blend")))
    bpy.context.scene.frame_end = 4
    assert painted_among(small.exported()) == [3]
    small.bake()
    assert (path.read_bytes(), small.stale_frame()) == (painting, None)
    assert painted_among(small.exported()) == [3]


def test_when_its_pose_changes_the_file_stays_and_the_new_pose_is_drawn(small, painted, capfd):
    path, painting = painted
    small.lift_hand(4)
    for _ in range(2):
        small.bake(directory="")
        assert (
            "kept but not used, since the pose or its size has changed, at frame 3" in capfd.readouterr().out
        )
    assert (path.read_bytes(), small.stale_frame()) == (painting, 3)
    assert painted_among(small.exported()) == painted_among(small.render(animation=True)) == []
    assert "painting is kept but was not used" in capfd.readouterr().out

    small.lift_hand(4, -0.02)
    assert painted_among(small.exported()) == [3]


def test_use_painting_lets_it_stand_for_the_new_pose(small, painted):
    small.lift_hand(4)
    small.bake(directory="", paintings="USE")
    assert (small.stale_frame(), painted_among(small.exported())) == (None, [3])


def test_set_aside_keeps_every_painting_under_another_name(small, painted):
    path, first = painted
    small.lift_hand(4)
    small.bake(directory="", paintings="SET_ASIDE")
    assert (small.stale_frame(), painted_among(small.exported())) == (None, [])
    second = small.paint_over(path)
    small.lift_hand(4)
    small.bake(directory="", paintings="SET_ASIDE")
    kept = {copy.name: copy.read_bytes() for copy in path.parent.glob("* *")}
    assert kept == {"pip_0003 (painted).png": first, "pip_0003 (painted 2).png": second}


def test_a_painting_stays_in_place_on_a_canvas_that_grows_also_in_a_farms_pieces(small, painted):
    path, painting = painted
    before = small.baked(3)
    move_whole(small, 4, -0.3)
    blend = small.save("shot.blend")
    for start, end in ((1, 2), (3, 4)):
        bpy.ops.wm.open_mainfile(filepath=str(blend))
        small.bake(directory="", start=start, end=end)
    assert small.read_png(path).shape[1] > before.shape[1]
    assert np.array_equal(small.baked(3), before)
    assert [copy.read_bytes() for copy in path.parent.glob("* *")] == [painting]
    assert (small.stale_frame(), painted_among(small.exported())) == (None, [3])


def test_a_painting_outlasts_another_model(small, painted, request, capfd):
    older = shutil.copy(request.path.parents[2] / "model/format-1.safetensors", small.folder)
    operators.change_model(filepath=str(older))
    small.bake(directory="")
    assert "Your painting is still used at frame 3" in capfd.readouterr().out
    assert (small.stale_frame(), painted_among(small.exported())) == (None, [3])


def test_painting_a_frame_that_a_piece_left_stale_does_not_pass_for_the_new_pose(small):
    path = small.bake()[3]
    small.lift_hand(4)
    small.bake(start=1, end=2)
    small.paint_over(path)
    assert painted_among(small.exported()) == []


@pytest.mark.parametrize("duplicate", [operators.duplicate, lambda: bpy.ops.scene.new(type="FULL_COPY")])
def test_a_duplicate_has_the_paintings_and_bakes_to_files_of_its_own(small, painted, duplicate):
    path, painting = painted
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    duplicate()
    assert small.character.name == "pip.001"
    assert painted_among(small.exported()) == [3]
    bpy.context.scene.frame_end = 3
    assert small.bake(directory=str(path.parent))[3].read_bytes() == painting
    small.lift_hand(1)
    small.bake(directory=str(path.parent))
    assert {file: file.read_bytes() for file in before} == before


def test_a_duplicate_does_not_take_what_was_painted_for_the_originals_later_pose(small, painted):
    operators.duplicate()
    operators.select(character="pip")
    small.lift_hand(4)
    small.paint_over(small.bake(directory="")[2])
    assert painted_among(small.exported()) == [2]
    operators.select(character="pip.001")
    assert painted_among(small.exported()) == [3]


@pytest.mark.parametrize("width", [2, -1])
def test_a_painting_is_stretched_and_lifted_with_the_plane_in_the_sheet(small, painted, width):
    plane = small.character.plane
    for frame, scale, height in ((2, 1, 0), (3, width, 0.125), (4, 1, 0)):
        plane.scale.x, plane.location.z = scale, height
        plane.keyframe_insert("scale", frame=frame)
        plane.keyframe_insert("location", frame=frame)
    sheet = small.exported()
    assert painted_among(sheet) == [3]

    def box(picture):
        """The left, top, right and bottom of all but the green pixel."""
        seen = np.argwhere((picture[..., 3] > 127) & picture[..., ::2].any(axis=2))[:, ::-1]
        return np.array([seen.min(0), seen.max(0) + 1])

    corner, origin = box(sheet[0])[0] - box(small.baked(1))[0], np.array(small.settings.origin)
    expected = (box(small.baked(3)) - origin) * (width, 1) + origin - (0, 32)
    assert np.array_equal(box(sheet[2]) - corner, np.sort(expected, axis=0))
