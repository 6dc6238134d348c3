"""Every reader, on seeded damage to a good file. CHARACTERGAN_TEST_DAMAGES=3000 makes a long run."""

import io
import json
import os
import random
import re
import shutil
import struct
import traceback
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

from charactergan.attaching.attach import with_attachments
from charactergan.character.attachments.table import add_rows
from charactergan.character.folder import read_character
from charactergan.character.importing import import_drawings
from charactergan.character.labels import read_labels
from charactergan.character.layered.extraction import drawings_in
from charactergan.character.layered.figures import Poses
from charactergan.character.pictures import read_frames
from charactergan.character.poses_file import read_poses, write_poses
from charactergan.commands.app import app
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.motion.bvh import read_bvh
from charactergan.motion.cues import read_cues
from charactergan.motion.follow_through import follow_through
from charactergan.motion.lip_sync import spoken
from charactergan.motion.mouths import read_table
from charactergan.motion.spring import Spring
from charactergan.motion.transfer.mesh import sample_surface
from charactergan.motion.transfer.obj import read_obj
from charactergan.motion.transfer.obj_template import Template
from charactergan.rendering.renderer import Renderer
from charactergan.sheets.clip_folder import read_clip
from charactergan.sheets.export import export_sheet
from charactergan.sheets.settings import SheetSettings
from pretraining.transfer.gltf import read_glb
from samples.draw_pip import drawn_poses, write_character
from samples.layered import draw_layers, psd_of
from tests.character.test_label_formats import cvat
from tests.motion.transfer.mannequin import LANKY, Mannequin
from tests.motion.transfer.test_obj import CLEAN
from tests.pretraining.test_transfer import write_glb

ROOT = Path(__file__).parents[1]
MODEL = ROOT / "tests/model/format-2.safetensors"
DAMAGES = int(os.environ.get("CHARACTERGAN_TEST_DAMAGES", 25))
TOKEN = re.compile(rb'-?\d+(\.\d+)?|"[^"\n]*"|\[[^\[\]]*\]|[A-Za-z][\w.-]*')
ODD = [
    *b"0 -1 1 99 0.5 99999 -99999 1e30 1e999 NaN Infinity null true".split(),
    *b'[] {} [[]] "" "a" "../a" @ : ( \0'.split(),
    *(b"", b"9" * 5000, b"[" * 5000, b"a" * 300, b'"\\ud800"', b'"-5"', b'"nan"', b'"99999999999999999999"'),
    "²é勇".encode(),
]


def in_bytes(data, dice):
    data = bytearray(data)
    for _ in range(dice.choice([1, 1, 4])):
        at = int(len(data) * dice.random() ** dice.choice([1, 4]))  # headers come first
        data[at : at + dice.choice([1, 1, 1, 0, 40])] = [dice.choice([0, 1, 127, 255, dice.randrange(256)])]
    return bytes(data)


def in_words(data, dice):
    if dice.random() < 0.15:
        return in_bytes(data, dice)
    token = TOKEN.search(data, int(len(data) * dice.random() ** 2)) or TOKEN.search(data)
    return data[: token.start()] + dice.choice(ODD) + data[token.end() :]


def in_stack(data, dice):
    with ZipFile(io.BytesIO(data)) as whole, ZipFile(file := io.BytesIO(), "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, in_words(whole.read(name), dice) if "stack" in name else whole.read(name))
    return file.getvalue()


def in_header(data, dice):
    end = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:end])
    facts = header["__metadata__"]
    facts["charactergan"] = in_words(facts["charactergan"].encode(), dice).decode(errors="replace")
    text = json.dumps(header, ensure_ascii=False).encode()
    return len(text).to_bytes(8, "little") + text + data[end:]


