"""Pip swings a sword: `python -m samples.attack [FOLDER]` in a Python that has bpy.

It adds the sword and the smear to a copy of the sample, as an animator would, and writes the result's poses
as `attack.csv`, which is where `clips/attack.csv` comes from.
"""

import math
import shutil
import sys
from pathlib import Path

from samples.demo import SAMPLES, blender_with_addon

BONES = ("Torso", "Neck", "Right-Shoulder", "Right-Elbow", "Left-Shoulder")
# Frame: the drawing to start from, degrees added to those bones, the sword's layer and turn, and the mouth.
ACTING = {
    1: ("01.png", (0, 0, 10, 25, 0), "(default)", -75, "(default)"),
    3: ("01.png", (2, 1, -12, 18, 5), "(default)", -62, "A"),
    4: ("01.png", (4, 3, -50, -8, 12), "(default)", 0, "A"),
    5: ("01.png", (7, 3, -70, -24, 20), "1", 14, "A"),
    7: ("01.png", (10, 4, -86, -42, 30), "1", 60, "B"),
    10: ("01.png", (12, 5, -92, -44, 36), "1", 72, "B"),
    11: ("12.png", (4, 0, 16, 6, -50), "(default)", -15, "D"),
    12: ("12.png", (0, -2, -8, 0, -56), "(default)", -5, "D"),
    14: ("12.png", (-2, -3, -20, 0, -60), "(default)", -8, "C"),
    17: ("12.png", (0, 0, -24, 6, -58), "(default)", -20, "X"),
    24: ("01.png", (0, 0, 10, 25, 0), "(default)", -75, "(default)"),
}
SMEAR_FRAME = 11


def main(folder: Path) -> None:
    pictures = SAMPLES / "pip" / "attachments"
    with blender_with_addon() as bpy:
        operators, scene = bpy.ops.charactergan, bpy.context.scene
        operators.open_folder(
            directory=str(shutil.copytree(SAMPLES / "pip", folder / "Pip", dirs_exist_ok=True))
        )
        operators.add_character(filepath=str(shutil.copy(SAMPLES / "pip.safetensors", folder / "Pip")))
        pip, scene.frame_end = bpy.context.object.charactergan, max(ACTING)
        grip = {"keypoint": "Right-Hand", "grip_x": 32, "grip_y": 160}
        operators.add_prop(filepath=str(pictures / "Weapon" / "sword.png"), switch="Weapon", **grip)

        operators.add_armature(plant_feet=True)
        bones, switches = pip.armature.pose.bones, pip.armature.charactergan.switches
        switches["Right-Hand"].state = "fist"
        for frame, (drawing, turns, layer, turn, mouth) in ACTING.items():
            scene.frame_set(frame)
            for name in BONES:  # or the turns of one key would add to the next one's
                bones[name].rotation_euler.z = 0
            operators.use_drawing(drawing=drawing)
            for name, degrees in zip(BONES, turns, strict=True):
                bones[name].rotation_euler.z += math.radians(degrees)
            switches["Weapon"].layer, switches["Weapon"].turn = layer, math.radians(turn)
            switches["Mouth"].state = mouth
            operators.key_pose()
        for keypoint in ("Tail", "Tail-Tip", "Scarf"):
            operators.add_spring(keypoint=keypoint)
        operators.bake_follow_through()
        scene.frame_set(SMEAR_FRAME)
        operators.add_drawn_frame(filepath=str(pictures / "Frame" / "smear.png"))

        operators.add_clip(name="attack")
        operators.bake(directory=str(folder / "frames"))
        operators.export_sheet(filepath=str(folder / "attack.png"))
        operators.export_poses(filepath=str(folder / "attack.csv"))
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "attack.blend"))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else SAMPLES.parent / "out" / "attack")
