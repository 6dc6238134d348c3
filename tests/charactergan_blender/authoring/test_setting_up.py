"""Set CHARACTERGAN_TEST_SET_UP=1 to have the whole environment downloaded and built, too."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import pytest

operators = bpy.ops.charactergan


@pytest.fixture
def newcomer(addon, monkeypatch):
    """No Python has been named, and Blender may go online."""
    monkeypatch.delenv("CHARACTERGAN_PYTHON")
    bpy.context.preferences.system.use_online_access = True
    yield
    bpy.context.preferences.system.use_online_access = False
    addon.engine.stop()
    shutil.rmtree(addon.locations.user_folder())


def test_set_up_ends_by_drawing_and_training(addon, capfd):
    assert operators.set_up() == {"FINISHED"}
    assert "Ready" in capfd.readouterr().out
    assert list(addon.locations.ENGINE.rglob("gradients._backward*.nbi"))  # compiled for the first training


def test_a_python_that_cannot_draw_is_not_ready(monkeypatch):
    monkeypatch.setenv("CHARACTERGAN_PYTHON", sys.executable)
    with pytest.raises(RuntimeError, match="needs the library"):
        operators.set_up()


def test_nothing_is_downloaded_without_online_access(addon, newcomer):
    bpy.context.preferences.system.use_online_access = False
    with pytest.raises(RuntimeError, match="Allow Online Access"):
        operators.set_up()
    assert not list(addon.locations.user_folder().iterdir())


def test_a_set_up_that_failed_or_was_cancelled_does_not_count(addon, newcomer, monkeypatch):
    monkeypatch.setenv("UV_OFFLINE", "1")
    with pytest.raises(RuntimeError, match="Installing the libraries failed"):
        operators.set_up()
    assert addon.preferences.own_interpreter().exists()
    assert addon.preferences.interpreter() is None

    steps = addon("authoring.setting_up.installer").build_environment(
        addon("authoring.setting_up.sources").CPU, 1
    )
    next(steps)
    steps.close()
    assert addon.preferences.interpreter() is None


def test_set_up_never_compiles_a_library(newcomer, monkeypatch, tmp_path):
    """A new release often has its source out before its wheel for Macs."""
    (tmp_path / "opencv_python_headless-99.tar.gz").touch()
    (tmp_path / "limits.txt").write_text("opencv-python-headless==99")
    for name, value in (("FIND_LINKS", tmp_path), ("OVERRIDE", tmp_path / "limits.txt"), ("OFFLINE", 1)):
        monkeypatch.setenv(f"UV_{name}", str(value))
    with pytest.raises(RuntimeError, match="building from source is disabled"):
        operators.set_up()


def test_an_environment_of_an_earlier_release_is_added_to(addon, request, monkeypatch, tmp_path):
    """It has all but the libraries that came later, and a marker that lists none."""
    python = Path(os.environ["CHARACTERGAN_PYTHON"])  # its libraries may not suit Blender's own Python
    libraries = next(python.parents[1].glob("lib/*/site-packages"))
    request.getfixturevalue("newcomer")
    folder = addon.locations.environment_folder()
    subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
    for path in libraries.iterdir():
        if not path.name.startswith(("numba", "llvmlite")) and path.suffix != ".pth":
            (next(folder.glob("lib/*/site-packages")) / path.name).symlink_to(path)
    addon.locations.finished_marker().touch()
    assert addon("authoring.setting_up.installer").lacks_libraries()
    psd = Path(__file__).parents[2] / "character/layered/gimp.psd"
    with pytest.raises(RuntimeError, match=r"needs the librar.*Set Up"):
        operators.import_drawings(directory=str(psd.parent), files=[{"name": psd.name}])

    monkeypatch.setenv("UV_OFFLINE", "1")
    with pytest.raises(RuntimeError, match="Installing the libraries failed"):
        operators.set_up()
    assert list(folder.glob("lib/*/site-packages/torch"))


def test_a_studios_mirror_is_used_instead_of_pytorchs_index(addon, monkeypatch, tmp_path):
    sources = addon("authoring.setting_up.sources")
    for name in (*sources.MIRRORS, "UV_TORCH_BACKEND"):
        monkeypatch.delenv(name, raising=False)
    assert sources.uv_environment(sources.CPU, tmp_path)["UV_TORCH_BACKEND"] == "cpu"
    monkeypatch.setenv("PIP_FIND_LINKS", "/wheels/a /wheels/b")
    variables = sources.uv_environment(sources.CPU, tmp_path)
    assert (variables["UV_FIND_LINKS"], variables.get("UV_TORCH_BACKEND")) == ("/wheels/a,/wheels/b", None)
    monkeypatch.setenv("UV_FIND_LINKS", "/wheels/c")
    assert sources.uv_environment(sources.CPU, tmp_path)["UV_FIND_LINKS"] == "/wheels/c"


def test_removing_the_sample_leaves_the_animators_own_objects(addon):
    before = set(bpy.data.collections)
    operators.add_sample()
    operators.add_armature()
    hat = bpy.data.objects.new("Hat", None)
    bpy.context.scene.collection.objects.link(hat)
    hat.parent = addon("scene.characters").active_character(bpy.context).plane
    operators.remove_sample()
    assert {found.name for found in bpy.context.scene.objects} == {"Hat"}
    assert set(bpy.data.collections) == before


@pytest.mark.skipif(not os.environ.get("CHARACTERGAN_TEST_SET_UP"), reason="downloads torch")
def test_one_button_builds_an_engine_that_draws_and_leaves_blenders_python_alone(addon, newcomer):
    def installed():
        return {path for path in Path(sys.prefix).rglob("*") if "__pycache__" not in path.parts}

    before = installed()
    operators.set_up()
    operators.add_sample()
    assert addon.engine.worker().python.is_relative_to(addon.locations.user_folder())
    assert (
        addon("preview.live")
        .shown_frame(addon("scene.characters").active_character(bpy.context))
        .pixels.any()
    )
    assert installed() == before
    assert not addon("authoring.setting_up.installer").lacks_libraries()
