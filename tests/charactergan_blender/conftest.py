"""Real Blender with the real zip installed in a profile of its own. The worker runs in .venv."""

import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
PACKAGE = "bl_ext.user_default.charactergan"
PROFILE = tempfile.TemporaryDirectory(prefix="blender profilé ")
os.environ["BLENDER_USER_RESOURCES"] = PROFILE.name
os.environ.setdefault("CHARACTERGAN_PYTHON", str(ROOT / ".venv/bin/python"))
sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != ROOT.resolve()]  # `python -m pytest`

import bpy  # noqa: E402 (it reads the profile's place as it loads)


class Modules:
    """`addon.engine` is the installed add-on's module of that name; `addon("a.b")` reaches deeper."""

    def __call__(self, name):
        return importlib.import_module(f"{PACKAGE}.{name}")

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return self(name)


@pytest.fixture(scope="session")
def addon_zip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, ROOT / "build_addon.py", folder], check=True)
    return next(folder.glob("*.zip"))


@pytest.fixture(scope="session")
def addon(addon_zip):
    bpy.ops.extensions.package_install_files(
        filepath=str(addon_zip), repo="user_default", enable_on_install=True
    )
    assert PACKAGE in bpy.context.preferences.addons
    yield Modules()
    bpy.ops.preferences.addon_disable(module=PACKAGE)


@pytest.fixture(autouse=True)
def empty_file(addon):
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture(scope="session")
def model(addon):
    return addon.locations.SAMPLE_MODEL


@pytest.fixture(scope="session")
def command_line():
    """Runs `charactergan ARGUMENTS...` in the worker's Python."""

    def run(*arguments):
        command = [os.environ["CHARACTERGAN_PYTHON"], "-m", "charactergan", *map(str, arguments)]
        subprocess.run(command, check=True, cwd=ROOT)

    return run


def pixels_of(image):
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    width, height = image.size
    return np.rint(pixels * 255).astype(np.uint8).reshape(height, width, 4)[::-1]


@pytest.fixture(scope="session")
def read_png():
    """[height, width, 4] bytes, top row first, as Blender reads the file."""

    def read(path):
        image = bpy.data.images.load(str(path))
        pixels = pixels_of(image)
        bpy.data.images.remove(image)
        return pixels

    return read


class Animator:
    """The sample in a scene of three frames. Nothing is held, so it outlasts undo and loading."""

    def __init__(self, addon, read_png, folder):
        self.addon, self.read_png, self.folder = addon, read_png, folder

    @property
    def character(self):
        return self.addon("scene.characters").active_character(bpy.context)

    @property
    def settings(self):
        return self.character.settings

    @property
    def view(self):
        return self.addon("preview.live").view_of(self.character)

    @property
    def hand(self):
        return self.settings.keypoints["Right-Hand"].target

    def pose(self):
        return self.addon("rig.reading").read_pose(self.character, bpy.context.evaluated_depsgraph_get())

    def wave(self):
        """Each frame differs from the others."""
        self.hand.keyframe_insert("location", frame=1)
        self.hand.location.x += 0.1
        self.hand.keyframe_insert("location", frame=3)
        bpy.context.scene.frame_set(1)

    def lift_hand(self, frame, by=0.02):
        bpy.context.scene.frame_set(frame)
        self.hand.location.z += by
        self.hand.keyframe_insert("location", frame=frame)
        bpy.context.scene.frame_set(1)

    def start_worker(self):
        from server_bridge.calls import Device

        self.addon.engine.answer(self.addon.engine.ask(Device(self.character.model)))

    def settle(self):
        """Let Blender's timer run until nothing more is due: in the module it never fires by itself."""
        watch = self.addon("preview.watch")
        bpy.context.view_layer.update()
        watch.activity.last = watch.activity.last_look = 0
        deadline = time.monotonic() + 120
        while (pause := watch.tick()) < watch.IDLE_SECONDS:
            assert time.monotonic() < deadline
            time.sleep(pause)

    def shown_image(self):
        return self.addon("scene.surface").texture_of(self.character.plane).image

    def preview(self):
        self.settle()
        assert (self.view.problem, self.shown_image()) == ("", self.settings.preview)
        return pixels_of(self.settings.preview)

    def bake(self, **options):
        """Returns each frame's file, by scene frame."""
        bpy.ops.charactergan.bake(**{"directory": str(self.folder / "frames")} | options)
        return self.addon("baked.record").Bake.of(self.character).sequence.files()

    def baked(self, frame):
        """On the drawings' canvas, however far the bake's reaches."""
        from charactergan.core.canvas import reframed

        bake = self.addon("baked.record").Bake.of(self.character)
        return reframed(self.read_png(bake.sequence.path(frame)), bake.canvas, self.character.info.canvas)

    def paint_over(self, path):
        """Makes the bottom left pixel green, and returns the file's bytes."""
        image = bpy.data.images.load(str(path))
        image.pixels[:4] = (0, 1, 0, 1)
        image.save()
        bpy.data.images.remove(image)
        return path.read_bytes()

    def exported(self):
        """The pictures of every clip's frames."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        self.settings.sheet.format, self.settings.sheet.bleed = "png", False
        bpy.ops.charactergan.export_sheet(filepath=str(folder / "out.png"))
        return [self.read_png(path) for path in sorted(folder.glob("*.png"))]

    def save(self, name, **options):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(path), **options)
        return path

    def stale_frame(self):
        self.settle()
        return self.addon("baked.freshness").verdicts[self.character.uid].stale_frame

    def render(self, animation=False, engine="CYCLES"):
        """What F12 gives, or with `animation` a list of what Ctrl+F12 gives."""
        scene = bpy.context.scene
        scene.render.engine, scene.cycles.samples, scene.eevee.taa_render_samples = engine, 1, 1
        scene.render.filepath = str(self.folder / "render" / "_")
        bpy.ops.render.render(animation=animation, write_still=True)
        if animation:
            frames = range(scene.frame_start, scene.frame_end + 1)
            return [self.read_png(scene.render.frame_path(frame=frame)) for frame in frames]
        return self.read_png(f"{scene.render.filepath}.png")


@pytest.fixture
def pip(addon, model, read_png, tmp_path):
    bpy.context.scene.frame_end = 3
    bpy.ops.charactergan.add_character(filepath=str(model))
    return Animator(addon, read_png, tmp_path)


@pytest.fixture
def small(addon, read_png, tmp_path):
    """Pip at 64 px, waving over four frames: quick to draw."""
    bpy.context.scene.frame_end = 4
    model = shutil.copy(ROOT / "tests/model/format-2.safetensors", tmp_path / "pip.safetensors")
    bpy.ops.charactergan.add_character(filepath=str(model))
    animator = Animator(addon, read_png, tmp_path)
    animator.hand.keyframe_insert("location", frame=1)
    animator.lift_hand(4, 0.04)
    return animator


@pytest.fixture(scope="session")
def look_alike():
    """Whether a render is a frame. Cycles is exact to 2/255, and keeps no colour where nothing is seen."""

    def compare(render, frame):
        seen = [np.dstack([p[..., :3] * (p[..., 3:] / 255), p[..., 3]]) for p in (render, frame)]
        return np.abs(seen[0] - seen[1]).max() <= 2

    return compare
