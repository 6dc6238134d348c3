import numpy as np
import pytest

from charactergan.character.templates import TEMPLATES
from pretraining.characters.figures import generated_figure


def test_a_seed_always_gives_the_same_drawing():
    first, again, other = (generated_figure(seed).drawing(1, 1, 40) for seed in (3, 3, 4))
    assert np.array_equal(first.pixels, again.pixels)
    assert not np.array_equal(first.pixels, other.pixels)


def test_every_template_is_drawn():
    assert {generated_figure(seed).design.template for seed in range(150)} == set(TEMPLATES)


@pytest.mark.parametrize("seed", range(12))
def test_the_truth_fits_the_drawing(seed):
    figure = generated_figure(seed)
    drawing = figure.drawing(0, 0.5, 80)
    assert np.sqrt(drawing.picture[..., 3].sum()) == pytest.approx(80, rel=0.2)
    for number, (name, whole) in enumerate(drawing.parts.items()):
        assert (whole[drawing.owners == number, 3] > 0).all()
        if name.endswith(("Elbow", "Knee")):
            spot = drawing.points[name]
            assert whole[int(spot.imag), int(spot.real), 3] > 0
    assert not drawing.pose(figure.skeleton).hidden.any()
