import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import save

from charactergan.errors import CharacterGANError
from charactergan.model.model_file import save_model
from charactergan.rendering.frame import RenderSettings
from charactergan.rendering.renderer import Renderer
from samples.draw_pip import clip_poses, draw
from tests.engine import SAMPLES, decibels, picture

# Written by the first release, from 5 drawings of the sample at 64 px. Never replace it.
FORMAT_1 = Path(__file__).with_name("format-1.safetensors")
WHOLE = FORMAT_1.read_bytes()


def test_a_model_of_the_first_format_still_draws():
    pose = clip_poses("walk", 64)["walk_003"]
    assert decibels(picture(Renderer.load(FORMAT_1), pose, RenderSettings(refine=True)), draw(pose, 64)) > 24


def test_a_model_of_the_second_format_still_shows_its_attachments():
    """The first with the sample's attachments at 64 px, as format 2 was introduced. Never replace it."""
    renderer = Renderer.load(FORMAT_1.with_name("format-2.safetensors"))
    plain = clip_poses("walk", 64)["walk_003"]
    blinking = plain.switched("Eyes", "blink").switched("Mouth", "D")
    assert decibels(picture(renderer, blinking), draw(blinking, 64)) > 2 + decibels(
        picture(renderer, plain), draw(blinking, 64)
    )
    assert (
        renderer.render(plain.switched("Weapon", "sword")).box.bottom > renderer.render(plain).box.bottom + 3
    )
    assert renderer.render(plain.switched("Frame", "smear")).box.top < renderer.render(plain).box.top - 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a CharacterGAN model"),
        ((SAMPLES / "pip" / "01.png").read_bytes(), "not a CharacterGAN model"),
        (save({"weight": torch.zeros(3)}), "not a CharacterGAN model"),
        (WHOLE[: len(WHOLE) // 2], "cut off"),
        (WHOLE[:300], "cut off|not a CharacterGAN model"),
        (WHOLE[:-1] + bytes([WHOLE[-1] ^ 1]), "checksum"),
        (WHOLE.replace(rb"\"format\": 1", rb"\"format\": 9"), "newer CharacterGAN"),
    ],
    ids=["empty", "picture", "foreign", "half", "header only", "one bit", "newer"],
)
def test_a_file_that_is_no_usable_model_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "hero.safetensors").write_bytes(content)
    with pytest.raises(CharacterGANError, match=rf"hero\.safetensors: .*({cause})"):
        Renderer.load(tmp_path / "hero.safetensors")


def test_a_damaged_header_gives_a_message_or_a_frame(tmp_path):
    dice = random.Random(0)
    for _ in range(80):
        content = bytearray(WHOLE)
        content[dice.randrange(8, int.from_bytes(WHOLE[:8], "little"))] = dice.choice(b"0199-x[")
        (tmp_path / "m.safetensors").write_bytes(content)
        try:
            renderer = Renderer.load(tmp_path / "m.safetensors")
            assert renderer.render(renderer.info.rest).pixels.any()
        except CharacterGANError as error:
            assert "m.safetensors" in str(error)


def test_a_strangers_model_cannot_run_code_even_with_a_right_checksum(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    model = replace(Renderer.load(FORMAT_1).model, drawn=np.array([Trap()]))
    save_model(tmp_path / "gift.safetensors", model)
    with pytest.raises(CharacterGANError, match=r"gift\.safetensors: .*pickle"):
        Renderer.load(tmp_path / "gift.safetensors")
    assert not (tmp_path / "ran").exists()


def test_a_model_whose_training_ran_away_is_refused_rather_than_drawn_blank(tmp_path):
    model = Renderer.load(FORMAT_1).model
    next(model.generator.parameters()).data.fill_(torch.nan)
    save_model(tmp_path / "hero.safetensors", model)
    with pytest.raises(CharacterGANError, match=r"hero\.safetensors: .*not numbers"):
        Renderer.load(tmp_path / "hero.safetensors")
