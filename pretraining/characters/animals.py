"""Four-legged animals, birds and soft bodies, facing right."""

import numpy as np
from numpy.random import Generator

from pretraining.characters.heads import head_art
from pretraining.characters.limbs import foot_art, limb_art, on_bones, tail_art
from pretraining.characters.palette import Palette
from pretraining.characters.shapes import Bone, Design, Piece, Shape, blob, capsule, oval, spiky
from pretraining.truth import TRUNK

SIDES = {"Right": -1, "Left": 1}


def quadruped(random: Generator) -> Design:
    palette, design = Palette(random), Design("quadruped")
    length, chest, leg = random.uniform(0.13, 0.28), random.uniform(0.08, 0.17), random.uniform(0.1, 0.42)
    rump = chest * random.uniform(0.7, 1.1)
    design.bones["Spine"] = Bone(None, 0, random.normal(0, 0.05), (-0.4, 0.3))
    design.bones |= {"Chest": Bone("Spine", length), "Pelvis": Bone("Spine", -length)}
    body = capsule(-length, length, rump, chest, random.uniform(-0.2, 0.3))
    _add_body(design, palette, "Spine", body)
    _add_head(design, palette, "Chest", "Muzzle", chest)
    _add_tail(design, palette, "Pelvis", rump)
    radius, shade = chest * random.uniform(0.25, 0.65), random.uniform(0.65, 1)
    slim, depth = min(radius, random.uniform(0.012, 0.05)), random.choice([0.5, 0.5, -1])
    for hub, joints, bend in (
        ("Chest", "Shoulder Front-Knee Front-Foot", 0.05),
        ("Pelvis", "Hip Hock Hind-Foot", random.uniform(0, 0.5)),
    ):
        paw = foot_art(palette, "2", complex(random.uniform(0.005, 0.04), 0.01), slim)
        lengths = [leg * 0.5 + chest * 0.4, leg * 0.5]
        art = limb_art(palette, lengths, [radius * (1 + bend), slim * 1.2, slim], palette.skin, paw)[:3]
        for side, way in SIDES.items():
            names = [f"{side}-{joint}" for joint in joints.split()]
            design.bones[names[0]] = Bone(
                hub, way * 0.015 + 0.35j * chest, random.normal(bend / 2, 0.15), (-1, 1)
            )
            design.bones[names[1]] = Bone(names[0], 1j * lengths[0], -bend, (-0.9, 1))
            design.bones[names[2]] = Bone(names[1], 1j * lengths[1])
            design.layers.append(
                (depth if way < 0 else -3, names[1], on_bones(art, names, 1 if way < 0 else shade))
            )
    return design


def bird(random: Generator) -> Design:
    palette, design = Palette(random), Design("bird")
    width, height = random.uniform(0.13, 0.25), random.uniform(0.1, 0.2)
    design.bones["Body"] = Bone(None, 0, random.uniform(-0.3, 0.1), (-0.3, 0.4))
    _add_body(design, palette, "Body", blob(random, 0, width, height))
    _add_head(design, palette, "Body", "Beak", width)
    _add_tail(design, palette, "Body", width)
    span, chord, colour = random.uniform(0.1, 0.25), random.uniform(0.04, 0.1), palette.paint()
    feathers = [
        Shape(str(k), spiky(random, capsule(0, 1j * span, chord, chord * (1 - 0.8 * k), 0.3), 0.25), colour)
        for k in (0, 1)
    ]
    wing = [
        Piece(
            feathers,
            palette.pattern("1", 0.5j * span, chord, span / 2, colour),
            random.choice([0, 1.4 * chord]),
        )
    ]
    leg, raised = random.uniform(0.05, 0.22), random.choice([1.4, random.uniform(1.5, 3)])
    legs = limb_art(
        palette, [leg] * 2, [0.025, 0.01, 0.008], palette.paint(), foot_art(palette, "2", 0.05 + 0j, 0.01)
    )
    for side, way in SIDES.items():
        names = [f"{side}-{joint}" for joint in ("Shoulder", "Wrist", "Wing-Tip")]
        joint = (0.3 + 0.1 * way) * width - 0.35j * height
        design.bones[names[0]] = Bone("Body", joint, raised + (way > 0) * 0.3, (-1.2, 1.2))
        design.bones[names[1]] = Bone(names[0], 1j * span, random.normal(-0.2, 0.2), (-0.6, 0.6))
        design.bones[names[2]] = Bone(names[1], 1j * span)
        design.layers.append((-3 * way, names[1], on_bones(wing, names, 0.9 - 0.1 * way)))
        names = [f"{side}-{joint}" for joint in ("Hip", "Ankle", "Foot")]
        design.bones[names[0]] = Bone(
            "Body", way * 0.03 + 0.7j * height, random.normal(0.35, 0.15), (-0.7, 0.9)
        )
        design.bones[names[1]] = Bone(names[0], 1j * leg, -0.5, (-0.9, 0.3))
        design.bones[names[2]] = Bone(names[1], 1j * leg)
        design.layers.append((-1.5 - way / 2, names[1], on_bones(legs[:3], names)))
    return design


