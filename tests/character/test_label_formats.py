import json
from contextlib import suppress
from xml.sax.saxutils import escape

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from charactergan.character.folder import read_character
from charactergan.character.importing import import_drawings
from charactergan.character.labels import read_labels
from charactergan.errors import CharacterGANError


def points_of(labels, name):
    return zip(labels.skeleton.keypoints, labels.poses[name].points.tolist(), strict=True)


def makesense(labels):
    blocks = [
        "".join(f"{k},{x},{y},{name},128,128\n" for k, (x, y) in points_of(labels, name))
        for name in labels.poses
    ]
    return {"labels_my-project-name_2024-01-01.csv": "\n".join(blocks)}


def coco(labels):
    bones = [[a + 1, b + 1] for a, b in labels.skeleton.bones]
    document = {
        "images": [
            {"id": i, "file_name": name, "width": 128, "height": 128} for i, name in enumerate(labels.poses)
        ],
        "categories": [{"id": 7, "keypoints": labels.skeleton.keypoints, "skeleton": bones}],
        "annotations": [
            {
                "image_id": i,
                "category_id": 7,
                "keypoints": [v for _, p in points_of(labels, name) for v in (*p, 1)],
            }
            for i, name in enumerate(labels.poses)
        ],
    }
    return {"annotations/person_keypoints.json": json.dumps(document)}


def labelme(labels):
    files = {}
    for name in labels.poses:
        shapes = [
            {"label": k, "points": [point], "shape_type": "point"} for k, point in points_of(labels, name)
        ]
        shapes.append({"label": "box", "points": [[0, 0], [9, 9]], "shape_type": "rectangle"})
        files[f"{name[:-4]}.json"] = json.dumps({"shapes": shapes, "imagePath": f"..\\art\\{name.upper()}"})
    return files


def cvat(labels):
    svg = "".join(f'<line data-node-from="{a}" data-node-to="{b}"></line>' for a, b in labels.skeleton.bones)
    svg += "".join(
        f'<circle data-node-id="{i}" data-label-name="{k}"/>' for i, k in enumerate(labels.skeleton.keypoints)
    )
    text = f"<annotations><meta><label><name>pip</name><svg>{escape(svg)}</svg></label></meta>"
    for name in labels.poses:
        points = [
            f'<points label="{k}" outside="0" occluded="1" points="{x},{y}"/>'
            for k, (x, y) in points_of(labels, name)
        ]
        text += f'<image name="{name}" width="128" height="128">'
        text += f'<skeleton label="pip">{"".join(points)}</skeleton></image>'
    return {"annotations.xml": text + "</annotations>"}


def export(folder, writer, change=("", "")):
    """Put another tool's files in the place of keypoints.csv, and return the labels as they were."""
    labels = read_labels(folder)
    (folder / "keypoints.csv").unlink()
    for name, text in writer(labels).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text.replace(*change, 1), "utf-8-sig")
    return labels


def named_bones(skeleton):
    return {frozenset(skeleton.keypoints[k] for k in bone) for bone in skeleton.bones}


@pytest.mark.parametrize("writer", [makesense, coco, labelme, cvat])
def test_another_tools_labels_are_found_and_read(pip, writer):
    (pip / "sheet.json").write_text('{"frames": []}')
    (pip / "walk.csv").write_text("Head,1,2,frame 1\n")
    expected = export(pip, writer)
    drawings = read_character(pip).drawings
    assert [drawing.name for drawing in drawings] == list(expected.poses)
    for drawing in drawings:
        np.testing.assert_array_equal(drawing.pose.points, expected.poses[drawing.name].points)


@pytest.mark.parametrize("writer", [coco, cvat])
def test_an_export_with_an_images_folder_and_its_own_bones_opens_as_it_is(pip, writer):
    expected = export(pip, writer)
    (pip / "images").mkdir()
    for picture in pip.glob("*.png"):
        picture.rename(pip / "images" / picture.name)
    for file in pip.glob("keypoints_*.csv"):
        file.unlink()
    assert named_bones(read_character(pip).skeleton) == named_bones(expected.skeleton)


