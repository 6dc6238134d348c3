"""Pages that hold all their data, so that a browser opens them with no server."""

import json
from pathlib import Path
from string import Template


def filled(template: Path, data: object, **fields: str) -> str:
    """`data` becomes `$data` in a script, which no name of the user's can end."""
    script_safe = json.dumps(data).replace("<", "\\u003c")
    return Template(template.read_text(encoding="utf-8")).substitute(data=script_safe, **fields)
