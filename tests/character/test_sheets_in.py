import cv2
import numpy as np
import pytest

from charactergan.character.importing import import_drawings
from charactergan.character.pictures import read_picture, write_png
from charactergan.errors import CharacterGANError
from tests.character.grounds import GROUNDS, WHITE, over, saved

SIDE, KEY, SHIRT = 60, (255, 0, 255), (50, 110, 200, 255)


def sprite(number, lift=0):
    """A trunk that stands still, and limbs that do not."""
    pixels = np.zeros((SIDE, SIDE, 4), np.uint8)
    for x, y in ((22 - 2 * number, 36 - number), (38 + number * 5 % 16, 20 + 2 * number)):
        cv2.line(pixels, (30, 24), (x, y), (240, 190, 140, 255), 3)
    for x in (27 - number, 32 + number % 3):
        cv2.line(pixels, (30, 38), (x, 55), (140, 70, 30, 255), 3)
    cv2.circle(pixels, (30, 15), 6, (240, 190, 140, 255), -1)
    pixels[21:40, 25:36] = SHIRT
    return np.roll(pixels, -lift, axis=0)


SPRITES = [sprite(number) for number in range(8)]


def sheet_of(margin=0, spacing=0, spare=0, ground=None, lines=None):
    height, width = (2 * margin + count * (SIDE + spacing) - spacing + spare for count in (2, 4))
    sheet = np.full((height, width, 4), lines or ((*ground, 255) if ground else 0), np.uint8)
    for number, pixels in enumerate(SPRITES):
        top, left = (margin + place * (SIDE + spacing) for place in divmod(number, 4))
        sheet[top : top + SIDE, left : left + SIDE] = saved(over(pixels, ground)) if ground else pixels
    return sheet


def placed(sprites, places, size):
    sheet = np.zeros((*size, 4), np.uint8)
    for pixels, (left, top) in zip(sprites, places, strict=True):
        ys, xs = np.nonzero(pixels[..., 3])
        sheet[ys + top, xs + left] = pixels[ys, xs]
    return sheet


@pytest.fixture
def cut(tmp_path):
    def cut(sheet, grid):
        write_png(tmp_path / "sheet.png", sheet)
        names = import_drawings([tmp_path / "sheet.png"], tmp_path / "new", grid)
        return [read_picture(tmp_path / "new" / name) for name in names]

    return cut


def cropped(pixels):
    left, top, width, height = cv2.boundingRect(pixels[..., 3].copy())
    return pixels[top : top + height, left : left + width]


def trunks(cells):
    return np.array([np.argwhere((cell == SHIRT).all(axis=2)).min(axis=0) for cell in cells])


def assert_whole(cells, sprites):
    for cell, pixels in zip(cells, sprites, strict=True):
        np.testing.assert_array_equal(cropped(cell), cropped(pixels))


@pytest.mark.parametrize(
    "layout",
    [
        {"margin": 8},
        {"margin": 3, "spacing": 5},
        {"spacing": 4},
        {"spare": 3},
        {"spare": 16},
        {"margin": 1, "spacing": 1, "ground": KEY, "lines": (0, 0, 0, 255)},
        {"spacing": 2, "ground": WHITE, "lines": (90, 90, 90, 255)},
        {"margin": 7, "spacing": 7, "ground": KEY, "lines": (0, 99, 99, 255)},
        {"margin": 2, "spacing": 2, "lines": (255, 0, 0, 255)},
        {"margin": 4, "spacing": 4, "ground": KEY, "lines": (0, 0, 0, 0)},
    ],
    ids=str,
)
def test_margins_spacing_and_lines_leave_the_cells_whole_and_in_register(cut, layout):
    cells = cut(sheet_of(**layout), (4, 2))
    assert_whole(cells, SPRITES)
    assert not np.ptp(trunks(cells), axis=0).any()


def test_a_plain_grid_keeps_a_lunge_and_a_jump(cut):
    sprites = [*SPRITES[:2], np.roll(SPRITES[2], 9, axis=1), sprite(3, lift=7)]
    np.testing.assert_array_equal(cut(np.hstack(sprites), (4, 1)), sprites)


def test_figures_at_uneven_distances_are_put_in_register_and_a_jump_stays(cut):
    sprites = [*SPRITES[:4], sprite(4, lift=6), SPRITES[5]]
    cells = cut(placed(sprites, [(x, 0) for x in (-15, 13, 50, 130, 175, 222)], (SIDE, 290)), (6, 1))
    assert_whole(cells, sprites)
    assert (trunks(cells) - trunks(cells)[0]).tolist() == [[0, 0]] * 4 + [[-6, 0], [0, 0]]


def test_figures_strewn_over_a_page_come_in_reading_order_with_their_loose_pieces(cut):
    sprites = [each.copy() for each in SPRITES[:5]]
    sprites[1][3:6, 28:33] = 200, 0, 0, 255
    cells = cut(placed(sprites, [(0, 9), (45, 0), (140, 14), (20, 80), (75, 71)], (150, 200)), (3, 2))
    assert_whole(cells, sprites)
    assert not np.ptp(trunks(cells), axis=0).any()


@pytest.mark.parametrize("grid", [(5, 1), (7, 1), (3, 2)])
def test_a_wrong_count_of_uneven_figures_is_refused(cut, grid):
    with pytest.raises(CharacterGANError, match="would cut through"):
        cut(placed(SPRITES[:6], [(x, 0) for x in (-18, 5, 36, 75, 120, 160)], (SIDE, 212)), grid)


@pytest.mark.parametrize("ground", ["page on a dark table", "soft shadow", "checks"])
def test_a_sheet_may_be_a_photo_or_lie_on_a_pattern(cut, ground):
    large = cv2.resize(sheet_of(margin=30), None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    areas = [np.count_nonzero(cell[..., 3] > 127) for cell in cut(GROUNDS[ground](large), (4, 2))]
    np.testing.assert_allclose(areas, [4 * np.count_nonzero(each[..., 3]) for each in SPRITES], 0.1)


def test_lines_drawn_between_cells_need_not_be_level(cut):
    levels = cv2.resize(over(sheet_of(margin=10), WHITE), None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    for start, end in [((10, 139), (510, 146)), *(((x + 3, 8), (x - 2, 272)) for x in (140, 260, 380))]:
        cv2.line(levels, start, end, (70, 70, 70), 2)
    areas = [np.count_nonzero(cell[..., 3] > 127) for cell in cut(saved(levels, 92), (4, 2))]
    np.testing.assert_allclose(areas, [4 * np.count_nonzero(each[..., 3]) for each in SPRITES], 0.06)
