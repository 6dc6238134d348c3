"""The Label step by mouse and keys. The source folder's labels say where a person would click."""

from pathlib import Path

import numpy as np

from charactergan.character.label_warnings import left_right_pairs
from charactergan.character.labels import read_labels
from charactergan.character.templates import TEMPLATES

GOOD_ENOUGH = 0.03  # of the keypoints' height: a proposal this near is left as it is


def saved(screen):
    return read_labels(Path(screen.facts["folder"]))


def select(screen, name):
    names = saved(screen).skeleton.keypoints
    if steps := names.index(name) - names.index(screen.facts["keypoint"]):
        screen.point_at("WINDOW")
        screen.key(*["Down" if steps > 0 else "Up"] * abs(steps))
    screen.wait(f"{name} to be selected", lambda facts: facts["keypoint"] == name)


def joined(skeleton, name):
    return {skeleton.keypoints[k] for k in skeleton.neighbours(skeleton.keypoints.index(name))}


def build_skeleton(screen, wanted):
    """From the nearest template, by removing and adding keypoints."""
    template = max(TEMPLATES.values(), key=lambda t: len({*t.skeleton.keypoints} & {*wanted.keypoints}))
    screen.wait("the first proposal", lambda facts: facts["proposal"])
    screen.point_at("WINDOW")
    screen.key("ctrl+z")
    screen.press(template.title)
    screen.press(f"Edit {len(template.skeleton.keypoints)} Keypoints")
    for name in template.skeleton.keypoints:
        if name not in wanted.keypoints:
            select(screen, name)
            screen.press("Remove")
    for keypoint, parent in wanted.parents().items():
        if (name := wanted.keypoints[keypoint]) not in saved(screen).skeleton.keypoints:
            select(screen, screen.facts["keypoint"] if parent is None else wanted.keypoints[parent])
            screen.press("New...")
            screen.enter(name)
            screen.key("Return")
            screen.wait(f"{name} to be added", lambda facts, name=name: facts["keypoint"] == name)
    for name, layer in zip(wanted.keypoints, wanted.layers, strict=True):
        built = saved(screen).skeleton
        if built.layers[built.keypoints.index(name)] != layer:
            select(screen, name)
            screen.press("Layer")
            screen.enter(str(layer))
        for other in joined(wanted, name) - joined(built, name):
            select(screen, name)
            screen.press("Add a Bone To")
            screen.press(other)
        for other in joined(built, name) - joined(wanted, name):
            select(screen, name)
            screen.press_at_end(f"Bone to {other}")
    built = saved(screen).skeleton
    assert [built.layers[built.keypoints.index(name)] for name in wanted.keypoints] == list(wanted.layers)
    assert all(joined(built, name) == joined(wanted, name) for name in wanted.keypoints)
    screen.shoot("skeleton")
    screen.press(f"Edit {len(wanted.keypoints)} Keypoints")


def spot_of(screen, point):
    easel = screen.wait("the drawing", lambda facts: "easel" in facts)["easel"]
    return np.add(easel["corner"], np.multiply(point, easel["scale"]))


def click_through(screen, points):
    """Answers each prompt, with one slip that is undone."""
    select(screen, saved(screen).skeleton.keypoints[0])
    screen.click(*spot_of(screen, np.nanmean([*points.values()], axis=0)))
    screen.wait("the slip", lambda facts: facts["unplaced"] == len(points) - 1)
    screen.key("ctrl+z")
    for left in range(len(points), 0, -1):
        name = screen.wait("the next prompt", lambda facts, left=left: facts["unplaced"] == left)["keypoint"]
        if left == len(points) // 2:
            screen.shoot("first-drawing")
        if np.isnan(points[name]).any():
            screen.key("h")
        else:
            screen.click(*spot_of(screen, points[name]))


def correct_proposal(screen, points):
    """Returns how many keypoints had to be moved."""
    reach = GOOD_ENOUGH * np.ptp([y for _, y in points.values() if not np.isnan(y)])
    proposed = screen.facts["points"]
    wrong = [name for name in points if not np.hypot(*(points[name] - proposed[name])) <= reach]
    for name in wrong:
        others = (
            np.subtract(at, proposed[name]) for other, at in screen.facts["points"].items() if other != name
        )
        if np.isnan(points[name]).any() or any(np.hypot(*away) < 1 for away in others):
            select(screen, name)  # of two that lie on one spot, the selected one is dragged
        if np.isnan(points[name]).any():
            screen.point_at("WINDOW")
            screen.key("h")
        else:
            screen.drag(spot_of(screen, proposed[name]), spot_of(screen, points[name]))
    placed = screen.facts["points"]
    assert all(np.allclose(placed[name], points[name], atol=reach, equal_nan=True) for name in points)
    return len(wrong)


def label(screen, labels):
    moved = proposed = 0
    for number, pose in enumerate(labels.poses.values()):
        points = dict(zip(labels.skeleton.keypoints, pose.points, strict=True))
        if number == 0:
            click_through(screen, points)
        else:
            screen.wait("a proposal", lambda facts: facts["proposal"])
            if number == 2:
                screen.shoot("proposal")
            moved, proposed = moved + correct_proposal(screen, points), proposed + len(points)
        for name, state in zip(labels.skeleton.keypoints, pose.states, strict=True):
            if state:
                select(screen, name)
                screen.press_at_end("State")
                screen.enter(state)
        if pose.mirrored:
            screen.press("Faces the Other Way")
        if number == len(labels.poses) - 1:
            swap_there_and_back(screen, labels.skeleton)
        screen.point_at("WINDOW")
        screen.key("Return")
    screen.wait("the easel to close", lambda facts: "easel" not in facts)
    result = saved(screen).with_skeleton(labels.skeleton).labelled
    assert [pose.states for pose in result.values()] == [pose.states for pose in labels.poses.values()]
    print(f"{moved} of {proposed} proposed keypoints were corrected")


def swap_there_and_back(screen, skeleton):
    lefts = [left for left, _ in left_right_pairs(skeleton)]
    for left in [keypoint for keypoint in skeleton.parents() if keypoint in lefts][:1]:
        before = screen.facts["points"]
        select(screen, skeleton.keypoints[left])
        screen.press("Swap Left and Right")
        assert screen.facts["points"] != before
        screen.shoot("warning")
        screen.point_at("WINDOW")
        screen.key("x")
        np.testing.assert_equal(screen.facts["points"], before)
