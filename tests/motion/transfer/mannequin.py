"""Made-up characters of loose capsules, unlike any in training, whose true poses are known. Y is up."""

import numpy as np

LANKY = {"leg": 0.9, "trunk": 0.55, "arm": 0.6, "head": 0.13, "girth": 0.14}
STOCKY = {"leg": 0.5, "trunk": 0.45, "arm": 0.5, "head": 0.25, "girth": 0.19}
STRIDE = {"thigh.L": (-0.7, 0, 0), "shin.L": (0.6, 0, 0), "thigh.R": (0.5, 0, 0), "head": (0.2, 0.5, 0)}
STRIDE |= {"upper_arm.L": (0, 0, -1.1), "upper_arm.R": (0, 0, -0.5), "forearm.R": (0, 0, -0.9)}


def rotation(vector):
    angle = np.linalg.norm(vector) + 1e-12
    cross = np.cross(np.eye(3), np.array(vector) / angle)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def capsule(start, end, radius, detail):
    """Vertices and quads. The tips are left open, as holes."""
    axis = np.subtract(end, start) + np.array([0, 1e-6, 0])
    along = axis / np.linalg.norm(axis)
    across = np.linalg.svd(along[None])[2][1]
    turn = np.linspace(0, 2 * np.pi, 2 * detail, endpoint=False)[:, None]
    ring = np.cos(turn) * across + np.sin(turn) * np.cross(along, across)
    cap = np.linspace(0.25, np.pi / 2, detail // 2)
    slopes = [*cap, np.pi / 2, np.pi / 2, *np.pi - cap[::-1]]
    shares = [*0 * cap, 1 / 3, 2 / 3, *0 * cap + 1]
    rings = [
        start + share * axis + radius * (np.sin(slope) * ring - np.cos(slope) * along)
        for slope, share in zip(slopes, shares, strict=True)
    ]
    grid = np.arange(len(rings) * len(ring)).reshape(len(rings), -1)
    onward = np.roll(grid, -1, axis=1)
    return np.concatenate(rings), np.stack([grid[:-1], onward[:-1], onward[1:], grid[1:]], -1).reshape(-1, 4)


class Mannequin:
    def __init__(self, leg, trunk, arm, head, girth, detail=6):
        neck, crown = leg + trunk, leg + trunk + head
        self.bones = {"hips": (None, (0, leg, 0)), "head": ("hips", (0, neck, 0))}  # parent and joint
        shapes = {
            "trunk": ("hips", (0, leg + girth / 2, 0), (0, neck - girth, 0), girth),
            "skull": ("head", (0, crown, 0), (0, crown, 0), head),
            "hat": ("head", (0, crown + head, 0), (0, crown + 1.5 * head, 0), head / 2),
        }
        for side, sign in (("L", 1), ("R", -1)):
            eye = (sign * head * 0.4, crown, head * 0.9)
            shapes[f"eye.{side}"] = ("head", eye, eye, head / 5)
            arms = [(sign * (girth + arm * share), neck - 0.1, 0) for share in (0, 0.42, 0.82, 1)]
            legs = [(sign * girth * 0.6, height, 0) for height in (leg, leg / 2 + 0.03, 0.06)]
            legs.append((sign * girth * 0.6, 0.06, 0.14))
            for names, joints, radius in (
                (("upper_arm", "forearm", "hand"), arms, 0.045),
                (("thigh", "shin", "foot"), legs, 0.06),
            ):
                parent = "hips"
                for name, start, end in zip((f"{n}.{side}" for n in names), joints, joints[1:], strict=False):
                    self.bones[name], shapes[name], parent = (parent, start), (name, start, end, radius), name
        self.pieces, self.owners, vertices, quads = {}, [], [], []
        for name, (bone, *shape) in shapes.items():
            points, faces = capsule(*shape, detail)
            self.pieces[name] = len(self.owners) + np.arange(len(points))
            quads.append(faces + len(self.owners))
            vertices.append(points)
            self.owners += [list(self.bones).index(bone)] * len(points)
        self.rest, self.quads = np.concatenate(vertices), np.concatenate(quads)
        self.triangles = self.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        self.height, self.leg = np.ptp(self.rest[:, 1]), leg

    def posed(self, turns=STRIDE, share=1.0, travel=(0, 0, 0)):
        """`turns` are rotation vectors by bone, and `travel` is in leg lengths."""
        placed = {None: (np.eye(3), self.leg * np.array(travel))}
        for name, (parent, joint) in self.bones.items():
            linear, shift = placed[parent]
            own = linear @ rotation(share * np.array(turns.get(name, (0, 0, 0))))
            placed[name] = own, shift + (linear - own) @ joint
        linear, shift = (np.array(column[1:])[self.owners] for column in zip(*placed.values(), strict=True))
        return np.einsum("vij,vj->vi", linear, self.rest) + shift

    def pmd(self, result, truth):
        return 100 * np.linalg.norm(result - truth, axis=-1).mean() / self.height

    def obj(self, vertices=None):
        lines = [f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in (self.rest if vertices is None else vertices)]
        return "\n".join([*lines, *("f {} {} {} {}".format(*quad + 1) for quad in self.quads), ""])


def walking(cycles):
    """The left leg goes forwards first."""
    swing = 0.5 * np.sin(2 * np.pi * cycles)
    legs = {"thigh.L": (-swing, 0, 0), "thigh.R": (swing, 0, 0)}
    return legs | {"upper_arm.L": (0, swing, -1.2), "upper_arm.R": (0, swing, 1.2)}
