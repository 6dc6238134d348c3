"""A fresh Blender, with a profile and a home folder of its own, on a virtual screen."""

import os
import shlex
import signal
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.window.screen import HEIGHT, WIDTH, Screen


@contextmanager
def blender_window(blender: str, display: str, output: Path):
    home = output / "home"
    variables = {"DISPLAY": display, "HOME": str(home), "BLENDER_USER_RESOURCES": str(home / "my profilé")}
    Path(variables["BLENDER_USER_RESOURCES"]).mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        log = stack.enter_context((output / "blender.log").open("w"))
        xvfb = [
            "Xvfb",
            display,
            "-screen",
            "0",
            f"{WIDTH}x{HEIGHT}x24",
            "-nolisten",
            "tcp",
            "-displayfd",
            "1",
        ]
        stack.enter_context(_running(xvfb, stdout=subprocess.PIPE, stderr=log)).stdout.readline()
        command = [*shlex.split(blender), "-p", "0", "0", str(WIDTH), str(HEIGHT)]
        command += ["--python", Path(__file__).with_name("probe.py")]
        stack.enter_context(_running(command, env=os.environ | variables, stdout=log, stderr=log, cwd=home))
        screen = Screen(display, home, output)
        screen.wait("Blender's window", lambda facts: facts.get("editor") == "PREFERENCES", 120)
        yield screen


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)
