from dataclasses import replace

import numpy as np
import pytest

from charactergan.character.folder import inspect_character, read_character
from charactergan.character.labels import Labels, read_labels, save_labels
from charactergan.character.pictures import read_picture, write_png
from charactergan.character.problems import Problems
from samples.layered import draw_layers, psd_of
from samples.rig import SKELETON

NAMES = ["stand.png", "stride.png", "wave.png"]


@pytest.fixture(autouse=True)
def labelled(take, psd, poses):
    take(psd)
    named = dict(zip(NAMES, poses.values(), strict=True))
    save_labels(take.folder, Labels(SKELETON, named, dict.fromkeys(NAMES, frozenset())))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def recoloured(layers):
    return [
        replace(each, pixels=each.pixels[..., [2, 1, 0, 3]]) if each.name == "body" else each
        for each in layers
    ]


def test_the_same_file_changes_nothing(take, psd):
    before = contents(take.folder)
    assert take(psd) == NAMES
    assert contents(take.folder) == before


def test_a_repainted_pose_keeps_its_name_and_labels_and_its_earlier_self(take, layers):
    before = contents(take.folder)
    assert take(psd_of(layers | {"stand": recoloured(layers["stand"])}, 96)) == NAMES
    after = contents(take.folder)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {"stand.png", "layers/stand.ora", "imports/sources.json"}
    assert after["imports/stand.png"] == before["stand.png"]
    assert after["imports/stand.ora"] == before["layers/stand.ora"]
    assert all(drawing.art_layers for drawing in read_character(take.folder).drawings)


def test_the_spots_of_parts_csv_follow_their_drawing(take, layers):
    (take.folder / "parts.csv").write_text("Hat,40,10,stand\nTrunk,48,50,wave.png\n")
    take(psd_of(layers | {"wave": [each.moved(9, 3) for each in layers["wave"]]}, 96))
    assert (take.folder / "parts.csv").read_text() == "Hat,40,10,stand.png\nTrunk,57,53,wave.png\n"


def test_labels_follow_a_canvas_that_grew_and_art_that_was_resized(take, layers, poses):
    take(psd_of({name: [each.moved(70, 3) for each in layers[name]] for name in layers}, 200))
    moved = read_labels(take.folder).poses["wave.png"]
    np.testing.assert_allclose(moved.points, np.add(poses["wave"].points, (70, 3)))
    assert moved.states == poses["wave"].states
    take(
        psd_of(
            {name: draw_layers(pose.with_points(pose.points * 2), 192) for name, pose in poses.items()}, 192
        )
    )
    np.testing.assert_allclose(
        read_labels(take.folder).poses["wave.png"].points, poses["wave"].points * 2, atol=1
    )


def test_a_limb_that_moved_is_pointed_out(take, layers):
    take(psd_of(layers | {"stand": [layers["stand"][0].moved(0, 9), *layers["stand"][1:]]}, 96))
    assert take.notes[-1] == "The outline has changed, so check the keypoints of stand.png."


def test_keypoints_follow_a_limb_that_has_left_them(take, layers, poses):
    points, arm = (
        poses["stand"].points.copy(),
        [SKELETON.keypoints.index(f"Left-{k}") for k in ("Elbow", "Hand")],
    )
    shoulder = points[SKELETON.keypoints.index("Left-Shoulder")]
    points[arm] = shoulder + (points[arm] - shoulder) @ [[0.7, -0.7], [0.7, 0.7]]
    take(psd_of(layers | {"stand": draw_layers(poses["stand"].with_points(points), 96)}, 96))
    labelled = read_labels(take.folder).poses["stand.png"].points
    assert np.linalg.norm(poses["stand"].points[arm[1]] - points[arm[1]]) > 8
    assert np.linalg.norm(labelled[arm[1]] - points[arm[1]]) < 3
    np.testing.assert_allclose(np.delete(labelled, arm, 0), np.delete(points, arm, 0), atol=0.01)


def test_renamed_groups_stay_with_their_labels(take, layers):
    before = contents(take.folder)["stand.png"]
    swapped = {"stride": layers["stand"], "stand": layers["stride"], "hello": layers["wave"]}
    assert take(psd_of(swapped, 96)) == NAMES
    assert contents(take.folder)["stand.png"] == before


def test_a_drawing_changed_by_hand_is_never_overwritten(take, psd, layers, poses):
    touched = take.picture("stand.png")
    touched[40, 50] = 255, 0, 255, 255
    write_png(take.folder / "stand.png", touched)
    assert take(psd) == NAMES
    repainted = psd_of(layers | {"stand": recoloured(layers["stand"])}, 96)
    assert take(repainted)[0] == "stand (2).png"
    assert "changed by hand" in take.notes[-1]
    assert take(repainted)[0] == "stand (2).png"
    np.testing.assert_array_equal(take.picture("stand.png"), touched)
    np.testing.assert_allclose(read_labels(take.folder).poses["stand (2).png"].points, poses["stand"].points)


def test_another_file_with_the_same_poses_replaces_nothing_but_gets_the_labels(take, layers, flats):
    take.source = take.source.with_name("hero v2.psd")
    names = take(psd_of(layers | {"stand": recoloured(layers["stand"])}, 96))
    assert names == ["stand (2).png", *NAMES[1:]]
    assert take.difference("stand.png", flats["stand"]) <= 2
    assert "stand (2).png" in read_labels(take.folder).labelled


def test_a_repainted_flat_picture_keeps_its_name_too(take, flats, tmp_path):
    for channels in ([0, 1, 2, 3], [2, 1, 0, 3]):
        write_png(tmp_path / "flat.png", flats["wave"][..., channels].copy())
        assert take(tmp_path / "flat.png") == ["flat.png"]
    np.testing.assert_array_equal(take.picture("flat.png"), read_picture(tmp_path / "flat.png"))


def test_layers_that_no_longer_give_their_drawing_are_not_used(take):
    write_png(take.folder / "stand.png", take.picture("stand.png")[..., [2, 1, 0, 3]].copy())
    (take.folder / "layers" / "stride.ora").write_text("no zip")
    character = inspect_character(take.folder, problems := Problems())
    assert [len(drawing.art_layers) for drawing in character.drawings] == [0, 0, 8]
    assert not problems.errors
    assert sum("used without" in warning for warning in problems.warnings) == 2
