"""Which function answers which call."""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec

from server_bridge import calls
from server_bridge.calls import Call, Result
from server_bridge.jobs import (
    Report,
    attach,
    bake,
    compare,
    drawings,
    hitboxes,
    parts,
    render,
    rig,
    sheet,
    transfer,
)

Arguments = ParamSpec("Arguments")

JOBS: dict[str, Callable[..., Any]] = {}  # by the name of the call's class


def _answer(
    call: Callable[Arguments, Call[Result]],
) -> Callable[[Callable[Concatenate[Report, Arguments], Result]], None]:
    """In two steps, so that mypy takes the types from the call and holds the function to them."""
    return lambda job: JOBS.update({call.__name__: job})


_answer(calls.Attach)(attach.attach)
_answer(calls.AttachFrame)(attach.attach_frame)
_answer(calls.Bake)(bake.bake)
_answer(calls.Bounds)(render.bounds)
_answer(calls.Compare)(compare.compare)
_answer(calls.Cut)(parts.cut)
_answer(calls.CutOuts)(drawings.cut_outs)
_answer(calls.Detach)(attach.detach)
_answer(calls.Device)(render.device)
_answer(calls.Draft)(render.draft)
_answer(calls.FetchBackbone)(drawings.fetch_backbone)
_answer(calls.FrameCost)(bake.frame_cost)
_answer(calls.FrameToDrawing)(drawings.frame_to_drawing)
_answer(calls.HitboxShapes)(hitboxes.hitbox_shapes)
_answer(calls.Import)(drawings.import_)
_answer(calls.ImportKeyframes)(drawings.import_keyframes)
_answer(calls.MeshMotion)(transfer.mesh_motion)
_answer(calls.PartHitboxes)(hitboxes.part_hitboxes)
_answer(calls.Propose)(drawings.propose)
_answer(calls.Reframe)(sheet.reframe)
_answer(calls.Render)(render.render)
_answer(calls.Repaint)(parts.repaint)
_answer(calls.Rig)(rig.rig)
_answer(calls.Sheet)(sheet.sheet)
_answer(calls.Stretch)(sheet.stretch)
_answer(calls.Transfer)(transfer.transfer)
_answer(calls.WriteParts)(parts.write_parts)
