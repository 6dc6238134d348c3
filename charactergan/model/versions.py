"""A model's earlier selves, numbered, in a folder beside the model. Blender reads them too.

A kept file is never changed or removed, so a .blend can point at it.
"""

import filecmp
import os
import re
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from charactergan.core.files import replacing
from charactergan.errors import CharacterGANError
from charactergan.model.info import is_model, read_info

SUFFIX = ".versions"
DIGITS = 12  # of the fingerprint
KEPT_NAME = re.compile(r"(?P<number>\d+)_(?P<fingerprint>\w+)\.safetensors")


def model_of(version: Path) -> Path:
    """The file that training writes, for itself or for any of its kept versions."""
    is_kept = version.parent.suffix == SUFFIX and KEPT_NAME.fullmatch(version.name)
    return version.parent.with_name(version.parent.stem) if is_kept else version


def versions_of(model: Path) -> dict[int, Path]:
    """By number, oldest first. The model stands for the version that it is a copy of, or is the last."""
    kept = _kept(model)
    return kept | {_number(model, kept): model} if model.is_file() else kept


def number_of(version: Path) -> int:
    return _number(version, _kept(model_of(version)))


def version_path(model: Path, number: int) -> Path:
    versions = versions_of(model)
    if number not in versions:
        raise CharacterGANError(f"{model} has no version {number}, only {', '.join(map(str, versions))}.")
    return versions[number]


def compared_versions(version: Path, number: int | None) -> dict[int, Path]:
    """It and that one, the older first. With no number the other is the newest, or else the one before."""
    model, own = model_of(version), number_of(version)
    others = versions_of(model).keys() - {own}
    if not others:
        raise CharacterGANError(f"{model} has no other version yet. Training it again keeps this one.")
    if number == own:
        raise CharacterGANError(f"Version {own} is the one in use. Compare it with another.")
    return {n: version_path(model, n) for n in sorted([own, max(others) if number is None else number])}


def trained_at(version: Path) -> str:
    return f"{datetime.fromtimestamp(version.stat().st_mtime):%Y-%m-%d %H:%M}"


def kept_with(model: Path, fingerprint: str) -> Path | None:
    same = (path for path in _kept(model).values() if path.stem.endswith(f"_{fingerprint[:DIGITS]}"))
    return next(same, None)


def keep_version(model: Path, source: Path | None = None) -> Path | None:
    """Call it before `model` is replaced. With a `source`, that becomes one of its versions instead."""
    if source:
        keep_version(model)  # first, so that its number stays
    source = source or model
    if not (source.is_file() and is_model(source)):
        return None
    kept = _kept(model)
    number, fingerprint = _number(source, kept), "unread"
    if number not in kept:
        with suppress(CharacterGANError):  # a later release may have written it
            fingerprint = re.sub(r"\W", "_", read_info(source).fingerprint[:DIGITS]) or fingerprint
        kept[number] = _folder(model) / f"{number}_{fingerprint}.safetensors"
        _copy(source, kept[number])
    return kept[number]


def use_version(model: Path, number: int) -> None:
    """The model becomes that version. What it was is kept."""
    if (version := version_path(model, number)) != model:
        read_info(version)
        if not keep_version(model) and model.exists():
            raise CharacterGANError(f"{model} is in the way, and is no model. Move it first.")
        _copy(version, model)


def _folder(model: Path) -> Path:
    return model.with_name(model.name + SUFFIX)


def _kept(model: Path) -> dict[int, Path]:
    names = ((KEPT_NAME.fullmatch(path.name), path) for path in _folder(model).glob("*"))
    return dict(sorted((int(name["number"]), path) for name, path in names if name))


def _number(file: Path, kept: dict[int, Path]) -> int:
    same = (number for number, path in kept.items() if filecmp.cmp(path, file, shallow=False))
    return next(same, max(kept, default=0) + 1)


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as scratch:
        shutil.copyfile(source, scratch)  # not its mode: Windows cannot replace a read-only file
        os.utime(scratch, ns=(source.stat().st_mtime_ns,) * 2)  # which says when it was trained
