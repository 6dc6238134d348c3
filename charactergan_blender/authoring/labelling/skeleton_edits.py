"""Changes to the skeleton, each of which keeps the points that are placed."""

from dataclasses import replace
from itertools import count

from charactergan.character.labels import Labels
from charactergan.character.skeleton_files import check_keypoint_names
from charactergan.core.names import folded
from charactergan.core.skeleton import Skeleton
from charactergan.errors import CharacterGANError


def with_item(items: tuple, index: int, item: object) -> tuple:
    return (*items[:index], item, *items[index + 1 :])


def with_keypoint(labels: Labels, name: str, parent: int) -> Labels:
    """It comes after `parent` in the order of labelling, on its layer and joined to it."""
    old = labels.skeleton
    taken = set(map(folded, old.keypoints))
    name = name.strip() or next(f"Point-{n}" for n in count(1) if f"point-{n}" not in taken)
    check_keypoint_names("Skeleton", [*old.keypoints, name])
    if not old.keypoints:
        return labels.with_skeleton(Skeleton((name,), (), (0,), (("",),)))
    new = parent + 1
    bones = [(a + (a >= new), b + (b >= new)) for a, b in old.bones]
    return labels.with_skeleton(
        Skeleton(
            (*old.keypoints[:new], name, *old.keypoints[new:]),
            (*bones, (parent, new)),
            (*old.layers[:new], old.layers[parent], *old.layers[new:]),
            (*old.states[:new], ("",), *old.states[new:]),
        )
    )


def without_keypoint(labels: Labels, gone: int) -> Labels:
    """What hung from it hangs from its parent instead, so that the skeleton stays in one piece."""
    old = labels.skeleton
    parent, neighbours = old.parents()[gone], old.neighbours(gone)
    heir = next(iter(neighbours), gone) if parent is None else parent
    joined = ([heir if end == gone else end for end in bone] for bone in old.bones)
    bones = tuple((a - (a > gone), b - (b > gone)) for a, b in joined if a != b)
    keypoints, layers, states = (
        (*items[:gone], *items[gone + 1 :]) for items in (old.keypoints, old.layers, old.states)
    )
    return labels.with_skeleton(Skeleton(keypoints, bones, layers, states))


def with_name(labels: Labels, keypoint: int, name: str) -> Labels:
    old, names = labels.skeleton, with_item(labels.skeleton.keypoints, keypoint, name.strip())
    check_keypoint_names("Skeleton", names)
    return labels.with_skeleton(replace(old, keypoints=names), {old.keypoints[keypoint]: name.strip()})


def with_layer(labels: Labels, keypoint: int, layer: int) -> Labels:
    old = labels.skeleton
    return labels.with_skeleton(replace(old, layers=with_item(old.layers, keypoint, layer)))


def with_bone_toggled(labels: Labels, start: int, end: int) -> Labels:
    if start == end:
        raise CharacterGANError("A bone joins two different keypoints.")
    bones = set(labels.skeleton.bones) ^ {(min(start, end), max(start, end))}
    return labels.with_skeleton(replace(labels.skeleton, bones=tuple(sorted(bones))))


def with_state_renamed(labels: Labels, keypoint: int, old: str, new: str) -> Labels:
    state = checked_state(new)
    poses = {
        name: replace(pose, states=with_item(pose.states, keypoint, state))
        for name, pose in labels.poses.items()
        if pose.states[keypoint] == old
    }
    return replace(labels, poses=labels.poses | poses)


def checked_state(text: str) -> str:
    if "@" in text:
        raise CharacterGANError(f'A state cannot be called "{text}": its name may not hold an @.')
    return " ".join(text.split())
