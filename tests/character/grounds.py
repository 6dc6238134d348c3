"""What people draw on, and how it reaches a file. Each takes a figure and gives levels of 255."""

import io

import cv2
import numpy as np
from PIL import Image

WHITE, CREAM = (255, 255, 255), (236, 230, 214)


def over(pixels, ground):
    alpha = pixels[..., 3:] / 255
    return pixels[..., :3] * alpha + np.array(ground) * (1 - alpha)


def saved(levels, quality=None):
    file = io.BytesIO()
    image = Image.fromarray(levels.round().clip(0, 255).astype(np.uint8))
    image.save(file, "JPEG" if quality else "PNG", quality=quality)
    return np.array(Image.open(file).convert("RGBA"))


def places(figure):
    """x and y, from 0 to 1."""
    y, x = np.indices((*figure.shape[:2], 1))[:2]
    return x / figure.shape[1], y / figure.shape[0]


def noise(figure, blur=0.0, seed=0):
    values = np.random.default_rng(seed).normal(size=figure.shape[:2])
    values = cv2.GaussianBlur(values, (0, 0), blur) if blur else values
    return values[..., None] / values.std()


def photographed(levels, shadow=0.0, penumbra=0.03):
    x, y = places(levels)
    shade = 1 - shadow / (1 + np.exp(-(x + 0.3 * y - 0.68).clip(-0.5, 0.5) / (penumbra / 2)))
    vignette = 0.95 - 0.4 * ((x - 0.4) ** 2 + (y - 0.4) ** 2)
    return saved(levels * shade * vignette + 2.5 * noise(levels), 88)


def page_on(table, figure, paper=CREAM, turn=0.0, shift=0.0):
    x, y = places(figure)
    place = ((x - 0.5 - shift) + 1j * (y - 0.5)) * np.exp(1j * np.radians(turn))
    beyond = np.maximum(abs(place.real) - 0.42 - shift, abs(place.imag) - 0.44) * len(figure)
    share = (0.5 - beyond).clip(0, 1)
    edge = 1 - 0.35 * np.exp(-(beyond**2))
    return (share * over(figure, paper) + (1 - share) * np.array(table)) * edge


def wood(figure):
    streaks = cv2.blur(noise(figure), (len(figure) // 4, 2))[..., None]
    return np.array((150, 100, 60)) * (1 + 0.12 * streaks / streaks.std())


def scenery(figure):
    return 128 + 60 * np.dstack([noise(figure, len(figure) / 40, seed) for seed in range(3)])


def rules(along, count):
    return (along * count + 0.5) % 1 < 0.1


def checks(figure):
    x, y = places(figure)
    return np.where((x * 21 // 1 + y * 21 // 1) % 2, (204, 204, 204), WHITE)


def dots(figure):
    x, y = places(figure)
    return np.where(np.hypot(x * 14 % 1 - 0.5, y * 14 % 1 - 0.5) < 0.15, (120, 200, 120), (250, 245, 200))


def ruled(figure, squared=False):
    x, y = places(figure)
    lines = rules(y, 22) | (squared & rules(x, 22))
    return cv2.GaussianBlur(np.where(lines, (170, 195, 230), (248.0, 247, 242)), (0, 0), 0.6)


def gradient(figure):
    return np.array((120, 190, 250)) + places(figure)[1] * np.array((90, 50, -20))


def pencilled(parts, breaks=0.04, seed=0):
    """Grainy outlines of the numbered parts, with up to a dozen breaks of that share of the side."""
    side, random = len(parts), np.random.default_rng(seed)
    lines = cv2.morphologyEx(parts, cv2.MORPH_GRADIENT, np.ones((side // 200 + 1,) * 2, np.uint8)) > 0
    spots = []
    for spot in random.permutation(np.argwhere(lines))[:200]:
        if len(spots) < 12 and all(np.linalg.norm(spot - other) > 0.15 * side for other in spots):
            spots.append(spot)
            y, x = np.indices(lines.shape) - spot[:, None, None]
            lines &= np.hypot(x, y) >= breaks * side / 2
    pressure = (0.45 + 0.4 * noise(parts, side / 600, seed)[..., 0]).clip(0, 1)
    alpha = cv2.GaussianBlur(lines * pressure, (0, 0), 0.5)
    return np.dstack([np.full((side, side, 3), 60), 255 * alpha]).astype(np.uint8)


GROUNDS = {
    "page on white": lambda f: saved(page_on(WHITE, f) + 1.5 * noise(f)),
    "white page askew on white": lambda f: saved(page_on(WHITE, f, (252, 252, 252), turn=3), 90),
    "page on a dark table": lambda f: photographed(page_on((50, 45, 45), f, turn=-4)),
    "page off the edge": lambda f: photographed(page_on((90, 60, 40), f, turn=2, shift=0.2)),
    "page on wood": lambda f: photographed(page_on(wood(f), f, turn=3), shadow=0.3),
    "page amid clutter": lambda f: photographed(page_on(scenery(f), f, turn=3)),
    "soft shadow": lambda f: photographed(over(f, CREAM), shadow=0.4),
    "hard shadow": lambda f: photographed(over(f, CREAM), shadow=0.45, penumbra=0.006),
    "gradient": lambda f: saved(over(f, gradient(f))),
    "checks": lambda f: saved(over(f, checks(f))),
    "checks as JPEG": lambda f: saved(over(f, checks(f)), 85),
    "dots": lambda f: saved(over(f, dots(f))),
    "ruled paper": lambda f: saved(over(f, ruled(f)) + noise(f), 90),
    "photo of squared paper": lambda f: photographed(over(f, ruled(f, squared=True)), shadow=0.3),
    "key colour as JPEG": lambda f: saved(over(f, (0, 255, 0)), 90),
}
