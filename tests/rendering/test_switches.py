"""The sample's patches, sword and smear, against the script that draws any pose of it exactly."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from charactergan.character.pictures import read_picture
from charactergan.core.canvas import Canvas
from charactergan.errors import CharacterGANError
from charactergan.rendering.draft import draft
from charactergan.rendering.frame import RenderSettings
from samples.attachments import SMEAR
from samples.draw_pip import clip_poses, draw
from samples.face import MOUTHS
from samples.rig import Stance
from samples.sword import LENGTH
from tests.engine import SAMPLES, moved, picture, point

WALKING, LAUGHING = clip_poses("walk")["walk_004"], clip_poses("wave")["wave_005"]
WIDE = Canvas(-200, -200, 1000, 1000)
PLAIN = RenderSettings()


def unlike(a, b):
    """Where two pictures differ at a glance, and by more than a sliver along an edge."""
    difference = cv2.absdiff(*(cv2.cvtColor(each, cv2.COLOR_RGBA2mRGBA) for each in (a, b))).max(2)
    return cv2.erode((difference > 40).view(np.uint8), np.ones((2, 2))) > 0


def steel(pixels):
    return (pixels[..., 3] > 200) & (pixels[..., 2] > 215) & (pixels[..., 2] > pixels[..., 0] + 15.0)


def wrong_share(sample, plain, switched, settings=PLAIN):
    """Of what the switches change in the true picture."""
    true = draw(switched)
    changed = unlike(draw(plain), true)
    near = cv2.dilate(changed.view(np.uint8), np.ones((7, 7))) > 0
    return (unlike(picture(sample, switched, settings), true) & near).sum() / changed.sum()


@pytest.mark.parametrize("mouth", MOUTHS)
def test_each_mouth_replaces_the_one_of_another_drawn_state(sample, mouth):
    assert wrong_share(sample, LAUGHING, LAUGHING.switched("Mouth", mouth)) < 0.25  # with no patch, 1


@pytest.mark.parametrize("pose", [WALKING, LAUGHING.flipped(256)], ids=["walking", "mirrored"])
@pytest.mark.parametrize("refine", [False, True])
def test_mouth_eyes_and_hand_switch_each_by_itself_and_together(sample, pose, refine):
    together, settings = pose, RenderSettings(refine=refine)
    for switch, state in [("Mouth", "D"), ("Eyes", "blink"), ("Right-Hand", "fist")]:
        together = together.switched(switch, state)
    assert wrong_share(sample, pose, together, settings) < 0.1
    alone = unlike(picture(sample, pose.switched("Eyes", "blink"), settings), picture(sample, pose, settings))
    assert np.ptp(np.nonzero(alone)[0]) < 60


def test_a_fist_takes_the_fingers_away(sample):
    pose = Stance(near_arm=(-70, 0), tail=(-40, 0), scarf=10).pose()
    fist = pose.switched("Right-Hand", "fist")
    fingers = (draw(pose)[..., 3] == 255) & (draw(fist)[..., 3] == 0)
    assert picture(sample, pose)[fingers, 3].mean() > 200
    assert picture(sample, fist)[fingers, 3].mean() < 40


def test_a_hand_in_front_covers_the_mouth(sample):
    pose = Stance(near_arm=(112, 40)).pose()
    x, y = point(pose, "Right-Hand").astype(int)
    palm = slice(y - 5, y + 5), slice(x - 5, x + 5)
    talking = pose.switched("Mouth", "D")
    assert unlike(*(draw(replace(p, layers=(5, *p.layers[1:]))) for p in (pose, talking)))[palm].mean() > 0.5
    assert not unlike(picture(sample, talking), picture(sample, pose))[palm].any()


def test_a_sword_swings_from_behind_the_head_to_in_front_of_the_body_and_never_bends(sample):
    pose = Stance(near_arm=(90, 0)).pose()
    body = sample.render(pose).on(WIDE)[..., 3] == 255
    blade = steel(read_picture(SAMPLES / "pip/attachments/Weapon/sword.png")).sum()
    hand = complex(*point(pose, "Right-Hand")) - complex(WIDE.left, WIDE.top)
    for turn in range(-90, 91, 30):
        seen = steel(sample.render(pose.switched("Weapon", "sword", 3, turn)).on(WIDE))
        seen = cv2.morphologyEx(seen.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
        along = (np.argwhere(seen) @ (1j, 1) - hand) / np.exp(1j * np.radians(turn))
        assert len(along) == pytest.approx(blade, rel=0.15)
        assert np.abs(along.imag).max() < 14
        assert along.real.max() == pytest.approx(LENGTH, abs=8)
    behind, in_front = (
        unlike(
            sample.render(pose.switched("Weapon", "sword", layer, turn)).on(WIDE),
            sample.render(pose).on(WIDE),
        )
        for layer, turn in [(1, -90), (None, 120)]
    )
    head = cv2.circle(np.zeros(body.shape, np.uint8), (point(pose, "Head") + 200).astype(int), 50, 1, -1) > 0
    assert behind.any()
    assert not behind[head].any()
    assert in_front[body].sum() > 1000


def test_the_correction_moves_a_prop_with_its_hand_and_does_not_count_it(sample):
    torn = moved(WALKING, "Right-Hand", (-150, 0))
    bare, armed = sample.render(torn), sample.render(torn.switched("Weapon", "sword"))
    assert np.array_equal(bare.pose.points, armed.pose.points)
    assert not np.array_equal(torn.points, armed.pose.points)
    assert armed.whole
    assert np.array_equal(armed.on(WIDE), sample.render(armed.pose, RenderSettings(fix=False)).on(WIDE))


def test_a_drawn_frame_is_its_picture_exactly_and_follows_its_keypoint(sample):
    smear, pose = (
        read_picture(SAMPLES / "pip/attachments/Frame/smear.png"),
        SMEAR.pose().switched("Frame", "smear"),
    )
    assert np.array_equal(
        picture(sample, pose.switched("Weapon", "sword"), RenderSettings(refine=True)), smear
    )
    assert np.array_equal(picture(sample, pose.flipped(256)), smear[:, ::-1])
    away = sample.render(pose.with_points(pose.points + np.array([900.2, 0])))
    assert np.array_equal(away.on(Canvas(900, 0, 512, 512)), smear)


DRESSED = [
    WALKING.switched("Weapon", "sword", turn=60).switched("Mouth", "D"),
    WALKING.switched("Weapon", "sword", 0, 100).flipped(100),
    WALKING.switched("Frame", "smear"),
]


@pytest.mark.parametrize("pose", DRESSED)
def test_bounds_and_drafts_hold_what_the_frame_does(sample, pose):
    frame, small = sample.render(pose), draft(sample, pose, 2)
    assert sample.bounds([pose]).holds(frame.box)
    assert not sample.bounds([replace(pose, switches=())]).holds(frame.box)
    shrunk = cv2.resize(frame.on(WIDE), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    assert unlike(small.on(Canvas(-100, -100, 500, 500)), shrunk).sum() < 30


@pytest.mark.parametrize("pose", DRESSED)
def test_the_layers_passes_add_up_to_the_frame(sample, pose):
    total = np.zeros((WIDE.height, WIDE.width, 4))
    for layer in sample.info.layers:
        front = cv2.cvtColor(sample.render(pose, RenderSettings(layer=layer)).on(WIDE), cv2.COLOR_RGBA2mRGBA)
        total = front + total * (1 - front[..., 3:] / 255)
    stacked = cv2.cvtColor(total.round().astype(np.uint8), cv2.COLOR_mRGBA2RGBA)
    assert unlike(stacked, sample.render(pose).on(WIDE)).sum() < 30


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        (("Nose", "red"), 'no switch "Nose". It has Mouth'),
        (("Mouth", "Z"), 'no state "Z". The choices are A, B'),
        (("Mouth", "A", 2), "no prop"),
        (("Weapon", "sword", None, np.nan), "needs a turn"),
    ],
)
def test_what_the_model_lacks_is_named(sample, choice, cause):
    with pytest.raises(CharacterGANError, match=cause):
        sample.render(WALKING.switched(*choice))
