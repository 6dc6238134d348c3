"""Skin weights: how far each spot of a part follows each handle."""

from dataclasses import replace

import numpy as np

from charactergan.core.plane import Complex, Floats, smoothstep, unit
from charactergan.puppet.fit.anatomy import Anatomy
from charactergan.puppet.fit.parts import TRUNK
from charactergan.puppet.skinning import Skin

# In character sizes, for a trunk and for a soft body: how wide a keypoint's pull is, and the distance between
# keypoints under which their moving apart stretches nothing beyond them.
PULL, SOFT_PULL = 0.15, 0.1
LEVER, SOFT_LEVER = 0.3, 0.03
FEATURE = 0.08  # likewise, the radius of what an eye's keypoint moves
# In widths of a seam: over which its limb's root bends, and how far the parent's paint follows the limb.
SEAM_BEND, SEAM_REACH = 1.5, 0.5
JOINT = 1.0  # a joint bends over this many of the limb's radii to either side


def skin_of(anatomy: Anatomy, index: int, spots: Complex) -> Skin:
    """Of the part `index`, at `spots` in the bind pose. Along a seam, both parts get the same weights."""
    part = anatomy.parts[index]
    if part.kind == "rider":
        return skin_of(anatomy, part.parent, spots)
    skin = _own_skin(anatomy, index, spots)
    others: dict[int, Floats] = {}
    for limb, seam in anatomy.seams.items():
        root, first = anatomy.bind[list(anatomy.parts[limb].keypoints[:2])]
        width = np.abs(seam[:, None] - seam).max() + 1
        share = smoothstep(0.5 + ((spots - root) / unit(first - root)).real / (SEAM_BEND * width))
        if limb == index:
            others[part.parent] = (1 - share) * _nearness(seam, spots, 2 * SEAM_REACH * width)
        elif anatomy.parts[limb].parent == index:
            others[limb] = share * _nearness(seam, spots, SEAM_REACH * width)
    total = sum(others.values(), np.zeros(len(spots)))[:, None]
    weights = skin.weights * (1 - total).clip(min=0)
    for other, share in others.items():
        weights += _own_skin(anatomy, other, spots).weights * share[:, None] / total.clip(min=1)
    return replace(skin, weights=weights)


def _nearness(seam: Complex, spots: Complex, reach: float) -> Floats:
    return smoothstep(1.1 - np.abs(spots[:, None] - seam).min(1) / reach)


def _own_skin(anatomy: Anatomy, index: int, spots: Complex) -> Skin:
    part, handles, ends = anatomy.parts[index], anatomy.handles, anatomy.ends
    weights, shares = (
        np.zeros((len(spots), len(handles.anchors))),
        np.zeros((len(spots), len(ends.keypoints))),
    )
    own = anatomy.segments.part[handles.segments] == index
    if index == TRUNK:
        weights[:, own] = _trunk_weights(anatomy, spots)
        return Skin(spots, weights, shares)

    chain = list(part.keypoints)
    bones, along = _bone_weights(anatomy.bind[chain], anatomy.radii[chain], spots)
    pulls = np.exp(
        -(np.abs((spots[:, None] - anatomy.bind[list(part.features)]) / anatomy.size / FEATURE) ** 4)
    )
    pulls /= pulls.sum(1, keepdims=True).clip(min=1)
    both_ends = np.stack([bones * (1 - along), bones * along], 2).reshape(len(spots), -1)
    weights[:, own] = np.hstack([both_ends * (1 - pulls.sum(1, keepdims=True)), pulls])
    for end in np.flatnonzero(ends.keypoints == chain[-1]):
        beyond = ((spots - ends.pivots[end]) / ends.axes[end]).real / anatomy.radii[chain[-1]]
        is_whole = part.kind == "head" or abs(ends.pivots[end] - anatomy.bind[chain[-2]]) < 1e-6
        shares[:, end] = bones[:, -1] * (1 if is_whole else smoothstep(0.5 + beyond / 1.5))
    return Skin(spots, weights, shares)


def _trunk_weights(anatomy: Anatomy, spots: Complex) -> Floats:
    """Affine moving least squares (Schaefer et al. 2006), held back where keypoints lie close."""
    pull, lever = (SOFT_PULL, SOFT_LEVER) if anatomy.soft else (PULL, LEVER)
    points, spots = anatomy.bind[list(anatomy.parts[TRUNK].keypoints)] / anatomy.size, spots / anatomy.size
    weights = 1 / (np.abs(spots[:, None] - points) ** 2 + pull**2) ** 2
    weights /= weights.sum(1, keepdims=True)
    centres = weights @ points
    arms = (points - centres[:, None])[..., None].view(float)
    spread = (arms * weights[..., None]).swapaxes(1, 2) @ arms + lever**2 * np.eye(2)
    lean = np.linalg.solve(spread, (spots - centres)[:, None].view(float)[..., None])
    return weights * (1 + (arms @ lean)[..., 0])


def _bone_weights(joints: Complex, radii: Floats, spots: Complex) -> tuple[Floats, Floats]:
    """Both [spot, bone]: its share in the bone, and how far along the bone it lies, 0 to 1."""
    bones = np.diff(joints)
    along = ((spots[:, None] - joints[:-1]) * bones.conj()).real / (np.abs(bones) ** 2 + 1e-9)
    along = along.clip(0, 1)
    nearest = np.abs(spots[:, None] - joints[:-1] - along * bones).argmin(1)[:, None]

    # A joint's bisector tells its two sides apart, but only for spots on its own two bones: a tail may curl.
    onward = unit(unit(bones[:-1]) + unit(bones[1:]))
    widths = np.minimum(JOINT * radii[1:-1], 0.45 * np.minimum(np.abs(bones[:-1]), np.abs(bones[1:]))) + 1e-6
    beyond = smoothstep(0.5 + ((spots[:, None] - joints[1:-1]) / onward).real / (2 * widths))
    numbers = np.arange(1, len(bones))
    beyond = np.where(numbers < nearest, 1, np.where(numbers > nearest + 1, 0, beyond))
    reached = np.cumprod(np.hstack([np.ones((len(spots), 1)), beyond]), 1)
    return -np.diff(reached, append=0), along
