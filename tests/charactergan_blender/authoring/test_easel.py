"""The easel's own handling of events, in the startup file's 3D view. tests/window sends real ones."""

from itertools import pairwise
from types import SimpleNamespace

import bpy
import numpy as np
import pytest


class Hand:
    def __init__(self, addon, studio):
        self.addon, self.studio = addon, studio
        self.area = next(area for area in bpy.data.screens["Layout"].areas if area.type == "VIEW_3D")
        self.easel = addon("authoring.easel.state").Easel(self.area.as_pointer())
        cut_outs = self.easel.cut_outs
        while not cut_outs.refresh(studio.desk):
            cut_outs._request.result()

    @property
    def arrangement(self):
        return self.easel.arrangement(self.area, self.studio.desk)

    def spot(self, point):
        return self.easel.placing(self.arrangement, self.studio.desk).to_screen(point)

    def send(self, kind, spot, value="PRESS", ctrl=False, shift=False):
        region = self.addon("authoring.easel.arrangement").main_region(self.area)
        x, y = np.round(spot) + np.array([region.x, region.y])
        keys = {"ctrl": ctrl, "oskey": False, "shift": shift, "is_repeat": False}
        event = SimpleNamespace(
            type=kind, value=value, mouse_x=x, mouse_y=y, mouse_prev_x=x, mouse_prev_y=y, **keys
        )
        return self.addon("authoring.easel.events").handle(self.easel, self.studio.desk, self.area, event)

    def drag(self, start, end):
        self.send("LEFTMOUSE", self.spot(start))
        self.send("MOUSEMOVE", self.spot(end), "NOTHING")
        self.send("LEFTMOUSE", self.spot(end), "RELEASE")

    def click(self, point):
        self.drag(point, point)


@pytest.fixture
def hand(addon, unlabelled):
    bpy.ops.charactergan.use_template(template="biped_side")
    return Hand(addon, unlabelled)


def near(point):
    return pytest.approx(point, abs=0.3)


def test_a_click_on_a_keypoint_places_the_next_and_a_drag_moves_it(hand, studio):
    hand.click((40, 20))
    hand.click((40.5, 20))
    assert (studio.point("Head"), studio.point("Neck")) == (near((40, 20)), near((40.5, 20)))
    hand.drag((39.5, 20), (59.5, 30))
    assert (studio.point("Head"), studio.point("Neck")) == (near((60, 30)), near((40.5, 20)))
    assert studio.desk.skeleton.keypoints[studio.desk.keypoint] == "Torso"


def test_a_click_lands_on_the_same_pixel_however_the_view_is_zoomed(hand, studio):
    before = hand.spot([(30, 60), (35, 62)])
    for _ in range(4):
        hand.send("WHEELUPMOUSE", before[0])
    after = hand.spot([(30, 60), (35, 62)])
    assert after[0] == pytest.approx(before[0], abs=1)
    assert after[1, 0] - after[0, 0] > 2 * (before[1, 0] - before[0, 0])
    hand.click((35, 62))
    assert studio.point("Head") == near((35, 62))


def test_escape_lets_go_without_moving_and_ctrl_z_takes_a_click_back(hand, studio):
    hand.click((40, 20))
    for kind, point in (("LEFTMOUSE", (40, 20)), ("MOUSEMOVE", (70, 70)), ("ESC", (70, 70))):
        hand.send(kind, hand.spot(point))
    hand.send("LEFTMOUSE", hand.spot((70, 70)), "RELEASE")
    assert studio.point("Head") == near((40, 20))
    hand.send("Z", hand.spot((70, 70)), ctrl=True)
    assert not studio.saved.labelled


def test_a_thumbnail_shows_its_drawing(hand, studio):
    name, box = list(hand.arrangement.thumbnails.items())[2]
    hand.send("LEFTMOUSE", box.middle)
    assert studio.desk.drawing == name


def test_keys_cannot_edit_the_scene_behind_but_the_sidebar_and_saving_still_work(hand):
    middle, beside = hand.arrangement.stage.middle, (hand.arrangement.whole.right + 5, 100)
    assert hand.send("DEL", middle)
    assert not hand.send("S", middle, ctrl=True)
    assert not hand.send("LEFTMOUSE", beside)


@pytest.fixture
def brush(addon, labelled):
    hand = Hand(addon, labelled)
    hand.easel.parts = addon("authoring.easel.parts_view").PartsView()
    return hand


def part_at(hand, point):
    """Once the cut has followed the last change."""
    view = hand.easel.parts
    view.refresh(hand.studio.desk)
    if view.waiting:
        view._asked[0].result()
        view.refresh(hand.studio.desk)
    assert not view.problem
    return view.shown.cut.names[view.shown.cut.owners[int(point[1]), int(point[0])]]


def test_a_stroke_moves_the_cut_and_can_be_erased_and_undone(brush, labelled):
    file, (x, y) = labelled.desk.folder / "parts.csv", labelled.point("Head")
    assert part_at(brush, (x, y - 6)) == "Head"
    brush.easel.parts.label = "Hat"
    for down in (4, 6, 8):
        brush.drag((x - 6, y - down), (x + 6, y - down))
    assert part_at(brush, (x, y - 6)) == "Hat"
    rows = file.read_text().splitlines()
    assert {(row.split(",")[0], row.split(",")[3]) for row in rows} == {("Hat", labelled.desk.drawing)}
    for value in ("PRESS", "RELEASE"):
        brush.send("LEFTMOUSE", brush.spot((x, y - 6)), value, ctrl=True)
    assert 0 < len(file.read_text().splitlines()) < len(rows)
    for _ in range(4):
        brush.send("Z", brush.spot((x, y)), ctrl=True)
    assert not file.read_text() and part_at(brush, (x, y - 6)) == "Head"


