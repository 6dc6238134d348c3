"""Other processes: killed ones, and a second Blender on the same project."""

import subprocess
import sys
from pathlib import Path

import bpy

SECOND_BLENDER = """
import os, sys, bpy
bpy.ops.preferences.addon_enable(module="bl_ext.user_default.charactergan")
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
bpy.data.objects["Head"].location.x += 0.05
bpy.ops.charactergan.bake()
os._exit(0)
"""


def test_killed_training_baking_and_exporting_leave_whole_files():
    command = [sys.executable, "-m", "benchmarks.kills", "--kills", "3"]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)


def test_a_second_blender_baking_into_the_same_folder_spoils_no_export_and_is_noticed(addon, pip):
    pip.wave()
    frame = pip.bake()[1]
    pip.save("shot.blend")
    ours, sheets = frame.read_bytes(), [pip.folder / name / "pip.png" for name in ("alone", "disturbed")]
    bpy.ops.charactergan.export_sheet(filepath=str(sheets[0]))

    addon.engine.stop()  # so that the export is still waiting for its worker when it first yields
    export = addon("baking.export").export_clips(pip.character, bpy.context.scene, sheets[1])
    next(export)
    subprocess.run([sys.executable, "-c", SECOND_BLENDER, bpy.data.filepath], cwd=pip.folder, check=True)
    assert frame.read_bytes() != ours
    for progress in export:
        progress.pause(1)
    assert sheets[1].read_bytes() == sheets[0].read_bytes()
    assert pip.stale_frame() == 1
    assert pip.bake()[1].read_bytes() == ours
