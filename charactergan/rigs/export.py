"""Writing a rig's files, over nothing but an earlier export that nobody has changed."""

from collections.abc import Callable, Sequence
from pathlib import Path

from charactergan.core.files import replacing_all, require_replaceable
from charactergan.errors import CharacterGANError
from charactergan.model.model import Model
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import DEFAULTS
from charactergan.rigs.building import build_rig
from charactergan.rigs.clip import RigClip
from charactergan.rigs.formats import gltf, godot

FORMATS = {".glb": gltf, ".tscn": godot}


def export_rig(
    model: Model,
    clips: Sequence[RigClip],
    path: Path,
    settings: RenderSettings = DEFAULTS,
    report: Callable[[float], None] = lambda share: None,
) -> tuple[str, list[str]]:
    """Returns a summary, and what the rig could not hold."""
    format = FORMATS.get(path.suffix.lower())
    if format is None:
        raise CharacterGANError(f"{path}: name a .glb file for glTF, or a .tscn file for Godot.")
    for file, is_ours in format.outputs(path).items():
        require_replaceable(file, "unedited rig export", is_ours)
    rig, losses = build_rig(model, clips, settings, report)
    files = format.files(rig, path)
    with replacing_all(files) as scratches:
        for file, data in files.items():
            scratches[file].write_bytes(data)
    height, width = rig.atlas.shape[:2]
    count = f"{len(clips)} clip{'s' * (len(clips) > 1)}"
    return f"Wrote {count} on {len(rig.bones)} bones, with an atlas of {width} x {height}, to {path}.", losses
