"""Whether this Python can draw and train, and fetching what training lacks."""

from contextlib import suppress
from pathlib import Path

from server_bridge.jobs import Report, render
from server_bridge.jobs.heartbeat import keeping_in_touch

WEIGHTS_BYTES = 553e6

# The hub's client is imported inside the jobs, so that it does not delay the worker's first frame.


def readiness(report: Report, model: Path) -> tuple[str, bool]:
    """The device that has just rendered a frame, and whether the weights for training are there."""
    from charactergan.training.vgg import cached_vgg_weights

    return render.device(report, model), cached_vgg_weights() is not None


def weights(report: Report) -> None:
    from huggingface_hub.constants import HF_HUB_CACHE

    from charactergan.training.vgg import vgg_weights

    def arrived() -> float:
        with suppress(OSError):  # renamed as it was finished
            parts = Path(HF_HUB_CACHE).glob("*vgg16*/blobs/*")
            return min(max((part.stat().st_size for part in parts), default=0) / WEIGHTS_BYTES, 1)
        return 1

    keeping_in_touch(report, vgg_weights, arrived)
