import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from charactergan.character.folder import read_character
from charactergan.character.poses_file import write_poses
from charactergan.character.timing import Timing
from charactergan.core.canvas import Canvas
from charactergan.core.masks import distance_to
from charactergan.core.plane import as_complex, as_pairs
from charactergan.errors import CharacterGANError
from charactergan.model.model_file import load_model
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from charactergan.rigs.clip import RigClip
from charactergan.rigs.export import export_rig
from charactergan.training.loop import train
from charactergan.training.metrics import blemish, blemished
from samples.draw_pip import SKELETON, clip_poses
from tests.engine import SAMPLES, point
from tests.parts.painting import write_folder
from tests.puppet.figures import CANVAS, REST, doll, turned
from tests.rigs.playback import Player, every_feature

STAGE = Canvas(-300, -100, 1100, 750)
FEATURES = every_feature()
WALK = list(clip_poses("walk").values())[::4]
PLAIN = FEATURES["plain"]


@pytest.fixture(scope="module")
def player(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("rig") / "pip.glb"
    dash = [pose.with_points(pose.points + np.array([20 * n, 0])) for n, pose in enumerate(WALK)]
    clips = [
        RigClip("features", list(FEATURES.values())),
        RigClip("walk", WALK, loop=True),
        RigClip("twos", WALK, step=2),
        RigClip("dash", dash, loop=True),
    ]
    assert export_rig(sample.model, clips, path)[1] == []
    return Player(path)


def hand(player, clip, frame):
    return player.on_canvas(player.matrices(clip, frame / 24)[player.names.index("Right-Hand_Tip"), :, 3])


@pytest.mark.parametrize("name", FEATURES)
def test_an_engine_shows_what_we_draw(player, sample, name):
    theirs = player.picture("features", list(FEATURES).index(name) / 24, STAGE)
    assert blemish(theirs, sample.render(FEATURES[name]).on(STAGE)) < 0.15


def test_a_patch_erases_what_it_replaces(player, sample):
    fist, hand = (sample.render(FEATURES["back"].switched("Right-Hand", s)).on(STAGE) for s in ("fist", ""))
    theirs = player.picture("features", (len(FEATURES) - 1) / 24, STAGE)
    fingers = (hand[..., 3] > 200) & (fist[..., 3] < 50)
    assert fingers.sum() > 30
    assert theirs[fingers, 3].mean() < 80


def test_turning_a_bone_bends_the_limb(player, sample):
    points, elbow, end = (
        as_complex(PLAIN.points),
        as_complex(point(PLAIN, "Left-Elbow")),
        SKELETON.index_of("Left-Hand"),
    )
    points[end] = elbow + (points[end] - elbow) * -1j
    bent = sample.render(PLAIN.with_points(as_pairs(points))).on(STAGE)
    theirs = player.picture("features", 0, STAGE, {"Left-Elbow_to_Left-Hand": 90})
    assert blemished(theirs, bent).sum() < 0.2 * blemished(player.picture("features", 0, STAGE), bent).sum()


def test_bones_lie_on_the_keypoints_and_move_smoothly_between_frames(player):
    for frame, pose in enumerate(WALK):
        assert abs(hand(player, "walk", frame) - as_complex(point(pose, "Right-Hand"))) < 8
    first, last = hand(player, "walk", 0), hand(player, "walk", len(WALK) - 1)
    assert abs(hand(player, "walk", len(WALK) - 0.5) - (first + last) / 2) < 0.25 * abs(first - last)
    assert player.length("walk") == pytest.approx(len(WALK) / 24)


@pytest.mark.parametrize(
    ("clip", "frame", "held"),
    [("features", 0.8, 0), ("twos", 1.8, 0), ("dash", len(WALK) - 0.2, len(WALK) - 1)],
)
def test_nothing_is_interpolated_into_a_mirror_image_a_step_or_a_jump_back(player, clip, frame, held):
    assert hand(player, clip, frame) == pytest.approx(hand(player, clip, held), abs=0.01)


def test_colour_goes_on_past_the_outline(player):
    alpha = player.atlas[..., 3]
    beside = (alpha[:, 1:] == 0) & (alpha[:, :-1] > 8)
    assert np.abs(np.diff(player.atlas[..., :3].astype(int), axis=1))[beside].mean() < 10


def test_the_command_names_clips_after_their_files_and_keeps_their_timing(sample, tmp_path):
    poses, output = tmp_path / "häu ptling.csv", tmp_path / "new" / "pip.GLB"
    write_poses(poses, SKELETON, {"a": WALK[0], "b": WALK[2]}, Timing(True, ((1, "step"),), {0: 3}))
    arguments = ["rig", SAMPLES / "pip.safetensors", "--poses", poses, "-o", output, "--fps", "10"]
    subprocess.run([sys.executable, "-m", "charactergan", *arguments], check=True)
    played = Player(output)
    assert played.animations["häu ptling"].extras == {"loop": True, "events": [{"name": "step", "time": 0.4}]}
    assert played.length("häu ptling") == pytest.approx(0.5)


def test_names_stay_text_in_a_godot_scene(sample, tmp_path):
    names = ['a"]\n[node name="x', "a/b", "a:b", "RESET"]
    export_rig(
        sample.model, [RigClip(name, [PLAIN], events=[(0, name)]) for name in names], tmp_path / "a.tscn"
    )
    lines = (tmp_path / "a.tscn").read_text().splitlines()
    assert not any(line.startswith('[node name="x') for line in lines)
    listed = [line.partition(": SubResource")[0] for line in lines if ': SubResource("clip_' in line]
    assert listed == ['&"RESET"', r'&"a\"]\n_node name=\"x"', '&"a_b"', '&"a_b_2"', '&"RESET_2"']


def repaint(path):
    with Image.open(path) as image:
        image.putpixel((0, 0), (1, 2, 3, 4))
        image.save(path)


@pytest.mark.parametrize(
    ("name", "edited", "edit"),
    [
        (
            "pip.glb",
            "pip.glb",
            lambda path: path.write_bytes(path.read_bytes().replace(b"CharacterGAN", b"Blender glTF")),
        ),
        ("pip.tscn", "pip.tscn", lambda path: path.write_text(path.read_text() + '[node name="Mine"]\n')),
        ("pip.tscn", "pip.atlas.png", repaint),
    ],
)
def test_it_replaces_its_own_export_but_not_an_edited_one(sample, tmp_path, name, edited, edit):
    for pose in WALK[:2]:
        export_rig(sample.model, [RigClip("a", [pose])], tmp_path / name)
    edit(tmp_path / edited)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(CharacterGANError, match=f"{edited} is in the way"):
        export_rig(sample.model, [RigClip("b", [PLAIN])], tmp_path / name)
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    ("clips", "name", "message"),
    [
        ([RigClip("a", [PLAIN])], "pip.fbx", "name a .glb file"),
        ([RigClip("a", [PLAIN]), RigClip("A", [PLAIN])], "pip.glb", "2 clips are called"),
        ([RigClip("a", [FEATURES["gone"]])], "pip.glb", "nothing to export"),
        ([RigClip("a", [PLAIN, PLAIN.switched("Hat", "on")])], "pip.glb", "'a', frame 2: .* no switch"),
    ],
)
def test_what_cannot_be_exported_is_refused_with_the_reason(sample, tmp_path, clips, name, message):
    with pytest.raises(CharacterGANError, match=message):
        export_rig(sample.model, clips, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_model_without_parts_must_be_trained_again(tmp_path):
    model = load_model(Path(__file__).parents[1] / "model" / "format-2.safetensors")
    with pytest.raises(CharacterGANError, match="Train it again"):
        export_rig(model, [RigClip("a", [model.info.rest])], tmp_path / "pip.glb")


def test_it_says_what_it_could_not_hold(sample, tmp_path):
    clip = RigClip("a", [PLAIN])
    (loss,) = export_rig(sample.model, [clip], tmp_path / "pip.glb", RenderSettings(refine=True))[1]
    assert "without refinement" in loss


def test_an_invisible_part_leaves_no_trace(tmp_path):
    folder, parts = write_folder(tmp_path, doll(REST)), ("Right-Arm", "Left-Leg", "Head", "Trunk")
    (folder / "part_settings.csv").write_text("".join(f"{part},removable\n" for part in parts))
    renderer, bent = Renderer(train(read_character(folder), None)), turned(REST, Right_Elbow=80, Left_Knee=60)
    poses = [bent, *(bent.switched(part, "invisible") for part in parts)]
    export_rig(renderer.model, [RigClip("a", poses)], tmp_path / "doll.glb")
    player = Player(tmp_path / "doll.glb")
    for frame, pose in enumerate(poses):
        ours = renderer.render(pose).on(CANVAS)
        away = distance_to(ours[..., 3] > 0) > 3
        assert not player.picture("a", frame / 24, CANVAS)[away, 3].any()
