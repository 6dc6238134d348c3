"""People, robots and upright animals, from the side round to the front."""

import numpy as np
from numpy.random import Generator

from pretraining.characters.heads import head_art
from pretraining.characters.limbs import foot_art, hand_art, limb_art, on_bones, tail_art
from pretraining.characters.palette import Palette
from pretraining.characters.shapes import Bone, Design, Piece, Shape, band, blob, capsule, hemmed, oval, spike
from pretraining.truth import BEHIND, TRUNK

BODY = "Torso"
SIDES = {"Right": -1, "Left": 1}  # where each lies in the picture


def biped(random: Generator) -> Design:
    palette, chunky = Palette(random), random.random()
    front = (
        1.0
        if random.random() < 0.25
        else float(random.choice([random.uniform(0, 0.3), *random.uniform(0.3, 0.9, 2)]))
    )
    design = Design("biped_front" if front == 1 else "biped_side")

    def between(slim: float, stout: float) -> float:
        return slim * (stout / slim) ** float(np.clip(random.normal(chunky, 0.25), -0.1, 1.1))

    height, width = random.uniform(0.11, 0.17), between(0.05, 0.15) * (0.85 + 0.3 * front)
    hips, head = width * random.uniform(0.7, 1.15), between(0.06, 0.26)
    arm, leg = between(0.3, 0.22) * random.uniform(0.85, 1.15), between(0.48, 0.13)
    arm_radius = min(between(0.015, 0.055), width * 0.6)
    thinness = random.uniform(0.35, 0.7) if random.random() < 0.15 else 1  # of limbs, not of hands and feet
    leg_radius = min(arm_radius * random.uniform(0.9, 1.7), hips * 0.6)
    neck = random.choice([0, random.uniform(0, 0.05) / thinness])
    design.bones[BODY] = Bone(None, 0, random.normal(0, 0.03), (-0.3, 0.5))
    design.bones["Neck"] = Bone(BODY, -1j * height, random.normal(0, 0.04), (-0.35, 0.35))
    design.bones["Head"] = Bone(
        "Neck", (1 - front) * head * random.uniform(0, 0.25) - 1j * (neck + 0.85 * head)
    )

    top = palette.skin if random.random() < 0.15 else palette.paint()
    bottom = top if random.random() < 0.3 else palette.paint()
    is_skirted = random.random() < 0.35
    skirt = leg * random.uniform(0.05, 0.7) * is_skirted
    if is_skirted and random.random() < 0.4:
        trunk = _dress(palette, width, hips * random.uniform(1.2, 2.4), height, top, skirt)
    else:
        trunk = _trunk(palette, width, hips, height, top, bottom, skirt)
    design.layers.append((0, TRUNK, trunk))
    snout = head * random.uniform(1.1, 2) * (1 + 0.2j) * (front < 0.7 and random.random() < 0.12)
    behind, face = head_art(palette, head, front, snout)
    throat = Piece(
        [
            Shape(
                "Neck",
                capsule(0.02j, -1j * neck - 0.02j, *[min(head, width) * 0.4 * thinness] * 2),
                palette.skin,
            )
        ]
    )
    design.layers += [
        (-3.5, "Head", behind),
        (random.choice([-0.1, 0.9]), "Head", [throat]),
        (1, "Head", face),
    ]

    taper = random.uniform(0.55, 1.2)
    hand = hand_art(palette, "2", arm_radius * taper * random.uniform(0.95, 1.55) + 0.004)
    arms = limb_art(
        palette, [arm / 2] * 2, [thinness * arm_radius * taper**k for k in (0, 0.6, 1)], top, hand
    )
    toe = complex(
        (leg_radius + random.uniform(0.01, 0.07)) * (1.15 - 0.7 * front), random.uniform(0.01, 0.04)
    )
    foot = foot_art(palette, "2", toe, leg_radius * taper)
    legs = limb_art(
        palette, [leg / 2] * 2, [thinness * leg_radius * taper**k for k in (0, 0.6, 1)], bottom, foot
    )
    shade, arms_behind = random.choice([1, random.uniform(0.7, 1)]), front > 0.7 and random.random() < 0.3
    shoulder = front * (width + thinness * arm_radius * random.uniform(-1.2, 0.5)) + 1j * (
        arm_radius * random.uniform(0.8, 1.8) - height
    )
    spread, stance = abs(random.normal(0.1, 0.25)) * (0.3 + front), random.normal(0.03, 0.07)
    for side, way in SIDES.items():
        is_near, mirrored = way < 0 or front == 1, way < 0 and front == 1
        names = [f"{side}-{joint}" for joint in ("Shoulder", "Elbow", "Hand")]
        joint = complex(way * shoulder.real, shoulder.imag)
        design.bones[names[0]] = Bone(
            BODY, joint, random.normal(-way * spread, 0.1), (-2.4, 2.4 if front == 1 else 1.5)
        )
        bend = random.normal(0.05 * way, 0.2) if front > 0.7 else -abs(random.normal(0, 0.3))
        design.bones[names[1]] = Bone(names[0], 0.5j * arm, bend, (-1.8, 1.8 * (front == 1)))
        design.bones[names[2]] = Bone(names[1], 0.5j * arm)
        depth = 3 if is_near and not arms_behind else -0.5 if is_near else -3
        design.layers.append((depth, names[1], on_bones(arms, names, 1 if is_near else shade, mirrored)))

        names = [f"{side}-{joint}" for joint in ("Hip", "Knee", "Foot", "Toe")]
        joint = way * max(front, 0.2) * max(hips - leg_radius, leg_radius * 0.9) + 1j * (
            height - leg_radius * 0.7
        )
        design.bones[names[0]] = Bone(BODY, joint, random.normal(-way * stance, 0.04), (-1.3, 0.9))
        design.bones[names[1]] = Bone(
            names[0], 0.5j * leg, abs(random.normal(0, 0.08)), (-0.8 * (front == 1), 1.7)
        )
        design.bones[names[2]] = Bone(names[1], 0.5j * leg, 0, (0, 0) if front == 1 else (-0.3, 0.5))
        design.bones[names[3]] = Bone(names[2], toe)
        depth = -2 if way > 0 else -1 if is_skirted or front == 1 or random.random() < 0.6 else 0.5
        design.layers.append((depth, names[1], on_bones(legs, names, 1 if is_near else shade, mirrored)))
    _add_gear(design, palette, width, height, leg, front)
    return design


