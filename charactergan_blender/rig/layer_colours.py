"""The colour of each layer's keypoints."""

# A collection's colour tag, a bone's palette and the overlay's colour that look alike.
LAYER_COLOURS = (
    ("COLOR_05", "THEME04", (0.25, 0.6, 1.0)),
    ("COLOR_04", "THEME03", (0.35, 0.85, 0.35)),
    ("COLOR_03", "THEME09", (1.0, 0.85, 0.2)),
    ("COLOR_06", "THEME06", (0.7, 0.45, 1.0)),
    ("COLOR_07", "THEME05", (1.0, 0.5, 0.75)),
)


def layer_colours(layer: int) -> tuple[str, str, tuple[float, float, float]]:
    return LAYER_COLOURS[layer % len(LAYER_COLOURS)]
