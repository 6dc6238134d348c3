"""The colour of each layer's keypoints."""

Colour = tuple[float, float, float]

LAYER_COLOURS: dict[str, Colour] = {  # by the collections' colour tag that looks like it
    "COLOR_05": (0.25, 0.6, 1.0),
    "COLOR_04": (0.35, 0.85, 0.35),
    "COLOR_03": (1.0, 0.85, 0.2),
    "COLOR_06": (0.7, 0.45, 1.0),
    "COLOR_07": (1.0, 0.5, 0.75),
}


def layer_tag(layer: int) -> str:
    return list(LAYER_COLOURS)[layer % len(LAYER_COLOURS)]


def layer_colour(layer: int) -> Colour:
    return LAYER_COLOURS[layer_tag(layer)]
