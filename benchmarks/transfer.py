"""How long `charactergan transfer` takes from start to end: `python -m benchmarks.transfer`."""

import runpy
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.processes import run_command

FRAMES = 100
SHAPES = runpy.run_path(str(Path(__file__).parents[1] / "tests/motion/transfer/mannequin.py"))


def main() -> None:
    source, target = (
        SHAPES["Mannequin"](**SHAPES[build], detail=detail)
        for build, detail in (("LANKY", 16), ("STOCKY", 54))
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "clip").mkdir()
        (folder / "rest.obj").write_text(source.obj())
        (folder / "target.obj").write_text(target.obj())
        for frame in range(FRAMES):
            (folder / f"clip/{frame}.obj").write_text(source.obj(source.posed(share=np.sin(frame / 4))))
        arguments = f"--rest={name}/rest.obj", f"--posed={name}/clip", f"--target={name}/target.obj"
        seconds = run_command("transfer", *arguments, "-o", folder / "out").seconds
    print(f"{FRAMES} frames from {len(source.rest):,} to {len(target.rest):,} vertices: {seconds:.1f} s")


if __name__ == "__main__":
    main()