def test_spots_follow_a_keypoint_that_is_renamed_or_removed(brush, labelled):
    file, hand = labelled.desk.folder / "parts.csv", labelled.point("Right-Hand")
    assert part_at(brush, hand) == "Right-Arm"
    brush.send("LEFTMOUSE", brush.spot(hand), shift=True)
    brush.click(hand)
    assert file.read_text().startswith("Right-Elbow,")
    edits, desk = brush.addon("authoring.labelling.skeleton_edits"), labelled.desk
    labelled.select("Right-Elbow")
    desk.change(edits.with_name(desk.labels, desk.keypoint, "Near-Elbow"))
    assert file.read_text().startswith("Near-Elbow,")
    bpy.ops.charactergan.remove_keypoint()
    assert file.read_text().startswith("Right-Hand,")
    bpy.ops.charactergan.undo_labels()
    assert file.read_text().startswith("Near-Elbow,")


def test_the_brush_does_not_replace_a_parts_csv_that_it_cannot_read(brush, labelled):
    part_at(brush, head := labelled.point("Head"))
    (file := labelled.desk.folder / "parts.csv").write_text(text := "Hat,1,1,a.png\nHat,x,2,a.png\n")
    with pytest.raises(Exception, match=r"parts\.csv"):
        brush.click(head)
    assert file.read_text() == text


def test_a_dragged_row_changes_the_order_and_a_removable_part_can_be_keyed(addon, brush, labelled):
    view, desk = brush.easel.parts, labelled.desk
    for name in list(desk.labels.poses)[1:]:
        (desk.folder / name).unlink()
    bpy.ops.charactergan.forget_orphans()
    part_at(brush, head := labelled.point("Head"))
    rows = view.rows(desk, brush.arrangement)
    brush.send("LEFTMOUSE", rows["Head"].middle)
    brush.send("LEFTMOUSE", [*rows.values()][-1].middle, "RELEASE")
    view.toggle("removable", desk)
    part_at(brush, head)
    assert [*view.parts(desk)][-1] == "Head" != [*rows][-1]
    bpy.ops.charactergan.train()
    character = addon("scene.characters").active_character(bpy.context)
    switch = character.settings.switches["Head"]
    switch.keyframe_insert("state", frame=1)
    switch.state = "invisible"
    switch.keyframe_insert("state", frame=2)
    states = []
    for frame in (1, 2):
        bpy.context.scene.frame_set(frame)
        pose = addon("rig.reading").read_pose(character, bpy.context.evaluated_depsgraph_get())
        states.append(pose.state_of("Head"))
    assert states == ["", "invisible"]


@pytest.mark.parametrize(
    ("name", "start", "way", "holder"),
    [("Cape", "Neck", (-20, 5), "Neck"), ("Hair", "Head", (-18, -8), "Head")],
)
def test_a_new_part_gets_a_chain_by_one_drag_and_stays_a_part_of_its_own(
    brush, labelled, name, start, way, holder
):
    bpy.ops.charactergan.remove_keypoint(keypoint="Scarf")  # its loose end is the cape here
    view, root = brush.easel.parts, np.add(labelled.point(start), (-3, 0))
    part_at(brush, face := np.add(labelled.point("Head"), (6, 3)))
    view.label, view.chaining = name, True
    with pytest.raises(Exception, match="Drag along"):
        brush.click(root)
    brush.drag(root, root + way)
    chain = (holder, f"{name}-Base", name, f"{name}-Tip")
    assert {frozenset(bone) for bone in pairwise(chain)} <= labelled.bones()
    assert labelled.point(f"{name}-Tip") == pytest.approx(root + way, abs=2.5)
    assert not (labelled.desk.folder / "parts.csv").exists()
    brush.click(middle := labelled.point(name))
    assert (part_at(brush, middle), part_at(brush, face)) == (name, "Head")
    assert not view.can_chain(labelled.desk)
    for _ in range(2):
        brush.send("Z", brush.spot(root), ctrl=True)
    assert name not in labelled.saved.skeleton.keypoints


def test_a_part_at_the_back_stays_behind_the_far_limbs_when_it_gets_a_chain(brush, labelled):
    bpy.ops.charactergan.remove_keypoint(keypoint="Scarf")
    view, desk, root = brush.easel.parts, labelled.desk, np.add(labelled.point("Neck"), (-3, 0))
    part_at(brush, middle := np.add(root, (-13, 4)))
    view.label = "Cape"
    brush.click(middle)
    part_at(brush, middle)
    if (last := [*view.parts(desk)][-1]) != "Cape":
        view.move_past(last, desk)
    part_at(brush, middle)
    view.chaining = True
    brush.drag(root, np.add(root, (-20, 5)))
    layers = dict(zip(desk.skeleton.keypoints, desk.skeleton.layers, strict=True))
    assert layers["Cape"] == layers["Left-Knee"] < layers["Neck"]
