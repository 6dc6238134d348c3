"""`charactergan doctor`"""

import platform
from typing import Annotated

from typer import Option

from charactergan import __version__
from charactergan.errors import CharacterGANError


def doctor(
    download: Annotated[bool, Option("--download", help="Fetch DINOv2 and VGG16 now (641 MB).")] = False,
) -> None:
    """Check that this machine can render and train, and say on what."""
    print(f"CharacterGAN {__version__}, Python {platform.python_version()}, {platform.platform()}")
    import cv2
    import numba
    import numpy as np
    import PIL
    import torch

    from charactergan.core.device import best_device, has_bfloat16
    from charactergan.core.downloads import DINO, VGG
    from charactergan.network.generator import Generator
    from charactergan.training.rehearsal import rehearse
    from charactergan.training.settings import PRESETS

    print(", ".join(f"{library.__name__} {library.__version__}" for library in (torch, np, numba, cv2, PIL)))
    rehearse()
    print("The puppet trains and draws. It uses the processor.")

    device = best_device()
    name = torch.cuda.get_device_name() if device.type == "cuda" else f"{torch.get_num_threads()} threads"
    try:
        generator = Generator(PRESETS["default"].generator, 1).to(device)
        generator(torch.rand(1, 1, 3, 8, 8, device=device)).sum().backward()
    except RuntimeError as error:
        raise CharacterGANError(
            f"The generator does not run on {device.type}: {error} CHARACTERGAN_DEVICE=cpu avoids it."
        ) from error
    precision = "bfloat16" if has_bfloat16(device) else "float32"
    print(f"Device: {device.type} ({name}), for refinement, LPIPS and a generator, trained in {precision}")

    for each, user in ((DINO, "a first `propose`"), (VGG, "`evaluate`, a generator")):
        weights = each.fetched() if download else each.cached()
        print(
            f"{each.title} weights: {weights or f'missing; {user} or --download fetches {each.megabytes} MB'}"
        )
