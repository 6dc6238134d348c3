"""Which part and which texel each pixel of a pose shows."""

import numpy as np

from charactergan.core.canvas import Canvas
from charactergan.core.plane import Flags, Indices
from charactergan.puppet.puppet import Posed, Puppet


class Coverage:
    def __init__(self, puppet: Puppet, posed: Posed, box: Canvas) -> None:
        fragments, self._puppet, self._box = posed.fragments(box), puppet, box
        rows, columns, triangles = fragments.places()
        x, y = fragments.texels.reshape(-1, 2)[: len(rows)].round().astype(int).T
        # All [fragment], back to front.
        self._pixels, self._texels = np.array([rows, columns]), np.array([y, x])
        self._parts = puppet.segments.part[posed.mesh.segments[posed.in_order()][triangles]]

    def owners(self, nobody: int = -1) -> Indices:
        """[height, width]: the part that each pixel shows."""
        front = np.full((self._box.height, self._box.width), -1)
        solid = np.flatnonzero(self._puppet.atlas[*self._texels, 3] > 127)
        np.maximum.at(front, tuple(self._pixels[:, solid]), solid)
        return np.append(self._parts, nobody)[front]

    def texels_seen(self) -> Flags:
        """Over the atlas: those that no other part covers."""
        return self._marked(self.owners()[*self._pixels] == self._parts)

    def texels_under(self, mask: Flags) -> Flags:
        """Over the atlas: those of any part that lie in a mask over the box."""
        return self._marked(mask[*self._pixels])

    def _marked(self, fragments: Flags) -> Flags:
        marked = np.zeros(self._puppet.atlas.shape[:2], bool)
        marked[*self._texels[:, fragments]] = True
        return marked
