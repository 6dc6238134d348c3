import subprocess
import sys
from pathlib import Path

import bpy


def test_the_zip_passes_blenders_validator(addon_zip):
    scripts = Path(bpy.utils.system_resource("SCRIPTS"))
    validator = scripts / "addons_core/bl_pkg/cli/blender_ext.py"
    subprocess.run([sys.executable, validator, "validate", addon_zip], check=True)
