"""Every job, by the name that the add-on asks for."""

from collections.abc import Callable
from typing import Any

from server_bridge.jobs import render

JOBS: dict[str, Callable[..., Any]] = {
    "bounds": render.bounds,
    "device": render.device,
    "render": render.render,
}
