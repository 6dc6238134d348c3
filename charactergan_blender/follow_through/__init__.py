"""Keypoints on springs, keyframed on channels of their own, so that the animator's keys are never touched."""
