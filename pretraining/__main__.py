"""Train the shipped weights again, in place: `python -m pretraining DATA [NETWORK...]`.

DATA/meshes holds the CC0 rigs that the weights' licence files name, as GLB.
"""

import argparse
from pathlib import Path

from charactergan.core.device import best_device
from pretraining import cutting, labels, transfer

NETWORKS = {"cutting": cutting.train, "labels": labels.train, "transfer": transfer.train}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m pretraining", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "networks", nargs="*", choices=[[], *NETWORKS], metavar="NETWORK", help=", ".join(NETWORKS)
    )
    parser.add_argument(
        "--work", type=Path, default=Path("out/pretraining"), help="a folder for what is cached"
    )
    options = parser.parse_args()
    if not any((options.data / "meshes").glob("*.glb")):
        parser.error(f"{options.data / 'meshes'} holds no .glb file")
    for name in options.networks or NETWORKS:
        NETWORKS[name](options.data, options.work, best_device())