@pytest.mark.parametrize("inner", ["default", "Validation", "default/pip"])
def test_cvats_subset_folder_is_found(pip, inner):
    expected = export(pip, cvat)
    (pip / "images" / inner).mkdir(parents=True)
    for picture in pip.glob("*.png"):
        picture.rename(pip / "images" / inner / picture.name)
    assert [drawing.name for drawing in read_character(pip).drawings] == list(expected.poses)


def test_each_of_several_subsets_has_its_own_labels(pip):
    names = list(export(pip, cvat).poses)
    text = (pip / "annotations.xml").read_text()
    for subset, own in (("walk", names[:2]), ("run", names[2:])):
        (pip / "images" / subset).mkdir(parents=True)
        for number, name in enumerate(own):
            (pip / name).rename(pip / "images" / subset / f"{number}.png")
            text = text.replace(f'name="{name}"', f'name="{number}.png" subset="{subset}"')
    (pip / "annotations.xml").write_text(text)
    with pytest.raises(CharacterGANError, match=r"several folders.*run.*walk"):
        read_labels(pip)
    assert list(read_labels(pip / "images" / "walk").labelled) == ["0.png", "1.png"]
    assert len(import_drawings(list((pip / "images").iterdir()), pip / "all")) == len(names)
    assert len(read_labels(pip / "all").labelled) == len(names)


@pytest.mark.parametrize(
    ("writer", "change", "unplaced"),
    [(coco, (", 1, ", ", 0, "), {0}), (cvat, ('outside="0"', 'outside="1"'), set())],
)
def test_a_point_that_the_tool_left_out_is_hidden(pip, writer, change, unplaced):
    first = next(iter(export(pip, writer, change).poses))
    labels = read_labels(pip)
    assert np.flatnonzero(labels.poses[first].hidden).tolist() == [0]
    assert labels.unplaced[first] == unplaced


@pytest.mark.parametrize(
    ("writer", "change", "message"),
    [
        (makesense, ("128,128", "256,256"), r"\.csv, line 1: .* was 256 x 256 when it was labelled"),
        (coco, ("}]}", ""), r"\.json, line 1: broken JSON"),
        (coco, (", 1, ", ", "), "annotation 1: 59 numbers"),
        (labelme, ('"label"', '"name"'), "shape 1: 'label' is missing"),
        (cvat, ("</annotations>", ""), r"broken XML .*line 1"),
        (cvat, ("<image", "<track/><image"), "CVAT for images"),
    ],
)
def test_a_faulty_export_is_told_with_its_place(pip, writer, change, message):
    export(pip, writer, change)
    with pytest.raises(CharacterGANError, match=message):
        read_character(pip)


KEYS = (
    "images annotations categories id image_id category_id keypoints skeleton shapes points label imagePath"
)
VALUES = st.recursive(
    st.none() | st.integers(0, 2) | st.floats() | st.sampled_from(["", "a.png", "Head"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.sampled_from([coco, labelme]), st.lists(st.integers(0, 9), min_size=1, max_size=5), VALUES)
def test_any_damage_to_json_gives_labels_or_a_message(small_pip, tmp_path_factory, writer, route, value):
    document = node = json.loads(next(iter(writer(read_labels(small_pip)).values())))
    for step in route:
        if node and isinstance(node, list | dict):
            keys = list(node) if isinstance(node, dict) else range(len(node))
            parent, key = node, keys[step % len(keys)]
            node = parent[key]
    parent[key] = value
    folder = tmp_path_factory.mktemp("damaged")
    (folder / "labels.json").write_text(json.dumps(document))
    with suppress(CharacterGANError):
        assert not any(np.isinf(pose.points).any() for pose in read_labels(folder).orphans.values())


def test_attachments_on_numbered_drawings_are_not_taken_for_a_tools_labels(pip):
    labels = read_labels(pip)
    (pip / "keypoints.csv").unlink()
    for name, text in makesense(labels).items():
        (pip / name).write_text(text)
    (pip / "Attachments.csv").write_text("patch,Mouth:A,attachments/A.png,01.png\n")
    assert read_labels(pip).labelled.keys() == labels.labelled.keys()
