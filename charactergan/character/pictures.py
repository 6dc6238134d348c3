"""Picture files to pixels and back."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageCms, ImageOps, ImageSequence, UnidentifiedImageError

from charactergan.core.canvas import Pixels
from charactergan.core.files import write_whole
from charactergan.core.limits import MAX_CANVAS_SIDE
from charactergan.errors import CharacterGANError

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
ANIMATED_FORMATS = ("PNG", "WEBP", "GIF")  # a JPEG's or TIFF's further pictures are thumbnails or pages


def read_picture(path: Path, max_side: int = MAX_CANVAS_SIDE, file: IO[bytes] | None = None) -> Pixels:
    """The picture as a viewer shows it; of an animation, the first frame. `file` stands in for `path`."""
    with _opened(path, max_side, file) as image:
        return _pixels(image)


def read_frames(path: Path, max_side: int = MAX_CANVAS_SIDE) -> Iterator[Pixels]:
    with _opened(path, max_side) as image:
        for frame in ImageSequence.Iterator(image) if image.format in ANIMATED_FORMATS else [image]:
            _refuse_too_large(path, frame, max_side)  # a GIF may grow from frame to frame
            yield _pixels(frame)


def is_animation(path: Path) -> bool:
    with _opened(path, MAX_CANVAS_SIDE) as image:
        return image.format in ANIMATED_FORMATS and getattr(image, "is_animated", False)


def stored_size(
    path: Path, max_side: int = MAX_CANVAS_SIDE, file: IO[bytes] | None = None
) -> tuple[int, int]:
    """The width and height before any EXIF rotation, found without decoding the picture."""
    with _opened(path, max_side, file) as image:
        return image.size


def encode_png(pixels: Pixels) -> bytes:
    # OpenCV's default settings are its fastest, and several times faster than Pillow's.
    return cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGRA))[1].tobytes()


def write_png(path: Path, pixels: Pixels) -> None:
    write_whole(path, encode_png(pixels))


@contextmanager
def _opened(path: Path, max_side: int, file: IO[bytes] | None = None) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(file or path, formats=FORMATS)
        with image:
            _refuse_too_large(path, image, max_side)
            yield image
    except Image.DecompressionBombError:
        raise CharacterGANError(f"{path}: far larger than the limit of {max_side} pixels a side.") from None
    except FileNotFoundError:
        raise CharacterGANError(f"{path}: there is no such file.") from None
    except UnidentifiedImageError:
        raise CharacterGANError(f"{path}: not a picture that can be read ({', '.join(FORMATS)}).") from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError) as error:
        raise CharacterGANError(f"{path}: the picture cannot be read ({error}).") from None


def _refuse_too_large(path: Path, image: Image.Image, max_side: int) -> None:
    if max(image.size) > max_side:
        raise CharacterGANError(
            f"{path}: {image.width} x {image.height} is larger than the limit of {max_side} pixels a side."
        )


def _pixels(image: Image.Image) -> Pixels:
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        levels = np.asarray(image)
        grey, alpha = levels >> 8, np.where(levels == image.info.get("transparency"), 0, 255)
        return np.dstack([grey, grey, grey, alpha]).astype(np.uint8)
    return np.array(in_srgb(image).convert("RGBA"))


def in_srgb(image: Image.Image) -> Image.Image:
    """Tablets save in Display P3, which looks dull if it is taken for sRGB."""
    with suppress(OSError, ImageCms.PyCMSError):  # viewers, too, show a picture whose profile is unusable
        if embedded := image.info.get("icc_profile"):
            profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
            title = ImageCms.getProfileDescription(profile).lower()
            # Krita's 16-bit files have sRGB's primaries and name, but linear light.
            if "srgb" not in title or "g10" in title or "linear" in title:
                source, mode = (image, "RGB") if image.mode == "CMYK" else (image.convert("RGBA"), "RGBA")
                return (
                    ImageCms.profileToProfile(
                        source, profile, ImageCms.createProfile("sRGB"), outputMode=mode
                    )
                    or image
                )
    return image
