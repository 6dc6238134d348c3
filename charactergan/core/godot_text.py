"""What Godot 4's text scenes and resources have in common, for a sheet and for a rig."""

import json
from collections.abc import Iterable


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # Godot's strings have JSON's escapes


def animation_library(names: Iterable[str]) -> str:
    """The section `clips`, of the animations `clip_0`, `clip_1` and so on."""
    rows = ",\n".join(f'&{quoted(name)}: SubResource("clip_{number}")' for number, name in enumerate(names))
    return f'[sub_resource type="AnimationLibrary" id="clips"]\n_data = {{\n{rows}\n}}'
