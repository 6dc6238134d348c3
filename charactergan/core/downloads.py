"""Pretrained weights, which are fetched from huggingface.co once."""

from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from charactergan.errors import CharacterGANError

FILE = "model.safetensors"


@dataclass(frozen=True)
class Download:
    title: str
    repository: str
    megabytes: int
    revision: str | None = None

    def cached(self) -> Path | None:
        found = try_to_load_from_cache(self.repository, FILE, revision=self.revision)
        return Path(found) if isinstance(found, str) else None

    def fetched(self) -> Path:
        try:
            return self.cached() or Path(hf_hub_download(self.repository, FILE, revision=self.revision))
        except Exception as error:  # the hub's client raises those of whichever HTTP library it has
            raise CharacterGANError(
                f"This needs the {self.title} weights ({self.repository} on huggingface.co, "
                f"{self.megabytes} MB, once), and they could not be downloaded: {error}"
            ) from error


VGG = Download("VGG16", "timm/vgg16.tv_in1k", 553)
DINO = Download("DINOv2", "facebook/dinov2-small", 88, "ed25f3a31f01632728cabb09d1542f84ab7b0056")
