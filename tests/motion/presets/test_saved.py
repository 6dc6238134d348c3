import json

import numpy as np
import pytest

from charactergan.errors import CharacterGANError
from charactergan.motion.presets.catalogue import move_called
from charactergan.motion.presets.measuring import move_of
from charactergan.motion.presets.move_file import read_move, write_move
from charactergan.motion.presets.performing import Style, perform
from tests.motion.presets.figures import points_of
from tests.motion.presets.test_moves import FIGURES, performed, worst_slide


def saved(path, name, clip):
    write_move(path, move_of(FIGURES[name], clip.poses, 24, clip.loop, clip.events), FIGURES[name].kind)
    return read_move(path, FIGURES[name].kind)


@pytest.mark.parametrize("name", ["pip", "no toes", "swordsman", "front", "quadruped", "slime"])
@pytest.mark.parametrize("move", ["walk", "jump", "attack"])
def test_a_saved_clip_comes_back_on_its_own_character(tmp_path, name, move):
    clip, figure = performed(name, move), FIGURES[name]
    again = perform(saved(tmp_path / "a.json", name, clip), figure, 24, Style())
    assert (again.loop, again.events) == (clip.loop, clip.events)
    assert (
        np.delete(np.abs(points_of(again) - points_of(clip)), list(figure.trailing), axis=1).max()
        < 0.03 * figure.height
    )


@pytest.mark.parametrize("root_motion", [False, True])
def test_a_walk_saved_from_stumps_keeps_the_feet_of_stilts_planted(tmp_path, root_motion):
    move = saved(tmp_path / "a.json", "stumps", performed("stumps", "walk", root_motion=root_motion))
    clip = perform(move, FIGURES["stilts"], 24, Style(), root_motion=True)
    assert worst_slide("stilts", points_of(clip)) < 1.5
    assert clip.ground_speed == pytest.approx(performed("stilts", "walk").ground_speed, rel=0.05)


def test_a_death_saved_from_stumps_lays_stilts_on_the_ground(tmp_path):
    stilts = FIGURES["stilts"]
    clip = perform(saved(tmp_path / "a.json", "stumps", performed("stumps", "death")), stilts, 24, Style())
    assert -stilts.ground - clip.poses[-1].points[stilts.hind, 1].mean() < 0.1 * stilts.height


def test_hidden_keypoints_and_turning_round_are_saved_without_harm(tmp_path):
    clip, figure = performed("pip", "walk"), FIGURES["pip"]
    clip.poses[3].points[figure.skeleton.index_of("Left-Hand")] = np.nan
    clip.poses[5] = clip.poses[5].flipped(clip.poses[5].points[clip.poses[5].anchor(figure.skeleton), 0])
    again = perform(saved(tmp_path / "a.json", "pip", clip), figure, 24, Style())
    assert np.isfinite(points_of(again)).all()
    errors = points_of(again)[5] - points_of(performed("pip", "walk"))[5]
    assert np.abs(np.delete(errors, figure.trailing, axis=0)).max() < 4


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"kind": "bird"}, "for a bird"),
        ({"charactergan_preset": 2}, "newer"),
        ({"length": float("nan")}, "damaged"),
        ({"curves": {"hips": [[1, 0, 0], [0, 0, 0]]}}, "keys of hips"),
        ({"curves": {"hips": []}}, "damaged"),
        ({"events": [[99, "hit"]]}, "outside"),
    ],
)
def test_a_preset_that_cannot_be_used_says_why(tmp_path, change, cause):
    path = tmp_path / "a.json"
    write_move(path, move_called("hurt", "biped_side"), "biped_side")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(CharacterGANError, match=rf"a\.json.*{cause}"):
        read_move(path, "biped_side")


def test_a_preset_never_replaces_another_kind_of_file(tmp_path):
    (tmp_path / "sheet.json").write_text('{"frames": []}')
    with pytest.raises(CharacterGANError, match="in the way"):
        write_move(tmp_path / "sheet.json", move_called("hurt", "biped_side"), "biped_side")