def soft_body(random: Generator) -> Design:
    palette, design = Palette(random), Design("soft_body")
    width, height = random.uniform(0.25, 0.4, 2)
    outline = blob(random, 0, width, height, 0.15)
    outline = outline.real + 1j * outline.imag.clip(max=height * random.uniform(0.3, 1))
    floor = outline.imag.max()
    design.bones["Body"] = Bone(None, 0, 0, (-0.3, 0.3))
    spots = {"Top": 1j * outline.imag.min(), "Bottom": 1j * floor, "Back": -width, "Front": width}
    design.bones |= {name: Bone("Body", 0.9 * spot) for name, spot in spots.items()}
    marks, eye = palette.pattern("Body", 0, width, height, palette.skin), random.uniform(0.025, 0.08)
    for x in np.array([0.55, 0.1])[: random.integers(1, 3)] * width:
        marks += [
            Shape("Body", oval(x - 0.05j, eye * k, eye * k), c)
            for k, c in ((1, np.ones(3)), (0.7, palette.dark))
        ]
    design.layers.append((0, TRUNK, [Piece([Shape("Body", outline, palette.skin)], marks)]))
    return design


def _add_body(design: Design, palette: Palette, bone: str, outline: np.ndarray) -> None:
    width, height = np.ptp(outline.real) / 2, np.ptp(outline.imag) / 2
    belly = [Shape(bone, oval(1j * height, width, height / 2), palette.accent())] * (
        palette.random.random() < 0.4
    )
    marks = belly + palette.pattern(bone, 0, width, height, palette.skin)
    outline = spiky(palette.random, outline, palette.random.choice([0, 0, 0, 0.15]))
    design.layers.append((0, TRUNK, [Piece([Shape(bone, outline, palette.skin)], marks)]))


def _add_head(design: Design, palette: Palette, hub: str, nose: str, reach: float) -> None:
    random = palette.random
    radius, way = random.uniform(0.05, 0.16), np.exp(-1j * random.uniform(0.3, 1.3))
    neck, snout = (
        way * random.uniform(radius * 0.6, 0.24),
        radius * random.uniform(1.1, 2.6) * np.exp(0.6j * random.random()),
    )
    design.bones["Neck"] = Bone(hub, 0.75 * reach * way, 0, (-0.4, 0.6))
    design.bones["Head"] = Bone("Neck", neck, 0, (-0.3, 0.3))
    design.bones[nose] = Bone("Head", snout)
    thickness = min(reach * random.uniform(0.35, 0.75), radius * 1.3)
    throat = Piece(
        [Shape("Neck", capsule(0, neck, thickness, radius * 0.6), palette.skin)], [], 1.7 * thickness
    )
    mane = spiky(random, capsule(-0.6j * way * thickness, neck - 0.5j * way * radius, *[radius / 2] * 2), 0.3)
    art = [Piece([Shape("Neck", mane, palette.paint())])] * (random.random() < 0.3)
    design.layers.append(
        (1, "Head", [*art, throat, *head_art(palette, radius, random.uniform(0, 0.4), snout)[1]])
    )


def _add_tail(design: Design, palette: Palette, hub: str, reach: float) -> None:
    random = palette.random
    tip = -random.uniform(0.08, 0.35) * np.exp(1j * random.uniform(-1.3, 1.1))
    design.bones["Tail"] = Bone(hub, -reach * (0.85 + 0.25j), 0, (-0.6, 0.6))
    design.bones["Tail-Tip"] = Bone("Tail", tip)
    design.layers.append((-2.5, "Tail-Tip", tail_art(palette, "Tail", tip, random.uniform(0.01, 0.04))))
