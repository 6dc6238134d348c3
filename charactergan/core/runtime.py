"""Microsoft's C++ runtime, which torch needs on Windows, and which neither Windows nor Python includes."""

import ctypes
import sys

LIBRARIES = ("vcruntime140.dll", "vcruntime140_1.dll", "msvcp140.dll")
DOWNLOAD = "https://aka.ms/vs/17/release/vc_redist.x64.exe"
MODULE_NOT_FOUND = 126  # Windows' error code


def missing_runtime(error: Exception) -> str | None:
    """What to tell the user, if that is why a library did not load."""
    did_not_load = isinstance(error, ImportError) or getattr(error, "winerror", None) == MODULE_NOT_FOUND
    for library in LIBRARIES if did_not_load and sys.platform == "win32" else ():
        try:
            ctypes.CDLL(library)
        except OSError:
            return (
                f"Windows lacks the Microsoft Visual C++ runtime ({library}). "
                f"Install it from {DOWNLOAD}, and try again."
            )
    return None
