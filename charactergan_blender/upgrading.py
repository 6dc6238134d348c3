"""Imported first. On an upgrade Blender loads the add-on anew, but keeps the old modules of its wheel."""

import importlib
import sys

for name in [name for name in sys.modules if name.partition(".")[0] in ("charactergan", "server_bridge")]:
    del sys.modules[name]
importlib.invalidate_caches()
