"""Each part's whole picture where it lies in the rest drawing, and which of its paint no drawing shows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.character.layered.plain_layers import trimmed_layer
from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import near
from charactergan.core.palette import in_palette
from charactergan.core.plane import Complex, Indices, as_complex
from charactergan.core.pose import Pose
from charactergan.errors import CharacterGANError
from charactergan.model.model import Model
from charactergan.parts.preview import NO_PART
from charactergan.puppet.coverage import Coverage
from charactergan.puppet.puppet import Posed, Puppet
from charactergan.puppet.tiles import Tiles

MARK = (255, 0, 200, 150)


@dataclass(frozen=True, eq=False)
class Parts:
    """Pictures and points are on the drawings' canvas, and face the way that the puppet does."""

    model: Model

    @cached_property
    def puppet(self) -> Puppet:
        if self.model.puppet is None:
            raise CharacterGANError("A generator alone draws this model, so it has no parts.")
        if not self.model.puppet.part_names:
            raise CharacterGANError(
                "This model is from an earlier release, and has no parts. Train it again."
            )
        return self.model.puppet

    @cached_property
    def tiles(self) -> Tiles:
        return Tiles(self.puppet)

    def is_flipped(self, drawing: int) -> bool:
        """Whether its file faces the other way."""
        return [*self.model.info.poses.values()][drawing].mirrored != bool(self.model.turned[drawing])

    def pose(self, drawing: int) -> Pose:
        pose = [*self.model.info.poses.values()][drawing]
        return pose.flipped(self.model.info.canvas.width / 2) if self.is_flipped(drawing) else pose

    def crop(self, drawing: int) -> tuple[int, int]:
        """Where the model's own copy of it has its top left corner."""
        shift = np.nanmean(as_complex(self.pose(drawing).points) - self.model.drawn[drawing])
        return round(shift.real), round(shift.imag)

    def points(self, drawing: int) -> Complex:
        return self.model.drawn[drawing] + complex(*self.crop(drawing))

    def posed(self, drawing: int) -> Posed:
        """As in the model's own copy of it."""
        model = self.model
        return self.puppet.deform(model.drawn[drawing], self.pose(drawing), bool(model.turned[drawing]))

    def back_to_front(self) -> list[int]:
        depths, parts = self.posed(self.tiles.bind).depths, self.puppet.segments.part
        return sorted(range(len(self.puppet.part_names)), key=lambda part: np.median(depths[parts == part]))

    @cached_property
    def pictures(self) -> list[ArtLayer]:
        """[part], with the grain and shading of the rest drawing."""
        return self._in_place(in_palette(self.tiles.as_in_bind_drawing(), self.model.palette))

    def made_up(self) -> list[ArtLayer]:
        """[part], a tint over the paint that other parts cover in every drawing."""
        atlas = self.puppet.atlas
        seen, drawings = np.zeros(atlas.shape[:2], bool), range(len(self.model.drawn))
        for posed in map(self.posed, [self.tiles.bind] if self.tiles.scale > 1 else drawings):
            seen |= Coverage(self.puppet, posed, posed.box).texels_seen()
        covered = (atlas[..., 3] > 127) & ~near(seen, 1)
        return self._in_place(np.where(covered[..., None], MARK, 0).astype(np.uint8))

    def owners(self, posed: Posed, box: Canvas) -> Indices:
        """[height, width]: the part that each pixel shows."""
        return Coverage(self.puppet, posed, box).owners(NO_PART)

    def _in_place(self, atlas: Pixels) -> list[ArtLayer]:
        tiles, layers, posed = self.tiles, [], self.tiles.posed(self.points(self.tiles.bind))
        for name, tile in zip(self.puppet.part_names, tiles.main, strict=True):
            own, pixels = tiles.triangles(tile), tiles.cut(atlas, tile)
            shift = (posed[own] - tiles.corners[own]).mean()
            pixels[pixels[..., 3] == 0] = 0
            layers.append(ArtLayer(name, tiles.box(tile), pixels).moved(round(shift.real), round(shift.imag)))
        return [trimmed_layer(layer) for layer in layers]
