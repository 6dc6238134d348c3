"""Where the keypoints' layers contradict the order in which the artist painted."""

from collections import Counter
from itertools import combinations

import numpy as np

from charactergan.character.character import ArtLayer, Character
from charactergan.character.layered.layer_names import identities
from charactergan.core.canvas import reframed
from charactergan.model.parts import find_parts
from charactergan.training.fitting.examples import examples_of
from charactergan.training.fitting.matching import LOOSE, match_layers

OVERLAP = 0.01  # of the character's area


def order_advice(character: Character) -> list[str]:
    if not any(drawing.art_layers for drawing in character.drawings):
        return []
    examples = examples_of(character)
    parts = find_parts(character.skeleton, examples.points, examples.size)
    if not (match := match_layers(examples, parts)):
        return []
    votes: Counter[tuple[tuple[int, ...], str, str, int]] = Counter()
    for pose, layers, of_layer, of_part in zip(
        examples.poses, examples.art_layers, match.layers, match.parts, strict=True
    ):
        names, depths = identities(layer.name for layer in layers), np.array(pose.layers)
        areas = np.array([layer.pixels[..., 3].sum() for layer in layers])
        largest = sorted(int((areas * (of_layer == group)).argmax()) for group in set(of_layer) - {LOOSE})
        for back, front in combinations(largest, 2):
            theirs = int(np.median(depths[parts.owner[of_part == of_layer[front]]]))
            own = np.unique(parts.owner[of_part == of_layer[back]])
            if (
                np.median(depths[own]) > theirs
                and _shared(layers[back], layers[front]) > OVERLAP * parts.size**2
            ):
                votes[tuple(own[depths[own] > theirs]), names[back][0], names[front][0], theirs] += 1
    advice: dict[tuple[int, ...], str] = {}
    for (keypoints, behind, before, layer), count in votes.most_common():
        if 2 * count > len(examples):
            labels = ", ".join(character.skeleton.keypoints[k] for k in keypoints)
            advice.setdefault(
                keypoints,
                f'"{behind}" is painted behind "{before}". To pose it so, put {labels} in layer {layer}.',
            )
    return list(advice.values())


def _shared(first: ArtLayer, second: ArtLayer) -> int:
    return int(np.sum(np.minimum(first.pixels, reframed(second.pixels, second.box, first.box))[..., 3] > 127))
