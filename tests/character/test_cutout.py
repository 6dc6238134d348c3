import cv2
import numpy as np
import pytest
from PIL import Image

from charactergan.character.cutting.cutout import cut_out
from charactergan.character.importing import import_drawings
from charactergan.character.pictures import write_png
from charactergan.errors import CharacterGANError
from samples.draw_pip import draw, drawn_poses
from tests.character.grounds import CREAM, GROUNDS, WHITE, noise, over, page_on, pencilled, saved, scenery

DARK = (40, 40, 40)
EYE, GLOVE, GAP = (32, 86), (125, 25), (100, 108)  # as row and column


def flattened(pixels, colour, quality=None):
    return saved(over(pixels, colour), quality)


def doll(hand):
    """An outlined figure with a white eye and a white glove, and its bones. One hand can rest on the hip."""
    arms = [((80, 65), (135, 95)), ((135, 95), hand), ((80, 65), (25, 125))]
    picture = np.zeros((720, 720, 4), np.uint8)

    def stroke(start, end, width, colour):
        for extra, paint in ((3, (30, 20, 20)), (0, colour)):
            cv2.line(picture, np.multiply(start, 4), np.multiply(end, 4), (*paint, 255), 4 * (width + extra))

    for start, end in arms:
        stroke(start, end, 11, (220, 60, 60))
    stroke((80, 65), (80, 150), 26, (60, 90, 200))
    stroke((80, 34), (80, 34), 46, (255, 225, 200))
    stroke(EYE[::-1], EYE[::-1], 11, WHITE)
    stroke(GLOVE[::-1], GLOVE[::-1], 18, WHITE)
    small = Image.fromarray(picture).resize((180, 180), Image.Resampling.BOX)
    return np.array(small), np.array([*arms, ((80, 34), (80, 150))], float)


@pytest.mark.parametrize("quality", [None, 85])
def test_eyes_and_gloves_stay_but_the_gap_under_an_arm_goes(quality):
    hands = [(85, 135), (160, 140), (165, 50), (140, 150)]
    alpha = cut_out([flattened(doll(hand)[0], WHITE, quality) for hand in hands])[0][..., 3]
    assert (alpha[EYE], alpha[GLOVE], alpha[GAP]) == (255, 255, 0)


def test_a_small_break_in_an_outline_does_not_empty_a_white_glove():
    picture = flattened(doll((160, 140))[0], WHITE)
    picture[GLOVE[0] : GLOVE[0] + 2, : GLOVE[1]] = 255
    alpha = cut_out([picture])[0][..., 3]
    assert (alpha[GLOVE], alpha[GLOVE[0], 8]) == (255, 0)


def test_bones_tell_a_gap_that_every_drawing_has():
    picture, bones = doll((85, 135))
    alpha = cut_out([flattened(picture, WHITE)] * 3, [bones] * 3)[0][..., 3]
    assert (alpha[EYE], alpha[GLOVE], alpha[GAP]) == (255, 255, 0)


@pytest.mark.parametrize("labelled", [False, True])
def test_one_drawing_alone_loses_the_gap_under_its_arm(labelled):
    picture, bones = doll((85, 135))
    alpha = cut_out([flattened(picture, WHITE)], [bones if labelled else None])[0][..., 3]
    assert (alpha[EYE], alpha[GLOVE], alpha[GAP]) == (255, 255, 0)


@pytest.mark.parametrize(
    ("colour", "quality"), [((255, 0, 255), None), ((0, 200, 0), 85), ((128,) * 3, None)]
)
def test_a_key_colour_goes_wherever_it_is_enclosed(colour, quality):
    for cut in cut_out([flattened(doll((85, 135))[0], colour, quality)] * 3):
        assert (cut[EYE][3], cut[GLOVE][3], cut[GAP][3]) == (255, 255, 0)


def errors(cut, truth):
    """The backdrop that stays and the figure that is lost, as shares of the figure."""
    ours = cut[..., 3] > 127
    return np.sum(ours & ~truth) / truth.sum(), np.sum(truth & ~ours) / truth.sum()


@pytest.fixture(scope="module")
def pip_with_room():
    pixels = draw(list(drawn_poses(2, 300).values())[1], 300)
    return np.pad(pixels, ((0, 40), (20, 20), (0, 0)))


@pytest.mark.parametrize("ground", GROUNDS)
def test_the_figure_alone_comes_off_pages_shadows_and_patterns(pip_with_room, ground):
    kept, lost = errors(cut_out([GROUNDS[ground](pip_with_room)])[0], pip_with_room[..., 3] > 127)
    assert kept < 0.06
    assert lost < 0.03


def test_a_small_figure_on_a_large_page_is_found(pip_with_room):
    small = np.pad(
        cv2.resize(pip_with_room, (100, 100), interpolation=cv2.INTER_AREA), ((250,), (250,), (0,))
    )
    assert max(errors(cut_out([GROUNDS["page on white"](small)])[0], small[..., 3] > 127)) < 0.1