def _dress(
    palette: Palette, width: float, flare: float, height: float, colour: np.ndarray, skirt: float
) -> list[Piece]:
    """Or a robe or a poncho: one shape that widens from the neck, and hides much of the far arm."""
    collar = (
        np.array([-1 + 0.15j, -0.5 - 0.1j, 0.5 - 0.1j, 1 + 0.15j]) * width * palette.random.uniform(0.5, 1.1)
    )
    hem = 1j * (height + skirt)
    outline = hemmed(palette.random, collar - 1j * height, hem - flare, hem + flare)
    return [
        Piece(
            [Shape(BODY, outline, colour)],
            palette.pattern(BODY, 0.5j * skirt, flare, height + skirt / 2, colour),
        )
    ]


def _trunk(
    palette: Palette,
    width: float,
    hips: float,
    height: float,
    top: np.ndarray,
    bottom: np.ndarray,
    skirt: float,
) -> list[Piece]:
    random = palette.random
    outline = oval(0, 1, height * 1.05, random.uniform(2.2, 5))
    waist = 1 + random.uniform(-0.25, 0.2) * np.exp(-((outline.imag / height - 0.2) ** 2) * 4)
    outline = (
        outline.real * np.interp(outline.imag, [-height, height], [width, hips]) * waist + 1j * outline.imag
    )
    belt = height * random.uniform(0.1, 0.75)
    marks = [*palette.pattern(BODY, 0, width, height, top), Shape(BODY, band(belt, 1), bottom)]
    pieces = [Piece([Shape(BODY, outline, top)], marks)]

    def add(outline: np.ndarray, colour: np.ndarray) -> None:
        radii = np.ptp(outline.real) / 2, np.ptp(outline.imag) / 2
        pieces.append(
            Piece([Shape(BODY, outline, colour)], palette.pattern(BODY, outline.mean(), *radii, colour))
        )

    if skirt:
        start, flare = random.choice([belt, -0.7 * height]), hips * random.uniform(1.05, 1.9)
        shoulders = np.array([-1, 1]) * min(hips, width) * 0.95 + 1j * start
        add(hemmed(random, shoulders, 1j * (height + skirt) - flare, 1j * (height + skirt) + flare), bottom)
    if random.random() < 0.45:
        add(oval(1j * belt, hips * 1.08, height * random.uniform(0.07, 0.2), 8), palette.accent())
    if random.random() < 0.4:
        add(blob(random, -0.9j * height, width * random.uniform(0.4, 1), height * 0.22), palette.accent())
    if random.random() < 0.3:  # a tie, a strap or a lapel
        start = random.uniform(-0.7, 0.7) * width - 0.9j * height
        end = random.uniform(-0.7, 0.7) * width + 1j * height * random.uniform(-0.4, 0.8)
        add(capsule(start, end, *width * random.uniform(0.08, 0.3, 2)), palette.accent())
    for _ in range(random.poisson(0.5 + palette.busyness / 2)):
        spot = complex(random.uniform(-0.8, 0.8) * hips, random.uniform(-0.7, 1) * height)
        add(blob(random, spot, *width * random.uniform(0.12, 0.4, 2)), palette.accent())
    return pieces


