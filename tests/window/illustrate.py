"""Make the walk-through's pictures from screenshots: `python -m tests.window.illustrate FOLDER...`."""

import re
import sys
from pathlib import Path

from PIL import Image

DOCS = Path(__file__).parents[2] / "docs"
VIEW = (0, 81, 1128, 689)  # the 3D view with its sidebar

if __name__ == "__main__":
    shots = {shot.name: shot for folder in sys.argv[1:] for shot in Path(folder).glob("*.png")}
    for name in re.findall(r"\(images/(.+?)\)", (DOCS / "walk-through.md").read_text("utf-8")):
        view = Image.open(shots[name]).convert("RGB").crop(VIEW)
        view.quantize(256, Image.Quantize.FASTOCTREE).save(DOCS / "images" / name, optimize=True)
