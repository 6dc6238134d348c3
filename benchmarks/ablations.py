"""Blemish with one ingredient of the fit left out at a time.

python -m benchmarks.ablations FOLDER... [--figures 40] [--only WORD]

The folders are as for `benchmarks.blemish`.
"""

import argparse
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks import blemish, generated
from charactergan.puppet.fit.parts import Part
from pretraining.characters.figures import generated_figure

Replacements = dict[str, object]  # by name within `charactergan.puppet.fit`


def _same(first: object, *_: object) -> object:
    return first


def _second(_: object, second: object, *__: object) -> object:
    return second


def _no_costs(parts: list[Part], _: object, regions: list[object], *__: object) -> np.ndarray:
    return np.zeros((len(parts), len(regions)))


NO_BEHIND: Replacements = {"analysis.with_what_hangs_behind": _second}
OF_ONE: dict[str, Replacements] = {
    "Nothing": {},
    "The network's say in ownership": {"ownership.NETWORK_TRUST": 0, **NO_BEHIND},
    "Its hidden shapes": {"completion.Completer._shape": lambda _, part, cutting: cutting.shown},
    "The part Behind": NO_BEHIND,
    "The costs from bones and colours": {"ownership.region_costs": _no_costs},
    "The minimum cut": {"ownership.cheapest_labels": lambda _, costs: costs.argmin(0)},
    "Giving loose pieces away": {"ownership.Segmenter._without_islands": _second},
    "Settling borders on the edges": {"analysis.refined": lambda _, pixels, labels, depths: labels},
    "The order that the drawing shows": {"analysis._order_shown": lambda analysis: analysis.order},
    "Borrowing from the twin": {"completion.HIDDEN_ENOUGH": 1e9},
    "Outlines": {"line_art.DARKER": np.inf},
    "Seams": {"analysis.find_seams": lambda *_: {}},
}
OF_SEVERAL: dict[str, Replacements] = {
    "Nothing": {},
    "Averaging the cuts": {"schedule.averaged": lambda level: replace(level.start, fits=level.fits)},
    "Searching the order": {"schedule.reorder": _same},
    "Removing specks": {"consensus._without_specks": lambda alpha, side: 1},
    "Telling clicks from shape": {"schedule.with_clicks_judged": _same},
    "Residual textures": {"residual_fit.FAINT": np.inf},
}


def row(replacements: Replacements, folders: list[Path], count: int, figures: int) -> list[float]:
    with ExitStack() as patches:
        for name, replacement in replacements.items():
            patches.enter_context(patch(f"charactergan.puppet.fit.{name}", replacement))
        means = np.mean([blemish.measure(folder, count, False) for folder in folders], 0).tolist()
        scores = [generated.measure(generated_figure(generated.FIRST_SEED + each)) for each in range(figures)]
    return [*means, *([float(np.mean(scores))] if scores else [])]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--figures", type=int, default=40, help="generated ones, for one drawing")
    parser.add_argument("--only", default="", help="the ingredients whose names hold this")
    options = parser.parse_args()
    print("| Left out | Drawings | Between | Far | Generated |\n|---|---|---|---|---|")
    for table, count, figures in ((OF_ONE, 1, options.figures), (OF_SEVERAL, 3, 0)):
        for name in (name for name in table if options.only in name):
            cells = " | ".join(f"{each:.2f}" for each in row(table[name], options.folders, count, figures))
            print(f"| {name} | {count} | {cells} |", flush=True)
