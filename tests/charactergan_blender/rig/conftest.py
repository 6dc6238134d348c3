from pathlib import Path

import bpy
import numpy as np
import pytest


class Rig:
    """What the rig's tests do with the sample."""

    def __init__(self, pip):
        self.pip, self.addon = pip, pip.addon

    @property
    def bones(self):
        return self.pip.settings.armature.pose.bones

    @property
    def root(self):
        return self.addon("rig.controls").root_of(self.pip.character)

    def control(self, label):
        return self.addon("rig.controls").control_of(self.pip.settings.keypoints[label])

    def index(self, label):
        return self.pip.character.info.skeleton.keypoints.index(label)

    def point(self, label):
        return self.pip.pose().points[self.index(label)]

    def played(self, frames):
        return self.addon("rig.sampling").sample_poses(self.pip.character, bpy.context.scene, frames)

    def points(self, frames):
        return np.array([pose.points for pose in self.played(frames)])

    def clip(self, name):
        from charactergan.character.poses_file import read_poses

        return list(read_poses(self.clip_file(name), self.pip.character.info.skeleton).values())

    def clip_file(self, name):
        return self.addon.locations.SAMPLE / "clips" / f"{name}.csv"

    def key(self, poses, frames, **options):
        self.addon("rig.keying").key_poses(self.pip.character, bpy.context.scene, poses, frames, **options)

    def curves(self, animated):
        return self.addon("rig.keyframes").curves_on(animated)

    def moved(self, before):
        distances = np.linalg.norm(self.pip.pose().points - before, axis=1)
        labels = self.pip.character.info.skeleton.keypoints
        return {label for label, distance in zip(labels, distances, strict=True) if distance > 0.1}

    def push_down(self, animated):
        animation = animated.animation_data
        animation.nla_tracks.new().strips.new("mine", int(animation.action.frame_range[0]), animation.action)
        animation.action = None

    def make(self, kind):
        """The older kinds come from a file that release 0.2.0 saved, with one character of each."""
        if kind.startswith("older"):
            model = self.pip.character.model
            bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).with_name("rigs_0_2.blend")))
            for name in ("older empties", "older bones"):
                bpy.data.objects[name].charactergan.model = str(model)
            bpy.ops.charactergan.select(character=kind)
            bpy.ops.charactergan.update_preview()
        elif kind != "empties":
            bpy.ops.charactergan.add_armature()
            bpy.ops.charactergan.switch_ik(use_ik=kind == "IK")
        return self


@pytest.fixture
def rig(pip):
    return Rig(pip)
