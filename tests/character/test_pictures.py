import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from charactergan.character.pictures import read_picture, write_png

GREYS = np.array([[0, 64, 128], [192, 255, 32]], np.uint8)
OPAQUE = np.dstack([GREYS, GREYS, GREYS, np.full_like(GREYS, 255)])


def test_a_written_png_reads_back_exactly(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7, 4), np.uint8)
    write_png(tmp_path / "new folder" / "é.png", pixels)
    np.testing.assert_array_equal(read_picture(tmp_path / "new folder" / "é.png"), pixels)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.png", "L"),
        ("a.png", "LA"),
        ("a.png", "P"),
        ("a.webp", "RGB"),
        ("a.gif", "P"),
        ("a.bmp", "RGB"),
        ("a.tif", "CMYK"),
    ],
)
def test_every_kind_of_file_gives_the_same_pixels(tmp_path, name, mode):
    Image.fromarray(GREYS).convert(mode).save(tmp_path / name, lossless=True)
    np.testing.assert_array_equal(read_picture(tmp_path / name), OPAQUE)


@pytest.mark.parametrize("levels", [GREYS, OPAQUE[..., :3], OPAQUE])
def test_sixteen_bits_are_scaled_and_not_clipped(tmp_path, levels):
    cv2.imwrite(str(tmp_path / "a.png"), levels.astype(np.uint16) * 257)
    np.testing.assert_array_equal(read_picture(tmp_path / "a.png"), OPAQUE)


def test_a_palettes_transparent_colour_is_transparent(tmp_path):
    Image.fromarray(GREYS).convert("P").save(tmp_path / "a.png", transparency=64)
    np.testing.assert_array_equal(read_picture(tmp_path / "a.png")[..., 3] == 0, GREYS == 64)


def test_a_photo_is_turned_as_its_exif_says(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(GREYS).save(tmp_path / "a.jpg", exif=exif, quality=100)
    np.testing.assert_allclose(read_picture(tmp_path / "a.jpg")[..., 0], np.rot90(GREYS, -1), atol=3)


def test_a_colour_profile_is_converted_to_srgb(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    profile = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    Image.new("RGBA", (1, 1), (200, 0, 0, 99)).save(tmp_path / "a.png", icc_profile=profile)
    np.testing.assert_allclose(read_picture(tmp_path / "a.png")[0, 0], (0, 0, 200, 99), atol=2)
