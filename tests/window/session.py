"""A fresh Blender, with a profile and a home folder of its own, on a virtual screen."""

import argparse
import os
import shlex
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import build_addon
from tests.window.screen import HEIGHT, WIDTH, Screen


def parser(description, folder=None):
    options = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    if folder:
        options.add_argument("folder", type=Path, help=folder)
    options.add_argument("-o", "--output", type=Path, required=True, help="a new folder, for the screenshots")
    options.add_argument("--blender", default="blender", help="the command that starts Blender")
    options.add_argument("--display", default=":12", help="a free X display")
    return options


@contextmanager
def installed_window(options):
    """With the add-on installed from a fresh zip, and its tab open."""
    output = options.output.absolute()
    output.mkdir(parents=True)
    with blender_window(options.blender, options.display, output) as screen:
        install(screen, build_addon.build(output))
        yield screen
    if "Traceback" in (output / "blender.log").read_text():
        raise SystemExit(f"Blender printed a traceback: see {output / 'blender.log'}")
    print(f"Done. The screenshots are in {output}")


def install(screen, zipped):
    _, top, right, _ = screen.facts["regions"]["WINDOW"]
    screen.click(right - 20, top + 18)  # the arrow at the top right of Add-ons
    screen.press("Install from Disk", None)
    screen.choose_file(zipped.parent, zipped.name)
    screen.wait("the add-on", lambda facts: facts["installed"])
    screen.point_at("WINDOW")
    screen.key("shift+F5")
    screen.wait("the 3D view", lambda facts: facts["editor"] == "VIEW_3D")
    screen.point_at("WINDOW")
    screen.key("n")
    time.sleep(2)  # it slides out
    _, top, right, _ = screen.facts["regions"]["UI"]
    screen.click(right - 12, top + 190)  # the fourth tab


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
