"""Sheets from frames that are on disk."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from charactergan.character.pictures import read_picture, write_png
from charactergan.core.canvas import Canvas, reframed
from charactergan.sheets.clip import Clip
from charactergan.sheets.export import export_sheet
from charactergan.sheets.settings import SheetSettings
from server_bridge.jobs import Report


def sheet(
    report: Report, clips: Sequence[Clip], path: Path, settings: SheetSettings
) -> tuple[str, Sequence[str]]:
    """Returns a summary and the warnings."""
    export = export_sheet(clips, path, settings, report)
    return export.summary, export.warnings


def reframe(report: Report, copies: Sequence[tuple[Path, Path]], source: Canvas, target: Canvas) -> None:
    for done, (original, copy) in enumerate(copies):
        report(done / len(copies))
        write_png(copy, reframed(read_picture(original), source, target))


def stretch(report: Report, path: Path, box: Canvas, mirrored: bool, target: Canvas) -> None:
    """Over `box`, in place. By the nearest pixel, as Blender shows it on a scaled plane."""
    picture = cv2.resize(read_picture(path), (box.width, box.height), interpolation=cv2.INTER_NEAREST_EXACT)
    write_png(path, reframed(np.asarray(picture[:, ::-1] if mirrored else picture, np.uint8), box, target))
