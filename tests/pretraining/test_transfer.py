import numpy as np
import pygltflib as gltf
import pytest
import torch
from scipy.spatial.transform import Rotation

from charactergan.errors import CharacterGANError
from charactergan.motion.transfer.anatomy import BONES, PARENTS, among
from charactergan.motion.transfer.model import PoseTransfer, load_model
from charactergan.motion.transfer.networks import POINTS, GraphLayer, NetworkSizes, graph_of
from charactergan.motion.transfer.rigged import skinned
from pretraining.transfer.__main__ import Ablation, train
from pretraining.transfer.batches import Batches
from pretraining.transfer.examples import example_of
from pretraining.transfer.generated import generated_example
from pretraining.transfer.gltf import read_glb
from pretraining.transfer.loop import PRESETS, Recipe
from pretraining.transfer.losses import WEIGHTS, transfer_losses
from pretraining.transfer.measure import pmd
from tests.motion.transfer.mannequin import LANKY, STOCKY, STRIDE, Mannequin

TINY = NetworkSizes((8, 8, 8), (16,), 8, 8, (16,))


def write_glb(path, mannequin):
    """With one clip, from rest to twice the stride."""
    file, blob = gltf.GLTF2(), bytearray()

    def stored(values, kind, dtype="<f4"):
        data = np.array(values, dtype)
        file.bufferViews.append(gltf.BufferView(buffer=0, byteOffset=len(blob), byteLength=data.nbytes))
        component = {"<f4": gltf.FLOAT, "<u2": gltf.UNSIGNED_SHORT, "<u4": gltf.UNSIGNED_INT}[dtype]
        file.accessors.append(
            gltf.Accessor(bufferView=len(file.accessors), componentType=component, count=len(data), type=kind)
        )
        blob.extend(data.tobytes())
        return len(file.accessors) - 1

    names, clip, unbind = list(mannequin.bones), gltf.Animation(name="Stride"), []
    for index, (name, (parent, joint)) in enumerate(mannequin.bones.items()):
        offset = np.subtract(joint, mannequin.bones[parent][1] if parent else 0)
        children = [names.index(child) for child, (above, _) in mannequin.bones.items() if above == name]
        file.nodes.append(gltf.Node(name=name, translation=offset.tolist(), children=children))
        unbind.append(np.vstack([np.eye(3, 4), [*np.negative(joint), 1]]))
        keys = Rotation.from_rotvec(np.outer([0, 2], STRIDE.get(name, (0, 0, 0)))).as_quat()
        clip.samplers.append(
            gltf.AnimationSampler(input=stored([0, 0.2], "SCALAR"), output=stored(keys, "VEC4"))
        )
        target = gltf.AnimationChannelTarget(node=index, path="rotation")
        clip.channels.append(gltf.AnimationChannel(sampler=index, target=target))
    first = np.eye(4)[[0] * len(mannequin.rest)]
    attributes = gltf.Attributes(
        POSITION=stored(mannequin.rest, "VEC3"),
        JOINTS_0=stored(first * np.array(mannequin.owners)[:, None], "VEC4", "<u2"),
        WEIGHTS_0=stored(first, "VEC4"),
    )
    indices = stored(mannequin.triangles.ravel(), "SCALAR", "<u4")
    file.meshes = [gltf.Mesh(primitives=[gltf.Primitive(attributes=attributes, indices=indices)])]
    file.skins = [gltf.Skin(joints=list(range(len(names))), inverseBindMatrices=stored(unbind, "MAT4"))]
    file.nodes.append(gltf.Node(mesh=0, skin=0))
    file.animations, file.buffers = [clip], [gltf.Buffer(byteLength=len(blob))]
    file.set_binary_blob(bytes(blob))
    file.save_binary(path)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("characters")
    for name, build in (("a_lanky", LANKY), ("a_stocky", STOCKY), ("b_lanky", LANKY)):
        write_glb(folder / f"{name}.glb", Mannequin(**build))
    return folder


@pytest.fixture(scope="module")
def characters(folder):
    return [(character, example_of(character)) for character in map(read_glb, sorted(folder.glob("a*")))]