def _add_gear(
    design: Design, palette: Palette, width: float, height: float, leg: float, front: float
) -> None:
    """A cape, a backpack or a scarf, a tail and a weapon. Some have keypoints of their own."""
    random, back = palette.random, front - 1
    if random.random() < 0.25:
        colour, hem = palette.accent(), 1j * (2 * height + leg * random.uniform(-0.2, 0.9))
        flare, blown = width * random.uniform(1, 1.8), (back - 0.3 * (front < 1)) * random.uniform(0.04, 0.22)
        is_keyed = front < 1 and random.random() < 0.25
        design.bones["Cape"] = Bone(BODY, 0.6 * back * width - 0.9j * height, 0, (0, 0.7 * is_keyed))
        design.bones["Cape-Tip"] = Bone("Cape", hem * 0.9 + blown - flare / 2)
        cape = hemmed(random, np.array([-0.8, 0.5]) * width, hem + blown - flare, hem + blown + flare * front)
        marks = palette.pattern("Cape", hem / 2, flare, abs(hem) / 2, colour)
        design.layers.append(
            (-4, "Cape-Tip" if is_keyed else BEHIND, [Piece([Shape("Cape", cape, colour)], marks)])
        )
        design.chains += [(BODY, "Cape", "Cape-Tip")] * is_keyed
    elif random.random() < 0.12:
        pack = blob(
            random, -width * (1.1 - front) - 0.2j * height, width * random.uniform(0.5, 1), height * 0.8
        )
        design.layers.append((-3.2, BEHIND, [Piece([Shape(BODY, pack, palette.paint())])]))
    elif random.random() < 0.1:
        end = -width - random.uniform(0.05, 0.2) + 1j * height * random.uniform(-1, 0.5)
        scarf, colour = capsule(-1j * height, end, *random.uniform(0.012, 0.035, 2)), palette.accent()
        marks = palette.pattern(BODY, scarf.mean(), width, height / 2, colour)
        design.layers.append((-3.2, BEHIND, [Piece([Shape(BODY, scarf, colour)], marks)]))
    if random.random() < 0.15:
        tip, is_keyed = (
            -random.uniform(0.15, 0.35) * np.exp(1j * random.uniform(-0.8, 0.8)),
            random.random() < 0.7,
        )
        design.bones["Tail"] = Bone(BODY, -0.6 * width + 0.7j * height, 0, (-0.6 * is_keyed, 0.6 * is_keyed))
        design.bones["Tail-Tip"] = Bone("Tail", tip)
        art = tail_art(palette, "Tail", tip, random.uniform(0.01, 0.035))
        design.layers.append((-2.5, "Tail-Tip" if is_keyed else BEHIND, art))
        design.chains += [(BODY, "Tail", "Tail-Tip")] * is_keyed
    if random.random() < 0.25:
        side, is_keyed = random.choice(["Right", "Right", "Left"]), random.random() < 0.6
        tip, radius = (
            random.uniform(0.2, 0.5) * np.exp(1j * random.uniform(-1.2, 1.2)),
            random.uniform(0.008, 0.03),
        )
        design.bones["Sword"] = Bone(f"{side}-Hand", 0, 0, (-0.6 * is_keyed, 0.6 * is_keyed))
        design.bones["Sword-Tip"] = Bone("Sword", tip)
        guard = capsule(tip * (0.15 - 0.12j), tip * (0.15 + 0.12j), 0.01, 0.01)
        club = blob(random, tip * 0.9, radius * 3, radius * 3) if random.random() < 0.3 else guard
        art = [
            Piece([Shape("Sword", each, palette.accent())])
            for each in (spike(-0.15 * tip, tip, radius), club)
        ]
        depth = next(depth for depth, part, _ in design.layers if part == f"{side}-Elbow") - 0.05
        design.layers.append((depth, "Sword-Tip" if is_keyed else f"{side}-Elbow", art))
        design.chains += [(f"{side}-Hand", "Sword-Tip")] * is_keyed
