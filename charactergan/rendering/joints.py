"""Whether overlong bones still hold. The mask cannot tell where a torn limb lies over the body."""

import numpy as np

from charactergan.model.guide import Guide
from charactergan.plane import Complex, as_pairs
from charactergan.rendering.painter import Painter


class Joints:
    def __init__(self, guide: Guide) -> None:
        self._guide, parts = guide, guide.parts
        self._bones = np.array(guide.skeleton.bones)
        ends = parts.members[:, self._bones]  # [part, bone, end]
        self._near = ends.any(2).T  # [bone, part]
        # As far as a part's picture follows its keypoints.
        drawn = np.abs(np.diff(parts.rest[:, self._bones])[..., 0]) * parts.stretch_range[1, :, None]
        self._longest = (drawn * ends.all(2)).max(0)
        self._solid = (guide.textures[3] > 0.5).cpu().numpy()

    def hold(self, painter: Painter, points: Complex) -> bool:
        """Whether the parts at each such bone cover it from end to end."""
        guide, atlas = self._guide, self._guide.atlas
        starts, ends = points[self._bones.T]
        overlong = np.abs(ends - starts) > self._longest * np.abs(guide.parts.place(points).turn[0])
        if not overlong.any():
            return True
        posed = painter.posed(guide, points)
        corners, slots = atlas.corner[posed.tiles, None], atlas.slots[posed.tiles, None]
        for start, end, near in zip(starts[overlong], ends[overlong], self._near[overlong], strict=True):
            local = as_pairs(posed.warp.through(np.linspace(start, end, int(abs(end - start)) + 2))[0])
            texels = ((local - corners) / atlas.texel).astype(int).clip(0, slots[..., 2:] - 1) + slots[
                ..., :2
            ]
            if not self._solid[texels[near, :, 1], texels[near, :, 0]].any(0).all():
                return False
        return True
