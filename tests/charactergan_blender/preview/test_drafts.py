import bpy
import numpy as np
import pytest


@pytest.fixture
def slow(addon, pip, monkeypatch):
    """As if the sample were a character of 1024 pixels."""
    drafts, canvas = addon("preview.drafts"), pip.character.info.canvas
    for name in ("FULL_PIXELS", "DRAFT_PIXELS"):
        monkeypatch.setattr(drafts, name, canvas.width * canvas.height / 4)
    pip.wave()
    pip.settle()


def play(addon, frame):
    """Until its pictures are shown, but not until things rest."""
    bpy.context.scene.frame_set(frame)
    live = addon("preview.live")
    for character in addon("scene.characters").all_characters(bpy.context.scene):
        live._show(character, live.view_of(character), wait=True)


def extent(pip):
    return np.array([vertex.co for vertex in pip.character.plane.data.vertices])


def test_a_character_that_keeps_up_is_never_a_draft(addon, pip):
    pip.wave()
    play(addon, 2)
    assert pip.view.channel.final


def test_it_is_small_in_motion_and_exactly_the_bake_at_rest(addon, pip, slow):
    size, place = pip.settings.preview.size[:], extent(pip)
    play(addon, 2)
    assert np.allclose(pip.settings.preview.size, np.array(size) / 2, atol=0.5)
    assert np.allclose(extent(pip), place, atol=1 / 256)
    at_rest = pip.preview()
    pip.bake()
    assert np.array_equal(at_rest, pip.baked(2))


def test_a_render_never_shows_a_draft(addon, pip, slow, look_alike):
    play(addon, 2)
    assert pip.view.channel.step
    render = pip.render()
    assert look_alike(render, pip.preview())


def test_a_character_that_stands_still_stays_in_full(addon, pip, slow, model):
    moving = pip.view
    bpy.ops.charactergan.add_character(filepath=str(model))
    play(addon, 2)
    assert (moving.channel.step, pip.view.channel.step) == (2, 0)


def test_no_character_starves_while_the_timeline_outruns_the_worker(addon, pip, slow):
    for _ in range(5):
        bpy.ops.charactergan.duplicate()
    views = list(addon("preview.live").views.values())
    seen = [set() for _ in views]
    for moment in range(100_000):
        bpy.context.scene.frame_set(1, subframe=0.1 + moment % 80 / 100)
        addon("preview.frames").cache.clear()
        for frames, view in zip(seen, views, strict=True):
            frames.add(view.painted)
        if max(map(len, seen)) > 8:
            break
    assert len(views) == 6
    assert min(map(len, seen)) >= 6


def test_the_panel_knows_a_bakes_size_beforehand(addon, pip):
    estimate = addon("baked.estimate")
    estimate.estimate(pip.character, 3000)
    (trial,) = estimate.trials.values()
    trial.result()
    megabytes = int(estimate.estimate(pip.character, 3000).split()[-2])
    pip.wave()
    assert megabytes == pytest.approx(sum(f.stat().st_size for f in pip.bake().values()) / 1000, rel=0.3)
