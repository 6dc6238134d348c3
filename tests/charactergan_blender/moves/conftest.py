import bpy
import numpy as np
import pytest


class Clips:
    """What the sample's clips play, as they would be exported."""

    def __init__(self, pip):
        self.pip = pip

    def sampled(self):
        clips = self.pip.addon("rig.clips").sample_clips(self.pip.character, bpy.context.scene)
        return {clip.name: clip for clip in clips}

    def points(self, name):
        return np.array([pose.points for pose in self.sampled()[name].poses])

    def events(self, name):
        return [(event.frame, event.name) for event in self.sampled()[name].events]

    def keyed(self):
        return self.pip.addon("rig.timeline").keyed_frames(self.pip.character)

    def preset(self, name, **style):
        from charactergan.motion.presets.catalogue import move_called
        from charactergan.motion.presets.performing import Style, perform

        figure = self.pip.addon("moves.library").figure_for(self.pip.character)
        return perform(move_called(name, figure.kind), figure, 24, Style(**style))

    def off_by(self, clip, name=None, **style):
        wanted = np.array([pose.points for pose in self.preset(name or clip, **style).poses])
        return np.abs(self.points(clip) - wanted).max()

    def key(self, poses):
        for frame, pose in poses.items():
            self.pip.addon("rig.posing").apply_pose(self.pip.character, pose, key_at=frame)


@pytest.fixture(params=["empties", "bones"])
def clips(request, pip):
    if request.param == "bones":
        bpy.ops.charactergan.add_armature()
    return Clips(pip)
