import hashlib
import io
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save, save_file

from charactergan.errors import CharacterGANError
from charactergan.model.info import read_info
from charactergan.model.model_file import load_model, save_model
from charactergan.rendering.renderer import Renderer
from tests.engine import SAMPLES, picture

# Written by the first release, from 5 drawings of the sample at 64 px. Never replace it.
FORMAT_1 = Path(__file__).with_name("format-1.safetensors")
WHOLE = FORMAT_1.read_bytes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a CharacterGAN model"),
        ((SAMPLES / "pip" / "01.png").read_bytes(), "not a CharacterGAN model"),
        (save({"weight": np.zeros(3)}), "not a CharacterGAN model"),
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


def forged(path, change):
    """The sample with other arrays, and a checksum that is right for them."""
    tensors = load_file(SAMPLES / "pip.safetensors")
    arrays, archive = dict(np.load(io.BytesIO(tensors["arrays"].tobytes()))), io.BytesIO()
    np.savez(archive, **arrays | change(arrays))
    tensors["arrays"] = np.frombuffer(archive.getvalue(), np.uint8)
    digest = hashlib.sha256(b"".join(tensors[name].tobytes() for name in sorted(tensors))).hexdigest()
    save_file(tensors, path, replace(read_info(SAMPLES / "pip.safetensors"), fingerprint=digest).metadata())
    return path


def test_a_strangers_model_cannot_run_code_even_with_a_right_checksum(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    with pytest.raises(CharacterGANError, match=r"gift\.safetensors: .*pickle"):
        Renderer.load(forged(tmp_path / "gift.safetensors", lambda _: {"drawn": np.array([Trap()])}))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("puppet.looks.triangles", lambda array: array + 1),
        ("puppet.tiles", lambda array: array + 1),
        ("puppet.residuals.like", lambda array: array[:3]),
        ("puppet.skin.rest", lambda array: array * np.nan),
        ("puppet.skin.weights", lambda array: array[1:]),
    ],
)
def test_arrays_that_do_not_fit_the_schema_are_refused(tmp_path, name, change):
    path = forged(tmp_path / "hero.safetensors", lambda arrays: {name: change(arrays[name])})
    with pytest.raises(CharacterGANError, match=r"hero\.safetensors: the model is damaged"):
        Renderer.load(path)


def test_an_array_that_the_schema_does_not_list_is_passed_over(tmp_path, sample):
    renderer = Renderer.load(forged(tmp_path / "hero.safetensors", lambda _: {"puppet.extra": np.zeros(3)}))
    assert np.array_equal(picture(renderer, sample.info.rest), picture(sample, sample.info.rest))


def test_a_model_whose_training_ran_away_is_refused_rather_than_drawn_blank(tmp_path):
    model = load_model(FORMAT_1.with_name("format-2-without-guide.safetensors"))
    weights = {name: array * np.nan for name, array in model.weights.items()}
    save_model(tmp_path / "hero.safetensors", replace(model, weights=weights))
    with pytest.raises(CharacterGANError, match=r"hero\.safetensors: .*not numbers"):
        Renderer.load(tmp_path / "hero.safetensors")
