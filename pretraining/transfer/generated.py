"""Generated characters, from life-like to all head, with their joints where a rigger puts them.

Each is a few tubes. Lengths are shares of the height, and life-like ones are near an adult's.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from charactergan.core.plane import Floats
from charactergan.motion.transfer.anatomy import BONES, MIRRORED, among
from charactergan.motion.transfer.mesh import Indices, Mesh
from pretraining.transfer.examples import Example

X, Y, Z = range(3)


@dataclass(frozen=True, eq=False)
class Tube:
    axis: int
    rings: Floats  # [ring, 6]: its centre, then its radius along each axis; in rising order along `axis`
    bones: tuple[str, ...]  # each takes over from the one before at its own joint

    def surface(self, sides: int, squareness: float) -> tuple[Floats, Indices]:
        angles = (np.arange(sides) + 0.5) / sides * 2 * np.pi
        circle = np.roll(np.stack([0 * angles, np.cos(angles), np.sin(angles)], -1), self.axis, -1)
        circle /= np.linalg.norm(circle, squareness, -1, keepdims=True)
        along = self.rings[:, self.axis]
        rings = self._at(np.union1d(along, np.linspace(along[0], along[-1], 14)))
        rings = np.vstack([rings[0] * np.repeat([1, 0], 3), rings, rings[-1] * np.repeat([1, 0], 3)])
        grid = np.arange(len(rings) * sides).reshape(-1, sides)
        onward = np.roll(grid, -1, 1)
        quads = np.stack([grid[:-1], onward[:-1], onward[1:], grid[1:]], -1)
        vertices = rings[:, None, :3] + rings[:, None, 3:] * circle
        return vertices.reshape(-1, 3), quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)

    def holds(self, points: Floats) -> np.ndarray:
        along = points[..., self.axis]
        rings, (first, last) = self._at(along), self.rings[[0, -1], self.axis]
        outwards = np.linalg.norm((points - rings[..., :3]) / (rings[..., 3:] + 1e-6), axis=-1)
        return (outwards < 0.9) & (first < along) & (along < last)

    def weights(self, points: Floats, joints: Floats, softness: float) -> Floats:
        weights = np.outer(np.ones(len(points)), among(self.bones[0]))
        way = -1 if "thigh.L" in self.bones else 1
        for bone in self.bones[1:]:
            past = way * (points[:, self.axis, None] - joints[BONES.index(bone), self.axis])
            weights += expit(past / softness) * (among(bone) - weights)
        return weights

    def _at(self, along: Floats) -> Floats:
        return np.stack([np.interp(along, self.rings[:, self.axis], each) for each in self.rings.T], -1)


def generated_example(seed: int) -> Example:
    random = np.random.default_rng(seed)
    joints, trunk, limbs, extras = _body(random)
    flip = np.array([-1, 1, 1])
    sides, squareness = random.choice([4, 6, 8, 12, 12, 12]), 2 + 5 * random.random() ** 4
    softness, joined = random.uniform(0.003, 0.018), random.random() < 0.7
    vertices: list[Floats] = []
    triangles, weights = [], []
    for tube in (*trunk, *limbs, *extras):
        points, faces = tube.surface(sides, squareness)
        shares = tube.weights(points, joints, softness)
        if tube is trunk[0] or tube.bones == ("hips", "spine"):  # the trunk, or a skirt
            shares = _with_limbs(shares, points, joints, softness)
        hidden = [other.holds(points) for other in trunk if other is not tube]
        hidden += [limb.holds(points * side) for limb in limbs if limb is not tube for side in (1, flip)]
        faces = faces[~(np.any(hidden, 0)[faces].all(1) & joined)]
        copies = [(points, faces, shares)]
        if tube.rings[:, X].any():
            copies.append((points * flip, faces[:, ::-1], shares[:, list(MIRRORED)]))
        for points, faces, shares in copies:
            triangles.append(faces + sum(map(len, vertices)))
            vertices.append(points)
            weights.append(shares)
    mesh = Mesh(f"Generated character {seed}", np.concatenate(vertices), np.concatenate(triangles))
    return Example(mesh, np.concatenate(weights), joints, {}, {})


def _with_limbs(weights: Floats, points: Floats, joints: Floats, softness: float) -> Floats:
    """Near the shoulders and below the hips, the trunk goes with the limbs."""
    x, y = points[:, :1], points[:, 1:2]
    arm, thigh, chest = (joints[BONES.index(bone)] for bone in ("upper_arm.L", "thigh.L", "chest"))
    high = expit((y - (arm[Y] + chest[Y]) / 2) / (softness + 0.005))
    for side, sign in (("L", 1), ("R", -1)):
        for bone, share in (
            ("shoulder", 0.8 * high * expit((sign * x - 0.55 * arm[X]) / (softness + 0.005))),
            ("upper_arm", high * expit((sign * x - arm[X]) / softness)),
            ("thigh", expit((thigh[Y] - y) / softness) * expit(sign * x / softness)),
        ):
            weights = weights + share * (among(f"{bone}.{side}") - weights)
    return weights


def _body(random: np.random.Generator) -> tuple[Floats, list[Tube], list[Tube], list[Tube]]:
    """The joints, the trunk and head, the left limbs, and what is worn or grows on them."""
    between = random.uniform

    def about(value: float, spread: float = 0.1) -> float:
        return value * np.exp(random.normal(0, spread))

    def tube(axis: int, bones: str, *rings: tuple[float, ...], rough: float = 0.07) -> Tube:
        """A ring is its centre, then its two radii in the order of their axes."""
        table = np.array(sorted(rings, key=lambda ring: ring[axis]))
        radii = table[:, 3:] * np.exp(random.normal(0, rough, (len(table), 1)))
        return Tube(axis, np.hstack([table[:, :3], np.insert(radii, axis, 0, 1)]), tuple(bones.split()))

    def ball(bone: str, x: float, y: float, z: float, wide: float, high: float, deep: float) -> Tube:
        heights = np.cos(np.linspace(0.25, np.pi - 0.25, 7))
        girths = (1 - np.abs(heights) ** between(2, 4)) ** 0.5
        rings = ((x, y + high * h, z, wide * g, deep * g) for h, g in zip(heights, girths, strict=True))
        return tube(Y, bone, *rings, rough=0.04)

    cartoon, stout = random.random() ** 2, about(1 + 0.5 * random.random() ** 3, 0.1)
    head = min(about(0.13 + 0.3 * cartoon), 0.55)
    nape = 1 - head - between(-0.01, 0.04) * (1 - cartoon)
    hips = nape * min(about(0.6 - between(0, 0.25) * cartoon, 0.05), 0.7)
    back, girth = nape - hips, stout * (1 + between(-0.1, 0.7) * cartoon)
    wide, deep = about(0.092 * girth), about(0.064 * girth)
    arm, leg = about(0.027 * girth, 0.18), about(0.047 * girth, 0.12)
    leg = min(leg, 0.6 * wide, 0.4 * hips)
    stoop = back * (between(-0.05, 0.08) + 0.3 * random.random() ** 6)

    def spine(share: float) -> tuple[float, float, float]:
        return 0, hips + share * back, stoop * share * abs(share)

    x, y, z = wide * between(0.95, 1.2), nape - min(arm * between(1, 1.7), 0.35 * back), stoop * 0.7 - 0.005
    reach = about(0.31 - between(0, 0.15) * cartoon)
    elbow, wrist, hand = x + reach * about(0.52, 0.05), x + reach, about(0.1, 0.18)
    seat, ankle = max(wide * between(0.5, 0.68), leg * 0.95), min(about(0.045, 0.2), 0.25 * hips)
    knee, foot, bend = ankle + (hips - ankle) * about(0.5, 0.05), about(0.11, 0.18), between(0, 0.02)
    places = {
        "hips": spine(0),
        "spine": spine(between(0.18, 0.32)),
        "chest": spine(between(0.48, 0.66)),
        "neck": spine(0.99),
        "head": (0, 1 - head + between(0.005, 0.03), stoop + 0.005),
        "shoulder.L": (x * between(0.15, 0.45), y + between(0, 0.015), z + 0.005),
        "upper_arm.L": (x, y, z),
        "forearm.L": (elbow, y, z - bend / 2),
        "hand.L": (wrist, y, z),
        "fingers.L": (wrist + hand / 2, y, z),
        "thigh.L": (seat, hips, 0),
        "shin.L": (seat, knee, bend),
        "foot.L": (seat, ankle, -0.015),
    }
    joints = np.array([places[bone.replace(".R", ".L")] for bone in BONES])
    joints[[bone.endswith(".R") for bone in BONES], X] *= -1

    crotch, waist, throat = between(0.7, 1.2) * leg / back, about(0.82 * stout**0.5, 0.13), about(1.15 * arm)
    belly, seat_wide = deep * waist * 1.1, seat + leg * between(0.7, 1)
    trunk = tube(
        Y,
        "hips spine chest neck head",
        (*spine(-crotch), 0.3 * wide, 0.5 * deep),
        (*spine(0), seat_wide, leg + (deep - leg) * random.random()),
        (*spine(0.15), (seat_wide + wide * waist) / 2, deep),
        (*spine(0.35), wide * waist, belly),
        (*spine(0.65), wide, deep * 1.1),
        (*spine(0.86), x, deep * 0.95),
        (*spine(0.96), 0.65 * x, 0.7 * deep),
        (*spine(1.03), throat, throat),
        (0, 1 - 0.6 * head, stoop, throat, throat),
    )
    skull, face = head / 2 * about(0.72 + 0.35 * cartoon), stoop + head * between(0, 0.15)
    body = [trunk, ball("head", 0, 1 - head / 2, face, skull, head / 2, about(0.44 * head))]

    forearm, cuff, palm = about(0.85 * arm, 0.15), about(0.58 * arm, 0.2), about(0.24 * hand + 0.2 * arm)
    calf, boot = about(0.72 * leg, 0.15), about(0.45 * leg, 0.25)
    sole = max(about(0.028 * girth), 0.9 * boot)
    limbs = [
        tube(
            X,
            "shoulder.L upper_arm.L forearm.L hand.L fingers.L",
            (0.6 * x, y, z, arm, arm),
            (x + 0.3 * arm, y, z, 1.2 * arm, 1.2 * arm),
            ((x + arm + elbow) / 2, y, z, arm, arm),
            (*places["forearm.L"], 0.8 * arm, 0.8 * arm),
            (0.7 * elbow + 0.3 * wrist, y, z, forearm, forearm),
            (wrist - 0.01, y, z, cuff, cuff),
            (wrist + 0.003, y, z, 0.5 * arm, 0.65 * arm),
            (wrist + 0.35 * hand, y, z, 0.5 * palm, palm),
            (wrist + 0.8 * hand, y, z, 0.3 * palm, palm),
            (wrist + hand, y - between(0, 0.02), z, 0.2 * palm, 0.5 * palm),
        ),
        tube(
            Y,
            "hips thigh.L shin.L foot.L",
            (0.85 * seat, hips + leg, 0, 0.8 * leg, leg),
            (seat, hips - 0.6 * leg, 0, leg, 1.1 * leg),
            (seat, 0.35 * hips + 0.65 * knee, bend, 0.8 * leg, 0.85 * leg),
            (*places["shin.L"], 0.65 * leg, 0.68 * leg),
            (seat, 0.7 * knee + 0.3 * ankle, -0.005, calf, calf),
            (seat, 0.2 * knee + 0.8 * ankle, -0.012, boot, boot),
            (seat, 0.5 * ankle, -0.015, boot, 1.2 * boot),
        ),
        tube(
            Z,
            "foot.L",
            (seat, 0.4 * ankle, -0.02 - 1.2 * boot, 0.7 * sole, 0.4 * ankle),
            (seat, 0.55 * ankle, 0, sole, 0.55 * ankle),
            (seat + between(0, 0.01), 0.35 * ankle, 0.65 * foot, 1.1 * sole, 0.35 * ankle),
            (seat + between(0, 0.015), 0.2 * ankle, foot, 0.7 * sole, 0.2 * ankle),
        ),
    ]

    hem, flare, tail = hips * between(0.15, 0.85), between(1.1, 1.6), between(0.1, 0.5)
    bushy, droop, pad = between(0.01, 0.06), between(-0.6, 0.8) * min(tail, hips), arm * between(1.4, 2.4)
    skirt = (0, hem, 0, flare * seat_wide, flare * deep), (*spine(0), 1.1 * seat_wide, 1.1 * deep)
    tail_rings = ((0, hips - droop * at, -0.7 * deep - tail * at, bushy, bushy) for at in (0, 0.5, 1))
    thumb = ((wrist + hand * at, y, z + 3 * palm * at, 0.3 * palm, 0.3 * palm) for at in (0.15, 0.55))
    extras = (
        (0.7, tube(X, "hand.L", *thumb)),
        (0.15, tube(Y, "hips spine", *skirt, (*spine(0.3), wide * waist, belly))),
        (0.12, tube(Z, "hips", *tail_rings, rough=0.4)),
        (0.15, ball("chest", *spine(0.7)[:2], -deep, about(0.8 * wide), about(0.35 * back, 0.3), deep)),
        (0.15, ball("upper_arm.L", x + arm, y + 0.4 * arm, z, 1.2 * pad, pad, pad)),
        (0.2, ball("head", 0, 1 - 0.6 * head, face - 0.2 * head, 1.1 * skull, about(0.6 * head), head / 3)),
        (0.15, ball("head", 0, 1 - head / 8, face, *(about(head * k, 0.3) for k in (0.7, 0.2, 0.7)))),
        (0.2, ball("head", 0.8 * skull, 1 - head / 8, face, head / 8, about(head / 4, 0.4), head / 12)),
        (0.25, ball("head", 0, 1 - 0.72 * head, face + 0.4 * head, skull / 2, head / 5, about(head / 4))),
    )
    return joints, body, limbs, [extra for odds, extra in extras if random.random() < odds]
