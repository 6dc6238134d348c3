"""What an artist's choices change in a puppet after the fit."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.masks import near
from charactergan.core.plane import Flags
from charactergan.puppet.coverage import Coverage
from charactergan.puppet.puppet import Posed, Puppet
from charactergan.puppet.residuals import Residuals, residual_margin
from charactergan.puppet.skinning import Skin


def stiffened(puppet: Puppet, rigid: Iterable[int]) -> Puppet:
    """All of a rigid part's vertices get the same weights: a limb's are its first bone's."""
    weights, shares = puppet.skin.weights.copy(), puppet.skin.end_shares.copy()
    offsets, looks, parts = puppet.offsets.copy(), puppet.looks, puppet.segments.part
    for part in rigid:
        own = np.isin(np.arange(len(looks.tiles)), looks.drawn[:, parts == part])
        vertices = np.unique(looks.triangles[own.repeat(np.diff(looks.starts))])
        handles = parts[puppet.handles.segments] == part
        is_limb = part and handles.any()
        weights[vertices] = (
            np.arange(len(handles)) == handles.argmax() if is_limb else weights[vertices].mean(0)
        )
        shares[vertices] = np.median(shares[vertices], 0).round()
        offsets[:, vertices] = offsets[:, vertices].mean(1, keepdims=True)
    return replace(puppet, skin=Skin(puppet.skin.rest, weights, shares), offsets=offsets)


def repainted(
    puppet: Puppet, atlas: Pixels, changed: Flags, drawings: Iterable[tuple[Posed, Pixels]]
) -> tuple[Puppet, list[Pixels]]:
    """The puppet with another atlas, and its drawings in the new paint. `changed` is over the atlas.

    Residuals hold the old paint too, also on the parts beside it, so they are cleared there.
    """
    kept, margin, pictures = ~near(changed, 1)[..., None], residual_margin(puppet.segments.size), []
    marks = np.dstack([changed * np.uint8(255)] * 3 + [np.maximum(atlas, puppet.atlas)[..., 3]])
    residuals = Residuals(puppet.residuals.like * kept, puppet.residuals.exact * kept)
    puppet = replace(puppet, atlas=atlas, residuals=residuals)
    for drawing, (posed, picture) in enumerate(drawings):
        box = Canvas.of(picture)
        shown = near(puppet.rasterise(posed, marks, box)[..., 0] > 32, margin)
        beside = near(Coverage(puppet, posed, box).texels_under(shown), 1)
        for residual in (residuals.like, residuals.exact):
            residual[drawing : drawing + 1, beside] = 0
        drawn = puppet.rasterise(posed, puppet.texture(posed), box)
        pictures.append(np.where(shown[..., None], drawn, picture))
    return puppet, pictures