def in_scene(data, dice):
    end = 20 + int.from_bytes(data[12:16], "little")
    text = in_words(data[20:end], dice)
    text += b" " * (-len(text) % 4)
    sizes = struct.pack("<II", 20 + len(text) + len(data) - end, len(text))
    return data[:8] + sizes + b"JSON" + text + data[end:]


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    root, poses = tmp_path_factory.mktemp("good"), drawn_poses(2, 64)
    folder, info = write_character(root / "pip", poses, 64), read_info(MODEL)
    import_drawings([folder], root / "imported")
    psd_of({name: draw_layers(pose, 64) for name, pose in poses.items()}, 64).save(root / "art.psd")
    import_drawings([root / "art.psd"], root / "layered")
    shutil.copy(next((root / "layered/layers").iterdir()), root / "art.ora")
    (folder / "a").mkdir()
    shutil.copy(folder / "01.png", folder / "a/b.png")
    (folder / "attachments.csv").write_text(
        "kind,label,file,drawing,keypoint,x,y,turn\nprop,Hat:cap@2,a/b.png,,Head,3,4,20\nframe,,a/b.png,,Head,1,2"
    )
    shutil.copy(MODEL, root / "m.safetensors")
    (root / "walk.bvh").write_text(
        "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 4 Xposition Zrotation Xrotation Yrotation\n"
        "JOINT Head\n"
        "{\nOFFSET 0 5 0\nCHANNELS 1 Zrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\n}\n"
        "MOTION\nFrames: 2\nFrame Time: 0.04\n0 1 2 3 4\n5 6 7 8 9\n"
    )
    (root / "roof.obj").write_text(CLEAN)
    write_glb(root / "walk.glb", Mannequin(**LANKY, detail=3))
    (root / "cvat").mkdir()
    (root / "cvat/annotations.xml").write_text(cvat(read_labels(folder))["annotations.xml"])
    (root / "line.tsv").write_text("0.00\tX\n0.05\tD\n0.27\tC\n0.31\tB\n")
    (root / "line.dat").write_text("MohoSwitch1\n1 rest\n3 AI\n4 rest\n9 MBP\n")
    (root / "shapes.csv").write_text("shape,state\nX,\nD,open\n")
    shown = {
        switch.name: info.rest.switched(switch.name, switch.states[0]) for switch in info.skeleton.switches
    }
    write_poses(root / "poses.csv", info.skeleton, shown)
    app(
        [
            "animate",
            str(MODEL),
            "--poses",
            str(root / "poses.csv"),
            "--between",
            "0",
            "-o",
            str(root / "clip"),
        ],
        standalone_mode=False,
    )
    with Image.open(folder / "01.png") as picture:
        for suffix in ("png", "gif", "webp", "tif"):
            picture.save(root / f"art.{suffix}", save_all=True, append_images=[picture.rotate(90)])
    return root


def draw_model(path):
    renderer = Renderer.load(path)
    info = renderer.info
    for pose in (info.rest, *(info.rest.switched(s.name, s.states[0]) for s in info.skeleton.switches[:1])):
        renderer.render(pose).on(info.canvas)
    write_poses(path.with_name("out.csv"), info.skeleton, info.poses)


def attach_and_add(path):
    with_attachments(Renderer.load(MODEL).model, path.parent)
    add_rows(path.parent, [{"kind": "frame", "label": "more", "file": "a/b.png"}])


def speak(path):
    cues = read_cues(path)
    spoken(cues, dict.fromkeys(cues.names, ""), 1, 24)


def follow(path):
    skeleton = read_info(MODEL).skeleton
    follow_through(skeleton, list(read_poses(path, skeleton).values()), {"Head": Spring()}, 24, True)


def peel(path):
    list(drawings_in(path, Poses.AUTO, print))


def pose_obj(path):
    obj = read_obj(path)
    sample_surface(obj.mesh, 16)
    Template(obj, np.ones((len(obj.mesh.vertices), 1)), path.parent / "out").posed(np.eye(3, 4)[None])


def pack(path):
    export_sheet([read_clip(path.parent)[0]], path.parent.with_name("sheet.png"), SheetSettings())


READERS = [
    ("m.safetensors", in_header, draw_model),
    ("art.psd", in_bytes, peel),
    ("art.ora", in_bytes, peel),
    ("art.ora", in_stack, peel),
    *(
        (f"art.{kind}", in_bytes, lambda path: list(read_frames(path)))
        for kind in ("png", "gif", "webp", "tif")
    ),
    *(
        (f"pip/keypoints{part}.csv", in_words, lambda path: read_character(path.parent))
        for part in ("", "_skeleton", "_layers")
    ),
    ("pip/attachments.csv", in_words, attach_and_add),
    (
        "imported/imports/sources.json",
        in_words,
        lambda path: import_drawings([path.parents[2] / "pip/01.png"], path.parents[1]),
    ),
    ("poses.csv", in_words, follow),
    ("clip/clip.json", in_words, pack),
    ("walk.bvh", in_words, read_bvh),
    ("roof.obj", in_words, pose_obj),
    ("walk.glb", in_scene, read_glb),
    ("cvat/annotations.xml", in_words, lambda path: read_labels(path.parent)),
    ("line.tsv", in_words, speak),
    ("line.dat", in_words, speak),
    ("shapes.csv", in_words, lambda path: read_table(path, ["X", "D"], ["", "open"])),
]


@pytest.mark.parametrize(("name", "damage", "use"), READERS, ids=[f"{n} {d.__name__}" for n, d, _ in READERS])
def test_a_damaged_file_is_used_or_gives_a_message(good, tmp_path, name, damage, use):
    path = shutil.copytree(good, tmp_path / "copy") / name
    whole, crashes = path.read_bytes(), {}
    use(path)
    for seed in range(DAMAGES):
        path.write_bytes(damage(whole, random.Random(seed)))
        try:
            use(path)
        except (CharacterGANError, OSError):
            pass
        except Exception as error:
            ours = [
                call
                for call in traceback.extract_tb(error.__traceback__)
                if "site-packages" not in call.filename
            ]
            crashes.setdefault(f"{ours[-1].filename}:{ours[-1].lineno}", (seed, repr(error)[:100]))
    assert not crashes, "\n".join(map(str, crashes.items()))
