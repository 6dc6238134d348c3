"""Training the detector that proposes the keypoints of a first drawing."""

from pathlib import Path

import torch
from rich.progress import track
from safetensors.torch import save_file

from charactergan.character.proposing.detector import Detector
from charactergan.character.proposing.first_drawing import WEIGHTS
from pretraining.labels.examples import Example, example
from pretraining.labels.loop import fit, scores

EXAMPLES, HELD_OUT, STEPS = 9000, 400, 5000


def train(data_folder: Path, work_folder: Path, device: torch.device) -> None:
    """Replaces the shipped weights. The rigs are in `data_folder`/meshes."""
    meshes, cache = data_folder / "meshes", work_folder / f"labels-{EXAMPLES}.pt"
    if not cache.exists():
        seeds = [(seed, False) for seed in range(EXAMPLES)] + [(seed, True) for seed in range(HELD_OUT)]
        work_folder.mkdir(parents=True, exist_ok=True)
        torch.save([example(meshes, *seed) for seed in track(seeds, "Drawing")], cache)
    with torch.serialization.safe_globals([Example]):
        examples = torch.load(cache, mmap=True)
    torch.manual_seed(0)
    detector = Detector().to(device)
    for _ in track(fit(detector, examples[:EXAMPLES], STEPS, device), "Training the detector", STEPS):
        pass
    save_file({name: tensor.half() for name, tensor in detector.cpu().state_dict().items()}, WEIGHTS)
    for title, is_rig in (("generated figures", False), ("rigs", True)):
        print(f"Held-out {title}:", scores(detector, [e for e in examples[EXAMPLES:] if e.is_rig == is_rig]))
