import numpy as np
import pytest

from charactergan.attaching.attach import attach
from charactergan.character.folder import read_character
from charactergan.character.poses_file import read_poses, write_poses
from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.rendering.draft import draft
from charactergan.rendering.renderer import Renderer
from charactergan.training.loop import train
from tests.engine import decibels
from tests.parts.painting import area_of, frame
from tests.puppet.figures import COAT, REST, SLEEVE, turned


def train_with(model, text):
    model.with_name("part_settings.csv").write_text(text)
    train(read_character(model.parent), model)


def test_a_part_goes_where_the_last_row_puts_it(model):
    across = turned(REST, Left_Shoulder=50)
    behind = area_of(SLEEVE, frame(model, across))
    train_with(model, "Left-Arm,behind,Left-Leg\nLeft-Hand,in front of,Trunk\n")
    assert area_of(SLEEVE, frame(model, across)) > behind + 150


def test_a_rigid_part_follows_its_first_bone_and_does_not_bend(model):
    straight, bent = turned(REST, Right_Shoulder=60), turned(REST, Right_Shoulder=60, Right_Elbow=70)
    soft = frame(model, straight)
    assert decibels(frame(model, bent), soft) < 30
    train_with(model, "Setting;Part\nRigid;right-arm\n")
    assert decibels(frame(model, bent), soft) > 35


def test_a_removable_part_is_invisible_in_the_poses_that_say_so(model):
    train_with(model, "Right-Arm,removable\n")
    attach(model, model.parent)
    skeleton, file = read_info(model).skeleton, model.parent.parent / "poses.csv"
    write_poses(file, skeleton, {"1": REST})
    file.write_text(file.read_text() + "(Right-Arm):invisible,,,1\n")
    pose, renderer = read_poses(file, skeleton)["1"], Renderer.load(model)
    assert renderer.render(pose).pose.switches == pose.switches
    with_arm, without = frame(model, REST), frame(model, pose)
    assert area_of(SLEEVE, without[:, :140]) == 0 < area_of(SLEEVE, with_arm[:, :140])
    assert area_of(COAT, without) > area_of(COAT, with_arm) + 100
    assert np.array_equal(without[:, 145:], with_arm[:, 145:])
    assert area_of(SLEEVE, draft(renderer, pose, 1).on(renderer.info.canvas)[:, :100]) == 0


@pytest.mark.parametrize(
    ("text", "message"), [("Cape,rigid", 'no part "Cape"'), ("Head,rigid\nHead,behind", r"csv.*2: a row is")]
)
def test_a_mistake_is_told(model, text, message):
    with pytest.raises(CharacterGANError, match=message):
        train_with(model, text)


def test_a_setting_for_the_part_behind_does_no_harm_once_that_has_a_name_of_its_own(model):
    before = frame(model, REST)
    train_with(model, "Behind,in front of,Left-Leg\n")
    assert decibels(frame(model, REST), before) > 40
