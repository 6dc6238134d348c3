"""Work that writes several files, killed before each of them in turn takes its place."""

import re
import shutil
from itertools import count
from pathlib import Path

import pytest

from charactergan.attaching.adding import add_attachments
from charactergan.attaching.removing import remove_attachment
from charactergan.character.importing import import_drawings
from charactergan.character.labels import Labels, read_labels, save_labels
from charactergan.model.info import read_info
from charactergan.model.versions import use_version
from samples.draw_pip import SKELETON, drawn_poses
from samples.layered import draw_layers, psd_of

POSES = drawn_poses(2, 64)
LAYERS = {Path(name).stem: draw_layers(pose, 64) for name, pose in POSES.items()}


def attaching(root, label="back"):
    row = {"kind": "frame", "label": label, "file": str(root / "back.png")}
    add_attachments(root / "m.safetensors", root / "hero", [row])


def removing(root):
    remove_attachment(root / "m.safetensors", root / "hero", "Frame", "side")


def going_back(root):
    use_version(root / "m.safetensors", 1)


def importing(root):
    import_drawings([root / "hero.psd"], root / "hero", note=print)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A labelled import whose source has been moved on a larger canvas since, and a model with a past."""
    root = tmp_path_factory.mktemp("interrupted") / "project"
    root.mkdir()
    psd_of(LAYERS, 64).save(root / "hero.psd")
    importing(root)
    save_labels(root / "hero", Labels(SKELETON, POSES, dict.fromkeys(POSES, frozenset())))
    psd_of({name: [each.moved(30, 3) for each in LAYERS[name]] for name in LAYERS}, 99).save(
        root / "hero.psd"
    )
    shutil.copy(Path(__file__).parent / "model/format-1.safetensors", root / "m.safetensors")
    shutil.copy(root / "hero/01.png", root / "back.png")
    attaching(root, "side")
    return root


def artwork(root):
    return {path.read_bytes() for path in root.rglob("*") if path.suffix in (".png", ".ora", ".safetensors")}


def outcome(root, doubted):
    """Of a drawing that was replaced before the kill, the keypoints may be behind. The artist is told so."""
    poses = read_labels(root / "hero").poses
    drawings = {
        name: (name in doubted or pose.points.tobytes(), (root / "hero" / name).read_bytes())
        for name, pose in poses.items()
    }
    return (
        drawings,
        read_info(root / "m.safetensors").fingerprint,
        (root / "hero/attachments.csv").read_text(),
    )


@pytest.mark.parametrize("work", [attaching, removing, going_back, importing])
def test_a_kill_loses_nothing_and_doing_it_again_finishes_it(project, tmp_path, monkeypatch, capsys, work):
    replace_file, done = Path.replace, []
    whole = shutil.copytree(project, tmp_path / "whole/project")
    monkeypatch.setattr(Path, "replace", lambda *paths: done.append(replace_file(*paths)))
    work(whole)
    assert len(done) > 1
    for last in range(len(done)):
        root, calls = shutil.copytree(project, tmp_path / f"{last}/project"), count()

        def dying(*paths, last=last, calls=calls):
            if next(calls) == last:
                raise SystemExit
            replace_file(*paths)

        monkeypatch.setattr(Path, "replace", dying)
        with pytest.raises(SystemExit):
            work(root)
        assert artwork(project) <= artwork(root)
        work(root)
        doubted = re.findall(r"cut short after it had replaced (\S+),", capsys.readouterr().out)
        assert outcome(root, doubted) == outcome(whole, doubted), f"killed before {done[last].name}"
