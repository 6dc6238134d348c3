"""Small drawings of the sample, a home folder of the test's own, and a reader of what the panels say."""

import os
import shutil
import subprocess
from pathlib import Path

import bpy
import pytest

ROOT = Path(__file__).parents[3]
SIDE, COUNT = 96, 5


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Where a character goes while the .blend is unsaved. The weights stay where they are."""
    monkeypatch.setenv("HF_HOME", os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface")))
    monkeypatch.setenv("HOME", str(tmp_path / "hôme of mine"))
    return Path.home()


@pytest.fixture(scope="session")
def engine_python():
    """Runs code in the worker's Python, which can write pictures."""
    python = os.environ["CHARACTERGAN_PYTHON"]
    return lambda code, *arguments: subprocess.run([python, "-c", code, *arguments], check=True, cwd=ROOT)


@pytest.fixture(scope="session")
def source(tmp_path_factory, engine_python):
    """A labelled character folder, which no test changes."""
    folder = tmp_path_factory.mktemp("source") / "Pip"
    draw = f"write_character(Path(sys.argv[1]), drawn_poses({COUNT}, {SIDE}), {SIDE})"
    engine_python(f"import sys; from pathlib import Path; from samples.draw_pip import *; {draw}", folder)
    return folder


@pytest.fixture
def art(source, tmp_path):
    """Its drawings alone."""
    return shutil.copytree(source, tmp_path / "art" / "Pip", ignore=shutil.ignore_patterns("*.csv"))


class Studio:
    def __init__(self, addon):
        self.addon = addon

    @property
    def desk(self):
        return self.addon("authoring.desk").desk_of(bpy.context.scene)

    @property
    def fields(self):
        return self.addon("authoring.labelling.fields").fields_of(self.desk)

    @property
    def saved(self):
        """The labels as the files have them."""
        from charactergan.character.labels import read_labels

        return read_labels(self.desk.folder)

    def point(self, keypoint):
        labels = self.saved
        return tuple(labels.poses[self.desk.drawing].points[labels.skeleton.keypoints.index(keypoint)])

    def select(self, keypoint):
        self.fields.selected = self.desk.skeleton.keypoints.index(keypoint)

    def bones(self):
        skeleton = self.saved.skeleton
        return {frozenset(skeleton.keypoints[k] for k in bone) for bone in skeleton.bones}


@pytest.fixture
def studio(addon):
    return Studio(addon)


@pytest.fixture
def unlabelled(studio, art):
    bpy.ops.charactergan.open_folder(directory=str(art))
    return studio


@pytest.fixture
def labelled(studio, source, tmp_path):
    bpy.ops.charactergan.open_folder(directory=str(shutil.copytree(source, tmp_path / "prôject" / "Pip")))
    bpy.context.scene.charactergan_folder.minutes = 0.02
    return studio
