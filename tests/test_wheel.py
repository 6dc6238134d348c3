import os
import subprocess
import sys
from pathlib import Path

from samples.draw_pip import drawn_poses, write_character


def test_the_wheel_holds_the_whole_engine_and_trains_and_renders_outside_the_checkout(tmp_path):
    root, site = Path(__file__).parents[1], tmp_path / "site"

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    python("-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--target", site, root)
    engine = {
        path.relative_to(root)
        for path in (root / "charactergan").rglob("*.*")
        if "__pycache__" not in path.parts
    }
    assert {path for path in engine if not (site / path).exists()} == set()
    assert str(site) in python("-c", "import charactergan; print(charactergan.__file__)")

    write_character(tmp_path / "pip", drawn_poses(3, 48), 48)
    (program,) = site.glob("bin/charactergan*")  # Windows' .exe ends in a zip file, which Python can run
    python(program, "train", "pip", "-o", "pip.safetensors", "--minutes", "0.01")
    python(program, "render", "pip.safetensors", "--poses", "pip/keypoints.csv", "-o", "frames")
    assert len(list((tmp_path / "frames").glob("*.png"))) == 3
