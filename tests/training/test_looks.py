"""What training finds out from the drawings by itself."""

from dataclasses import replace

import cv2
import numpy as np

from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton
from samples.draw_pip import clip_poses, draw, drawn_poses
from tests.engine import SIZE, changed, character_of, decibels, picture, point, trained

POSES = drawn_poses(14, SIZE)
UNSEEN = list(clip_poses("walk", SIZE).values())[2::8]


def facing_left(pose):
    return replace(pose.flipped(SIZE / 2), mirrored=False)


def with_a_badge_on_the_left(pose):
    if point(pose, "Tail-Tip")[0] < point(pose, "Torso")[0]:
        return draw(pose, SIZE)
    pixels = draw(replace(pose, mirrored=True), SIZE)
    return cv2.circle(pixels, (point(pose, "Head") - (0, 6)).round().astype(int), 4, (0, 0, 255, 255), -1)


def test_the_keypoints_alone_choose_the_facing_and_its_look():
    poses = {name: facing_left(pose) if n % 2 else pose for n, (name, pose) in enumerate(POSES.items())}
    poses = {name: changed(pose, "states", "Head", "") for name, pose in poses.items()}
    skeleton = character_of({}).skeleton
    renderer = trained(character_of(poses, with_a_badge_on_the_left, replace(skeleton, states=(("",),) * 20)))
    for pose in (*UNSEEN, *map(facing_left, UNSEEN)):
        ours, true = picture(renderer, pose), with_a_badge_on_the_left(pose)
        x, y = point(pose, "Head").round().astype(int)
        assert decibels(ours, true) > 24
        assert np.abs(ours[y - 6, x].astype(int) - true[y - 6, x]).max() < 30


def test_a_foot_that_flips_is_one_way_or_the_other():
    skeleton = Skeleton(("Head", "Hip", "Knee", "Foot"), ((0, 1), (1, 2), (2, 3)), (0,) * 4, (("",),) * 4)

    def kicking(x):
        return Pose.of(skeleton, [(60, 20), (60, 55), (60 + x / 2, 78), (60 + x, 100)])

    def paint(pose):
        pixels = np.zeros((120, 120, 4), np.uint8)
        head, hip, _, foot = joints = pose.points.round().astype(int)
        cv2.polylines(pixels, [joints], False, (40, 90, 200, 255), 9, cv2.LINE_AA)
        cv2.circle(pixels, head, 16, (240, 200, 150, 255), -1, cv2.LINE_AA)
        cv2.circle(pixels, head + np.array([8, 0]), 5, (0, 0, 0, 255), -1, cv2.LINE_AA)
        cv2.line(pixels, foot, foot + np.array([16 * np.sign(foot[0] - hip[0]), 0]), (220, 30, 30, 255), 7)
        return pixels

    drawn = {str(x): kicking(x) for x in (-14, -10, -6, -2, 2, 6, 10, 14)}
    renderer = trained(character_of(drawn, paint, skeleton))
    for x in (-8, -1, 1, 8):
        alpha = picture(renderer, kicking(x))[100, :, 3]
        assert alpha[60 + x + 13 * np.sign(x)] > 200
        assert alpha[60 + x - 13 * np.sign(x)] < 20


def test_drawings_may_lack_keypoints_and_put_a_limb_behind_the_body():
    poses = dict(POSES)
    poses["02.png"] = changed(poses["02.png"], "layers", "Right-Elbow", 0)
    poses["02.png"] = changed(poses["02.png"], "layers", "Right-Hand", 0)
    character = character_of(poses)
    drawings = [
        replace(drawing, pose=changed(drawing.pose, "points", "Left-Elbow", (np.nan, np.nan)))
        if n % 3 == 2
        else drawing
        for n, drawing in enumerate(character.drawings)
    ]
    renderer = trained(replace(character, drawings=tuple(drawings)))
    assert all(decibels(picture(renderer, drawing.pose), drawing.pixels) > 32 for drawing in drawings)
    assert all(decibels(picture(renderer, pose), draw(pose, SIZE)) > 26 for pose in UNSEEN)


def test_pixel_art_keeps_hard_edges_and_its_own_colours():
    def pixel_art(pose):
        pixels = draw(pose, SIZE) // 86 * 127
        pixels[..., 3] = 255
        return pixels * (draw(pose, SIZE)[..., 3:] > 127)

    character = character_of(drawn_poses(6, SIZE), pixel_art)
    palette = {tuple(colour) for drawing in character.drawings for colour in drawing.pixels.reshape(-1, 4)}
    renderer = trained(character)
    ours = picture(renderer, UNSEEN[0])
    for drawing in character.drawings:  # an empty rim would grow the canvas of a tightly cropped sprite
        alpha = renderer.render(drawing.pose).pixels[..., 3]
        assert all(edge.any() for edge in (alpha[0], alpha[-1], alpha[:, 0], alpha[:, -1]))
    assert {tuple(colour) for colour in ours.reshape(-1, 4)} <= palette
    assert decibels(ours, pixel_art(UNSEEN[0])) > 18
