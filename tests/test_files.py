import errno
import os
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from charactergan.character.labels import read_labels, save_labels
from charactergan.core.files import SCRATCH, write_whole
from charactergan.model.model_file import save_model
from charactergan.sheets.export import export_sheet
from charactergan.sheets.settings import SheetSettings
from samples.draw_pip import drawn_poses, write_character
from tests.sheets.playback import blob, save_clip


@contextmanager
def disk_filling(folder, largest, name):
    """The system refuses files over `largest` bytes. That must be told by `name`, and change nothing."""
    resource = pytest.importorskip("resource", reason="Windows cannot limit the size of a file")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError, match=f"File too large.*{name}"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_full_disk_never_leaves_new_pages_with_the_old_data(tmp_path):
    rng, sheet = np.random.default_rng(0), tmp_path / "out" / "hero.png"
    walk, jump = (
        save_clip(tmp_path / n, n, [blob(rng, (6, 6)) for _ in range(20)]) for n in ("walk", "jump")
    )
    export_sheet([walk], sheet, SheetSettings())
    with disk_filling(sheet.parent, 4000, "hero"):  # room for the page, but not for its data
        export_sheet([jump], sheet, SheetSettings())


def test_a_full_disk_never_leaves_a_new_skeleton_with_the_old_labels(tmp_path):
    folder = write_character(tmp_path / "pip", drawn_poses(4, 32), 32)
    labels = read_labels(folder)
    first, *others = labels.skeleton.keypoints
    renamed = labels.with_skeleton(replace(labels.skeleton, keypoints=("Skull", *others)), {first: "Skull"})
    with disk_filling(folder, 1500, "keypoints"):
        save_labels(folder, renamed)


def test_a_full_disk_leaves_the_earlier_model(sample, tmp_path):
    write_whole(tmp_path / "pip.safetensors", b"earlier")
    with disk_filling(tmp_path, 100_000, "pip.safetensors"):
        save_model(tmp_path / "pip.safetensors", sample.model)


def test_what_a_killed_run_left_is_removed_once_nobody_can_be_writing_it(tmp_path):
    old, recent, users = (tmp_path / name for name in (SCRATCH.format(1), SCRATCH.format(2), ".mine.part"))
    for path in (old, recent, users):
        path.touch()
    for path in (old, users):
        os.utime(path, (0, 0))
    write_whole(tmp_path / "a", b"")
    assert set(tmp_path.iterdir()) == {recent, users, tmp_path / "a"}


@pytest.mark.parametrize(("refusals", "content"), [(3, b"new"), (100, b"old")])
def test_a_file_that_windows_holds_for_a_moment_is_waited_for(tmp_path, monkeypatch, refusals, content):
    (path := tmp_path / "hero.png").write_bytes(b"old")
    replace_file, tries = Path.replace, count()

    def as_on_windows(scratch, target):
        if next(tries) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied", str(scratch))
        return replace_file(scratch, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with pytest.raises(PermissionError, match=r"hero\.png") if content == b"old" else nullcontext():
        write_whole(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]
