"""Every job, by the name that the add-on asks for."""

from collections.abc import Callable
from typing import Any

from server_bridge.jobs import bake, render, sheet

JOBS: dict[str, Callable[..., Any]] = {
    "bake": bake.bake,
    "bounds": render.bounds,
    "device": render.device,
    "reframe": sheet.reframe,
    "render": render.render,
    "sheet": sheet.sheet,
}