def test_a_glb_file_plays_as_it_was_animated(characters):
    (character, example), lanky = characters[0], Mannequin(**LANKY)
    middle = skinned(character.mesh.vertices, character.weights, character.clips["Stride"][1])
    np.testing.assert_allclose(middle, lanky.posed(), atol=1e-5)
    assert [BONES[bone] for bone in example.weights.argmax(1)] == [list(lanky.bones)[k] for k in lanky.owners]


def test_every_loss_has_a_gradient_and_training_lowers_them(characters):
    torch.manual_seed(0)
    model = PoseTransfer(TINY)
    batches = Batches([example for _, example in characters], 2 * POINTS, True, torch.device("cpu"))
    optimiser, totals = torch.optim.Adam(model.parameters(), 1e-2), []
    for _ in range(8):
        torch.manual_seed(0)  # the same batch each time
        terms = transfer_losses(model, batches, 1)
        assert {name for name, term in terms.items() if term.requires_grad} == set(WEIGHTS)
        totals.append(sum(WEIGHTS[name] * term for name, term in terms.items()))
        optimiser.zero_grad()
        totals[-1].backward()
        optimiser.step()
    assert totals[-1] < 0.9 * totals[0]
    assert all(parameter.grad.any() for parameter in model.parameters())


def test_a_graph_layer_computes_the_same_while_it_learns():
    cloud = torch.randn(2, POINTS, 6, generator=torch.manual_seed(0))
    layer, neighbours = GraphLayer(6, 8, torch.nn.Identity), graph_of(cloud)[:, 0]
    torch.testing.assert_close(layer(cloud, neighbours), layer.eval()(cloud, neighbours), atol=1e-3, rtol=0)


def test_generated_characters_vary_and_have_their_flesh_about_their_bones():
    hips, limbs = [], among("upper_arm", "forearm", "hand", "thigh", "shin")
    for example in map(generated_example, range(30)):
        vertices, weights = example.mesh.vertices, example.weights
        np.testing.assert_allclose(weights.sum(1), 1)
        assert np.linalg.det(vertices[example.mesh.triangles] - vertices.mean(0)).sum() > 0  # not inside out
        for child in np.flatnonzero(limbs[list(PARENTS)]):
            bone = PARENTS[child]
            middle = np.average(vertices, 0, weights[:, bone])
            start, end = example.joints[[bone, child]]
            assert 0 < (middle - start) @ (end - start) < (end - start) @ (end - start)
            assert middle[0] * start[0] > 0
        hips.append(example.hip_height / np.ptp(vertices[:, 1]))
    assert min(hips) < 0.3 < 0.5 < max(hips)


def test_the_shipped_weights_beat_both_baselines_on_strangers(characters):
    distances = pmd(load_model(), characters, lambda done: None)
    assert distances["Result"] < min(3, distances["Transforms copied"], distances["Target at rest"] / 2)


def test_the_command_trains_and_measures_what_it_held_out(folder, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(PRESETS, "small", Recipe(TINY, 1, 1e-3, steps=2, tuning_steps=2, generated=2))
    weights = tmp_path / "weights.safetensors"
    train(folder, weights, hold_out=["a_"], without=[Ablation.TRANSFORMS])
    assert "Target at rest: PMD" in capsys.readouterr().out
    assert not load_model(weights).design.sees_transforms
    assert b"b_lanky" in weights.read_bytes()
    assert b"a_lanky" not in weights.read_bytes()


def test_the_command_replaces_only_weights(folder):
    with pytest.raises(CharacterGANError, match=r"a_lanky\.glb"):
        train(folder, folder / "a_lanky.glb")


@pytest.mark.parametrize("share", [0, 0.05, 0.9])
def test_a_cut_off_file_is_named(folder, tmp_path, share):
    data = (folder / "a_lanky.glb").read_bytes()
    (tmp_path / "cut.glb").write_bytes(data[: int(share * len(data))])
    with pytest.raises(CharacterGANError, match=r"cut\.glb: not a whole GLB file"):
        read_glb(tmp_path / "cut.glb")