def test_a_photos_figure_has_its_own_colours_in_the_shade_too(pip_with_room):
    [cut] = cut_out([GROUNDS["soft shadow"](pip_with_room)])
    ratios = (cut[..., :3].sum(2) / pip_with_room[..., :3].sum(2).clip(1))[pip_with_room[..., 3] == 255]
    assert np.percentile(ratios, 5) > 0.75  # the shadow left half


def test_a_signature_and_a_finger_on_a_page_are_left_out(pip_with_room):
    levels = page_on((60, 40, 30), pip_with_room)
    cv2.polylines(levels, [np.array([(250, 300), (260, 290), (270, 300), (285, 292)])], False, DARK, 2)
    cv2.ellipse(levels, (15, 290), (35, 14), 0, 0, 360, (220, 160, 130), -1)
    assert errors(cut_out([saved(levels)])[0], pip_with_room[..., 3] > 127)[0] < 0.03


def gingerbread():
    parts = np.zeros((400, 400), np.uint8)
    for number, end in enumerate([(80, 200), (320, 110), (140, 350), (260, 350)], 1):
        cv2.line(parts, (200, 150 if number < 3 else 240), end, number, 30)
    cv2.line(parts, (200, 150), (200, 230), 5, 70)
    return cv2.circle(parts, (200, 80), 45, 6, -1)


@pytest.mark.parametrize("ground", ["page on white", "soft shadow", "ruled paper"])
@pytest.mark.parametrize("breaks", [0, 0.04])
def test_grainy_pencil_lines_with_breaks_give_a_solid_figure(ground, breaks):
    parts = gingerbread()
    kept, lost = errors(cut_out([GROUNDS[ground](pencilled(parts, breaks))])[0], parts > 0)
    assert kept < 0.1
    assert lost < 0.05


def test_lines_on_coloured_paper_are_not_keyed_hollow():
    parts = gingerbread()
    assert errors(cut_out([flattened(pencilled(parts, 0), (250, 220, 60))])[0], parts > 0)[1] < 0.05


def test_a_box_with_a_face_is_no_page():
    picture = np.full((120, 120, 3), 255.0)
    picture[20:100, 20:100] = (60, 170, 80)
    picture[40:50, 35:45] = picture[40:50, 75:85] = picture[70:75, 45:75] = 0
    assert np.count_nonzero(cut_out([saved(picture)])[0][..., 3]) == 80 * 80


@pytest.mark.parametrize("quality", [None, 80])
def test_a_figure_that_the_edge_cuts_off_is_no_pattern_or_shadow(pip_with_room, quality):
    left, top, width, height = cv2.boundingRect(pip_with_room[..., 3].copy())
    bust = pip_with_room[top : top + 2 * height // 3, left : left + width]
    assert max(errors(cut_out([flattened(bust, CREAM, quality)])[0], bust[..., 3] > 127)) < 0.05


def test_what_cannot_be_cut_out_is_refused_with_the_reason(pip_with_room, tmp_path):
    strokes = 245 + 2 * noise(pip_with_room) * np.ones(3)
    for x, y in np.ndindex(3, 3):
        strokes[60 + 90 * y : 100 + 90 * y : 2, 70 + 90 * x : 73 + 90 * x] = 90
    busy = over(pip_with_room, scenery(pip_with_room))
    for levels, cause in ((busy, "Crop the picture to the paper"), (strokes, "outline is too open")):
        write_png(tmp_path / "a.png", saved(levels))
        with pytest.raises(CharacterGANError, match=rf"a\.png: .*{cause}"):
            import_drawings([tmp_path / "a.png"], tmp_path / "new")
    assert not (tmp_path / "new").exists()


@pytest.fixture(scope="module")
def drawings():
    return [draw(pose, 256) for pose in drawn_poses(4, 256).values()]


@pytest.mark.parametrize(
    ("colour", "quality"), [(WHITE, None), (WHITE, 85), ((0, 255, 0), None), ((200, 200, 200), 90)]
)
def test_no_fringe_or_speck_shows_on_a_dark_ground(drawings, colour, quality):
    flats = [flattened(drawing, colour, quality) for drawing in drawings]
    for truth, flat, cut in zip(drawings, flats, cut_out(flats), strict=True):
        depth = cv2.distanceTransform((truth[..., 3] == 0).view(np.uint8), cv2.DIST_L2, 3)
        edge = (depth < 2) & (truth[..., 3] < 255)
        assert not cut[depth > 4, 3].any()
        assert np.mean(cut[truth[..., 3] == 255, 3] > 200) > 0.97
        assert np.abs(over(cut, DARK) - over(truth, DARK))[edge].mean() < 15
        assert np.abs(over(cut, colour) - flat[..., :3]).mean() < 1


def test_pixel_art_is_cut_exactly(drawings):
    sprite = drawings[0] * (drawings[0][..., 3:] == 255)
    [cut] = cut_out([flattened(sprite, (0, 255, 0))])
    outside = cv2.floodFill(sprite[..., 3].copy(), None, (0, 0), 1)[1] == 1
    assert not cut[outside].any()
    np.testing.assert_array_equal(cut[sprite[..., 3] > 0], sprite[sprite[..., 3] > 0])


def test_a_transparent_drawing_is_left_alone(drawings):
    assert cut_out(drawings)[0] is drawings[0]
