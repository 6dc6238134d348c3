"""A character's parts: the cut of one drawing, the layered file, and repainting."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from charactergan.character.character import Character
from charactergan.character.folder import read_character
from charactergan.character.hints_file import with_hints
from charactergan.character.layout import HINTS_FILE, PART_SETTINGS_FILE, files_in
from charactergan.character.problems import Problems
from charactergan.parts.preview import CutPreview
from server_bridge.jobs import Report
from server_bridge.jobs.heartbeat import keeping_in_touch
from server_bridge.until_changed import version_of

# The engine's modules are imported inside the jobs, so that scipy does not delay the worker's first frame.


def cut(report: Report, folder: Path, drawing: str) -> CutPreview:
    from charactergan.training.cut_preview import preview_cut

    def work() -> CutPreview:
        version = tuple(
            (path, version_of(path))
            for path in files_in(folder)
            if path.name not in (HINTS_FILE, PART_SETTINGS_FILE)
        )
        character, problems = _character(folder, version), Problems()
        drawings = with_hints(folder, character.skeleton, character.drawings, problems)
        problems.raise_errors()
        return preview_cut(replace(character, drawings=drawings), drawing)

    return keeping_in_touch(report, work)


def write_parts(report: Report, model: Path, path: Path) -> Sequence[str]:
    from charactergan.parts import parts_file

    return keeping_in_touch(report, lambda: parts_file.write_parts(model, path))


def repaint(report: Report, model: Path, folder: Path, path: Path, source: Path) -> Sequence[str]:
    from charactergan.parts import repainting

    return keeping_in_touch(report, lambda: repainting.repaint(model, folder, path, source))


@lru_cache(1)
def _character(folder: Path, version: object) -> Character:
    """Cutting the drawings out takes longer than all that a brush stroke changes."""
    return read_character(folder)
