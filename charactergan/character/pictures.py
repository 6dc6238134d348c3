"""Picture files to pixels and back."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from charactergan.character.canvas import Pixels
from charactergan.errors import CharacterGANError
from charactergan.files import write_whole
from charactergan.limits import MAX_CANVAS_SIDE

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")


def read_picture(path: Path, max_side: int = MAX_CANVAS_SIDE) -> Pixels:
    """The picture as a viewer shows it; of an animation, the first frame."""
    with _opened(path, max_side) as image:
        return _pixels(image)


def write_png(path: Path, pixels: Pixels) -> None:
    # OpenCV's default settings are its fastest, and several times faster than Pillow's.
    write_whole(path, cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGRA))[1].tobytes())


@contextmanager
def _opened(path: Path, max_side: int) -> Iterator[Image.Image]:
    too_large = f"larger than the limit of {max_side} x {max_side} pixels"
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if max(image.size) > max_side:
                raise CharacterGANError(f"{path}: {image.width} x {image.height} is {too_large}.")
            yield image
    except Image.DecompressionBombError:
        raise CharacterGANError(f"{path}: the picture is {too_large}.") from None
    except FileNotFoundError:
        raise CharacterGANError(f"{path}: there is no such file.") from None
    except UnidentifiedImageError:
        raise CharacterGANError(f"{path}: not a picture ({', '.join(FORMATS)}).") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise CharacterGANError(f"{path}: the picture cannot be read ({error}).") from None


def _pixels(image: Image.Image) -> Pixels:
    return np.array(ImageOps.exif_transpose(image).convert("RGBA"))
