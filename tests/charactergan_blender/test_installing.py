import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest


def test_the_zip_passes_blenders_validator(addon_zip):
    scripts = Path(bpy.utils.system_resource("SCRIPTS"))
    validator = scripts / "addons_core/bl_pkg/cli/blender_ext.py"
    subprocess.run([sys.executable, validator, "validate", addon_zip], check=True)


def test_the_add_on_runs_without_the_engines_libraries(pip):
    assert pip.preview()[..., 3].max() == 255
    assert not {"torch", "cv2", "PIL"} & set(sys.modules)
    assert Path(sys.modules["charactergan"].__file__).is_relative_to(os.environ["BLENDER_USER_RESOURCES"])


def test_disabling_leaves_nothing_behind_and_enabling_brings_the_character_back(addon, pip):
    def our_handlers():
        lists = (found for found in bpy.app.handlers if isinstance(found, list))
        return [h for handlers in lists for h in handlers if h.__module__.startswith(package)]

    pip.start_worker()
    package, before, pid = addon.engine.__package__, pip.preview(), addon.engine.worker().pid
    assert our_handlers()
    bpy.ops.preferences.addon_disable(module=package)
    try:
        assert our_handlers() == []
        assert not hasattr(bpy.types.Object, "charactergan")
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
    finally:
        bpy.ops.preferences.addon_enable(module=package)
    assert np.array_equal(pip.preview(), before)


SCRIPT = """
import sys, bpy
archive, model, folder = sys.argv[1:]
bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
bpy.context.scene.frame_end = 2
bpy.ops.charactergan.add_character(filepath=model)
bpy.ops.charactergan.add_armature()
bpy.ops.charactergan.bake(directory=folder + "/frames")
bpy.ops.charactergan.export_sheet(filepath=folder + "/sheet.png")
"""


def test_a_plain_script_does_the_whole_job_and_exits_without_tidying_up(addon_zip, model, tmp_path):
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path)}
    command = [sys.executable, "-c", SCRIPT, addon_zip, model, "out"]
    script = subprocess.run(command, env=environment, cwd=tmp_path, timeout=120)
    # The 4.2 module crashes on exit once any add-on has registered a property with an update callback.
    assert script.returncode == 0 or bpy.app.version < (4, 3)
    assert {"frames", "sheet.png", "sheet.json"} <= {path.name for path in (tmp_path / "out").iterdir()}


UPGRADE = """
import sys, bpy
archive = sys.argv[1]
for _ in range(2):
    bpy.ops.extensions.package_install_files(filepath=archive, repo="user_default", enable_on_install=True)
    del sys.modules["charactergan.core.limits"].MAX_TURN  # as if the release so far had lacked it
print("upgraded", flush=True)
"""


def test_an_upgrade_needs_no_restart(addon_zip, tmp_path):
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path)}
    command = [sys.executable, "-c", UPGRADE, addon_zip]
    assert (
        b"upgraded" in subprocess.run(command, env=environment, cwd=tmp_path, stdout=subprocess.PIPE).stdout
    )
