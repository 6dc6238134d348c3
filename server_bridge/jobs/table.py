"""Every job, by the name that the add-on asks for."""

from collections.abc import Callable
from typing import Any

from server_bridge.jobs import attach, bake, compare, drawings, render, set_up, sheet, transfer

JOBS: dict[str, Callable[..., Any]] = {
    "attach": attach.attach,
    "attach_frame": attach.attach_frame,
    "bake": bake.bake,
    "bounds": render.bounds,
    "compare": compare.compare,
    "cut_outs": drawings.cut_outs,
    "detach": attach.detach,
    "device": render.device,
    "draft": render.draft,
    "frame_cost": bake.frame_cost,
    "frame_to_drawing": drawings.frame_to_drawing,
    "import": drawings.import_,
    "import_keyframes": drawings.import_keyframes,
    "layer_advice": drawings.layer_advice,
    "mesh_motion": transfer.mesh_motion,
    "propose": drawings.propose,
    "readiness": set_up.readiness,
    "reframe": sheet.reframe,
    "render": render.render,
    "sheet": sheet.sheet,
    "transfer": transfer.transfer,
    "weights": set_up.weights,
}
