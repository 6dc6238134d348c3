"""The whole job on the sample: `python -m samples.demo [FOLDER]` in a Python that has bpy.

It installs the add-on's zip in a scratch Blender profile, keyframes Pip's empties, bakes, and exports.
Then it shows Pip made from one drawing beside Pip made from all.
The worker runs in CHARACTERGAN_PYTHON, or else in this Python.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from build_addon import build

SAMPLES = Path(__file__).resolve().parent
PACKAGE = "bl_ext.user_default.charactergan"


@contextmanager
def blender_with_addon() -> Iterator[Any]:
    """Yields bpy. The user's own Blender profile is left alone."""
    with tempfile.TemporaryDirectory() as profile:
        os.environ["BLENDER_USER_RESOURCES"] = profile
        os.environ.setdefault("CHARACTERGAN_PYTHON", sys.executable)
        import bpy  # only now: it reads the profile's place as it loads

        bpy.ops.extensions.package_install_files(
            filepath=str(build(Path(profile))), repo="user_default", enable_on_install=True
        )
        try:
            bpy.ops.wm.read_homefile(use_empty=True)
            yield bpy
        finally:
            bpy.ops.preferences.addon_disable(module=PACKAGE)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with blender_with_addon() as bpy:
        operators, scene = bpy.ops.charactergan, bpy.context.scene
        bpy.context.preferences.filepaths.save_version = 0
        operators.add_character(filepath=str(SAMPLES / "pip.safetensors"))
        pip = bpy.context.object.charactergan

        # Each pose of a file becomes a keyframe on every empty, and each file a clip.
        scene.frame_end = 1
        for name, loop in (("walk", True), ("jump", False), ("wave", True)):
            operators.import_poses(filepath=str(SAMPLES / "clips" / f"{name}.csv"), loop=loop)
            scene.frame_set(scene.frame_end + 1)
        scene.frame_set(1)

        bpy.ops.wm.save_as_mainfile(filepath=str(folder / "pip.blend"))  # so that the frames are this file's
        operators.bake(directory=str(folder / "frames"))
        pip.sheet.format = "gif"
        operators.export_sheet(filepath=str(folder / "pip.gif"))
        pip.sheet.format, pip.sheet.trim, pip.sheet.preview = "aseprite", True, True
        operators.export_sheet(filepath=str(folder / "pip.png"))
        bpy.ops.wm.save_mainfile()
    beside = [
        os.environ["CHARACTERGAN_PYTHON"],
        "-m",
        "samples.one_drawing",
        str(folder / "one-beside-all.webp"),
    ]
    subprocess.run(beside, cwd=SAMPLES.parent, check=True)
    print(f"\nIn {folder}:", *sorted(path.name for path in folder.iterdir()), sep="\n  ")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else SAMPLES.parent / "out" / "demo")
