"""Blender does not move a disabled object, unless something that is seen depends on it."""

from typing import Any

from bpy.types import Object

UNUSED_PROPERTY = "empty_display_size"  # a mesh has no use for it


def keep_evaluated(plane: Object) -> None:
    """Make the plane depend on every keypoint's object, so that hiding the rig cannot freeze the pose."""
    driver = plane.driver_add(UNUSED_PROPERTY).driver
    driver.type = "SUM"  # needs no Python, so it runs in files that are not trusted
    for variable in list(driver.variables):
        driver.variables.remove(variable)
    for keypoint in plane.charactergan.keypoints:
        if keypoint.target:
            variable = driver.variables.new()
            variable.type = "TRANSFORMS"
            variable.targets[0].id, variable.targets[0].bone_target = keypoint.target, keypoint.bone
    for armature in {k.target for k in plane.charactergan.keypoints if k.target and k.target.pose}:
        own = driver.variables.new().targets[0]  # or an action with states and no bones would not be played
        own.id, own.data_path = armature, UNUSED_PROPERTY
    plane.animation_data.drivers.find(UNUSED_PROPERTY).hide = True


def followed_bones(plane: Object) -> list[tuple[Any, str]]:
    """Each keypoint that follows a bone, with the driver's name for it, which Blender keeps up to date."""
    curve = plane.animation_data and plane.animation_data.drivers.find(UNUSED_PROPERTY)
    ends = [v.targets[0] for v in curve.driver.variables if v.type == "TRANSFORMS"] if curve else []
    keypoints, ends = [k for k in plane.charactergan.keypoints if k.target], [end for end in ends if end.id]
    if [keypoint.target for keypoint in keypoints] != [end.id for end in ends]:
        return []
    pairs = zip(keypoints, ends, strict=True)
    return [
        (k, end.bone_target)
        for k, end in pairs
        if k.bone and k.target.pose and end.bone_target in k.target.pose.bones
    ]
