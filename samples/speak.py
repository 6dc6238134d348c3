"""Pip speaks a line: `python -m samples.speak [FOLDER]` in a Python that has bpy.

The line is "Hello, I'm Pip! Follow me to the waterfall." Its cues are model-labelled, on the phoneme times
of `espeak-ng -v en-us -s 140`.
"""

import math
import sys
from pathlib import Path

from samples.demo import SAMPLES, blender_with_addon

BONES = ("Torso", "Neck", "Left-Shoulder", "Left-Elbow", "Right-Shoulder", "Right-Elbow")
# Frame: how far each of those bones is turned, in degrees.
ACTING = {
    1: (0, 0, 0, 0, 0, 0),
    4: (0, -3, 0, 0, 0, 0),
    10: (3, 7, 70, 45, -8, 0),
    15: (3, 8, 74, 10, -8, 0),
    20: (2, 6, 70, 45, -6, 0),
    30: (0, -5, 5, 10, 25, 70),
    42: (0, -2, 0, 5, 25, 75),
    49: (3, 4, -5, 10, 10, 30),
    55: (-5, -3, 62, -12, -15, 5),
    72: (-4, 2, 58, -8, -12, 5),
    80: (-3, -3, 62, -10, -12, 5),
    96: (0, 0, 0, 0, 0, 0),
}
START, BLINKS, END = 5, (2, 42, 93), 108


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with blender_with_addon() as bpy:
        operators, scene = bpy.ops.charactergan, bpy.context.scene
        operators.add_character(filepath=str(SAMPLES / "pip.safetensors"))
        pip, scene.frame_end = bpy.context.object, END

        operators.add_armature(plant_feet=True)
        bones = pip.charactergan.armature.pose.bones
        for frame, turns in ACTING.items():
            scene.frame_set(frame)
            for name, turn in zip(BONES, turns, strict=True):
                bones[name].rotation_euler.z = math.radians(turn)
            operators.key_pose()
        for keypoint in ("Tail", "Tail-Tip", "Scarf"):
            operators.add_spring(keypoint=keypoint)
        operators.bake_follow_through()

        pip.charactergan_speech.filepath = str(SAMPLES / "speech" / "hello.tsv")
        pip.charactergan_speech.start = START
        operators.key_lip_sync()
        for frame in BLINKS:
            scene.frame_set(frame)
            operators.key_blink()

        operators.bake(directory=str(folder / "frames"))
        operators.export_sheet(filepath=str(folder / "hello.webp"))
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "hello.blend"))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else SAMPLES.parent / "out" / "speech")
