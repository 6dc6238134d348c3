"""Build the Blender extension: `python build_addon.py [FOLDER]` writes dist/charactergan-VERSION.zip.

Any Python 3.11 or later will do; nothing has to be installed.
"""

import base64
import hashlib
import io
import sys
import tomllib
import zipfile
from pathlib import Path

from charactergan import __version__
from charactergan.core.files import write_whole

ROOT = Path(__file__).parent
WHEEL = f"wheels/charactergan-{__version__}-py3-none-any.whl"
SAMPLE = ("pip", "clips", "pip.safetensors")

Files = dict[str, bytes]  # by name in an archive


def build(folder: Path = ROOT / "dist") -> Path:
    engine = files_in(ROOT, "charactergan", "server_bridge")
    files = files_in(ROOT / "charactergan_blender", ".") | files_in(ROOT / "addon_manifest", ".")
    files |= files_in(ROOT, "LICENSE") | under("sample", files_in(ROOT / "samples", *SAMPLE))
    # Blender unpacks the wheel among other add-ons' libraries, which must not shadow the worker's own.
    # So the worker imports the same files from a folder that holds nothing else.
    files |= {WHEEL: wheel(engine)} | under("engine", engine)
    heading = f'version = "{__version__}"\nwheels = ["./{WHEEL}"]\n'
    files["blender_manifest.toml"] = heading.encode() + files["blender_manifest.toml"]
    path = folder / f"charactergan-{__version__}.zip"
    write_whole(path, archive(files))
    return path


def files_in(base: Path, *names: str) -> Files:
    paths = (path for name in names for path in (base / name, *(base / name).rglob("*")))
    return {
        path.relative_to(base).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def wheel(engine: Files) -> bytes:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    metadata = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {__version__}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {requirement}" for requirement in project["dependencies"]),
    ]
    info = f"charactergan-{__version__}.dist-info"
    files = engine | {
        f"{info}/METADATA": "\n".join([*metadata, ""]).encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    record = [f"{name},sha256={digest(data)},{len(data)}\n" for name, data in files.items()]
    return archive(files | {f"{info}/RECORD": "".join([*record, f"{info}/RECORD,,\n"]).encode()})


def digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()


def archive(files: Files) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        for name, data in sorted(files.items()):
            zipped.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


if __name__ == "__main__":
    print(build(*map(Path, sys.argv[1:2])))
