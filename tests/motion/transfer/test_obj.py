import re

import numpy as np
import pytest

from charactergan.errors import CharacterGANError
from charactergan.motion.transfer import mesh
from charactergan.motion.transfer.obj import read_obj
from charactergan.motion.transfer.obj_template import Template

CLEAN = """# a roof
mtllib roof tiles.mtl
o Roof
v 0 0 0 1 0.5 0
v 1.5 0 0
v 1.5 1 0
v 0 1 0
v 0.5 2 0
vt 0 0
vt 1 1
vn 0 0 1
g Wall
usemtl Brique
f 1/1/1 2/2/1 3/2/1 4/1/1
g Gable
s 1
f 4//1 3//1 5//1
l 1 5
"""
SAVED = {
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs and indents": re.sub(r"(?m)^([vf]) ", r"  \1\t ", CLEAN),
    "decimal commas": CLEAN.replace(".5", ",5"),
    "exponents": CLEAN.replace("1.5", "+15E-1"),
    "counted back": CLEAN.replace("4//1 3//1 5//1", "-2//-1 -3//-1 -1//-1"),
    "continued": CLEAN.replace(" 3/2/1", " \\\n3/2/1"),
    "comments": CLEAN.replace("5//1", "5//1 # the top").replace("2 0\n", "2 0# tip\n"),
    "no last line break": CLEAN.removesuffix("\nl 1 5\n"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roof.obj").write_bytes(text.encode(encoding))
        return read_obj(tmp_path / "roof.obj")

    return read


def bent(obj, folder):
    """The tip goes with a bone that turns a quarter about X; the others are moved along."""
    transforms = np.array([np.eye(3, 4), [[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0]]])
    transforms[0, 0, 3] = -123.25
    return Template(obj, np.eye(2, dtype=np.float32)[[0, 0, 0, 0, 1]], folder).posed(transforms)


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_file_is_read_and_posed_however_it_was_saved(read, text, tmp_path):
    obj = read(text)
    assert obj.mesh.vertices.tolist() == [[0, 0, 0], [1.5, 0, 0], [1.5, 1, 0], [0, 1, 0], [0.5, 2, 0]]
    assert obj.mesh.triangles.tolist() == [[0, 1, 2], [0, 2, 3], [3, 2, 4]]
    posed = read(bent(obj, tmp_path).decode())
    assert posed.mesh.vertices[[1, 4]].tolist() == [[-121.75, 0, 0], [0.5, 0, 2]]
    assert posed.normals[posed.corners[-2:, 1]].tolist() == [[0, 0, 1], [0, -1, 0]]


def test_uvs_colours_groups_and_materials_are_kept(read, tmp_path):
    (tmp_path / "roof tiles.mtl").touch()
    text = bent(read(CLEAN.replace("Brique", "Brûlée"), "cp1252"), tmp_path / "out").decode("cp1252")
    expected = CLEAN.replace("Brique", "Brûlée").replace("mtllib ", "mtllib ../")
    others = [[line for line in t.splitlines() if not re.match("vn? |f |#", line)] for t in (text, expected)]
    assert others[0] == others[1]
    assert re.search(r"\nv .* 1 0.5 0\n", text)
    assert re.search(r"usemtl Brûlée\nf 1/1/\d 2/2/\d 3/2/\d 4/1/\d\n", text)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("v 1.5 1 0", "v 1.5 1", "line 6: three numbers"),
        ("v 0 1 0", "v 0 nan 0", "line 7: three numbers"),
        ("v 0 1 0", "v ", "line 7: three numbers"),
        ("5//1", "6//1", "line 17: there is no vertex 6"),
        ("5//1", "-6//1", "line 17: there is no vertex -6"),
        ("5//1", "5//2", "line 17: there is no normal 2"),
        ("2/2/1", "two", "line 14: a face's corners"),
        ("\nv ", "\n# ", "not an OBJ file"),
    ],
)
def test_a_fault_is_named_with_its_line(read, old, new, message):
    with pytest.raises(CharacterGANError, match=rf"roof\.obj.*{message}"):
        read(CLEAN.replace(old, new))


def test_a_mesh_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(mesh, "MAX_MESH_VERTICES", 4)
    with pytest.raises(CharacterGANError, match="too dense"):
        read(CLEAN)
