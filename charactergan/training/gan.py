"""One training step of the generator and the discriminators."""

from collections.abc import Mapping

import torch
from torch import Tensor

from charactergan.core.cuda_graph import CudaGraph
from charactergan.core.device import mixed_precision
from charactergan.model.schema import under
from charactergan.network import losses
from charactergan.network.discriminator import Discriminators
from charactergan.network.generator import Generator, evened
from charactergan.training.batches import Batch
from charactergan.training.settings import Preset
from charactergan.training.vgg import Vgg


class GanTrainer:
    def __init__(self, generator: Generator, preset: Preset, device: torch.device) -> None:
        self.generator, self.preset, self.device = generator, preset, device
        self.discriminators = Discriminators(preset.discriminator_width).to(device)
        self.vgg = Vgg(preset.vgg_stages, device)
        weights = [*generator.parameters(), *self.discriminators.parameters()]
        self._rate = torch.tensor(preset.rate, device=device)  # a number would be fixed by the recording
        self.optimiser = torch.optim.Adam(
            weights, self._rate, (0.5, 0.999), fused=True, capturable=device.type == "cuda"
        )
        for kernels in generator.upsampling_kernels:
            kernels.register_hook(evened)  # or Adam would scale its steps by what is then taken off again
        self._learn = CudaGraph(self._learn_from, device)

    def step(self, batch: Batch, done: float) -> None:
        self._rate.fill_(self.preset.rate * min(1, 2 * (1 - done)))
        self._learn(batch.maps, batch.drawings)

    def _learn_from(self, maps: Tensor, real: Tensor) -> None:
        preset = self.preset
        with mixed_precision(self.device):
            fake = self.generator(maps)
            # The clamp of rendering, except that what overshoots into a wrong value is still pulled back.
            fake = torch.where((fake < 0) & (real <= 0) | (fake > 1) & (real >= 1), real, fake)
            judged_fake, judged_real = (self.discriminators(picture, maps) for picture in (fake, real))
            # Half are seen on white, where a cut-out is surest, and half on grey, where a fringe shows.
            backdrop = 1 - torch.arange(len(real), device=self.device).view(-1, 1, 1, 1) % 2 / 2
            seen_fake, seen_real = (
                self.vgg(losses.on_backdrop(picture, backdrop)) for picture in (fake, real)
            )
        generator_loss = (
            preset.adversarial * losses.adversarial(judged_fake, 1)
            + preset.matching * losses.feature_matching(judged_fake, judged_real)
            + preset.perceptual * losses.perceptual(seen_fake, seen_real)
            + preset.pixels * losses.pixel_difference(fake, real)
        )
        discriminator_loss = (losses.adversarial(judged_fake, 0) + losses.adversarial(judged_real, 1)) / 2

        self.optimiser.zero_grad()
        generator_loss.backward(inputs=list(self.generator.parameters()), retain_graph=True)
        discriminator_loss.backward(inputs=list(self.discriminators.parameters()))
        self.optimiser.step()
        with torch.no_grad():
            for kernels in self.generator.upsampling_kernels:
                kernels.copy_(evened(kernels))

    def state(self) -> dict[str, Tensor]:
        """All that `restore` needs besides the generator."""
        moments = self.optimiser.state_dict()["state"]
        return {
            **{f"discriminators.{name}": tensor for name, tensor in self.discriminators.state_dict().items()},
            **{
                f"adam.{index}.{name}": tensor for index in moments for name, tensor in moments[index].items()
            },
        }

    def restore(self, state: Mapping[str, Tensor]) -> None:
        self.discriminators.load_state_dict(under(state, "discriminators"))
        fresh = self.optimiser.state_dict()
        moments = {index: under(state, f"adam.{index}") for index in fresh["param_groups"][0]["params"]}
        self.optimiser.load_state_dict({**fresh, "state": {index: m for index, m in moments.items() if m}})
        self._rate = self.optimiser.param_groups[0]["lr"]  # loading copies it
