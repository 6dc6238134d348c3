"""A made-up performer, whose feet stand exactly still while they are down."""

import numpy as np

from charactergan.motion.capture import Motion

STRIDE_SECONDS = 1.1
TRUNK = {"Hips": (0, 0, 0), "Spine1": (0, 30, 0), "Neck": (0, 55, 0), "Head": (0, 65, 0)}
PARENTS = {"Spine1": "Hips", "Neck": "Spine1", "Head": "Neck"}
for side in ("Left", "Right"):
    for chain in (("Spine1", "Arm", "ForeArm", "Hand"), ("Hips", "UpLeg", "Leg", "Foot", "ToeBase")):
        names = [chain[0], *(side + part for part in chain[1:])]
        PARENTS |= dict(zip(names[1:], names, strict=False))


def walk(seconds=4.0, fps=60, heading=0.0, on_the_spot=False, arms_out=False, slope=0.0):
    """Y is up, and with no heading the walk goes along +Z. `arms_out` flaps the arms sideways.

    With a `slope` it walks up stairs.
    """
    time = np.arange(round(seconds * fps) + 1) / fps
    cycles, stride, zero = time / STRIDE_SECONDS, 110, 0 * time
    hips = np.stack([zero, 90 + 1.5 * np.cos(4 * np.pi * (cycles - 0.3)), stride * cycles], axis=1)
    hips[:, 1] += slope * hips[:, 2] - 30 * abs(slope)
    joints = {name: hips + offset for name, offset in TRUNK.items()}
    for side, sign, phase in (("Left", 1, 0), ("Right", -1, 0.5)):
        step, share = np.divmod(cycles + phase, 1)
        swing = ((share - 0.6) / 0.4).clip(0)
        way = stride * (step - phase + 0.3 + (1 - np.cos(np.pi * swing)) / 2)
        ankle = np.stack([zero + 9 * sign, 8 + 12 * np.sin(np.pi * swing) + slope * way, way], axis=1)
        hip = hips + np.array([9 * sign, 0, 0])
        reach = np.linalg.norm(ankle - hip, axis=1, keepdims=True)
        knee = (hip + ankle) / 2 + np.cross((ankle - hip) / reach, (1, 0, 0)) * np.sqrt(45**2 - reach**2 / 4)
        angle = 0.5 * np.cos(2 * np.pi * (cycles + phase))
        arm = np.stack([zero, -np.cos(angle), -np.sin(angle)], axis=1)
        if arms_out:
            angle = 1.4 - 1.3 * np.cos(2 * np.pi * cycles)
            arm = np.stack([sign * np.sin(angle), -np.cos(angle), zero], axis=1)
        shoulder = hips + np.array([18 * sign, 50, 0])
        parts = {"Arm": shoulder, "ForeArm": shoulder + 28 * arm, "Hand": shoulder + 54 * arm}
        parts |= {"UpLeg": hip, "Leg": knee, "Foot": ankle, "ToeBase": ankle + np.array([0, -6, 14])}
        joints |= {side + part: positions for part, positions in parts.items()}
    positions = np.stack(list(joints.values()), axis=1) - on_the_spot * (hips * (0, 0, 1))[:, None]
    cos, sin = np.cos(heading), np.sin(heading)
    parents = tuple(list(joints).index(PARENTS[name]) if name in PARENTS else None for name in joints)
    return Motion(tuple(joints), parents, positions @ [[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]], fps)


def as_bvh(motion):
    """With position channels on every joint."""
    lines, columns = ["HIERARCHY"], []

    def write(joint):
        parent = motion.parents[joint]
        lines.append(f"{'ROOT' if parent is None else 'JOINT'} {motion.joints[joint]}")
        lines.extend(["{", "OFFSET 0 0 0", "CHANNELS 3 Xposition Yposition Zposition"])
        columns.append(motion.positions[:, joint] - (0 if parent is None else motion.positions[:, parent]))
        for child in (child for child, above in enumerate(motion.parents) if above == joint):
            write(child)
        lines.append("}")

    write(0)
    lines += ["MOTION", f"Frames: {len(motion.positions)}", f"Frame Time: {1 / motion.fps}"]
    return "\n".join(lines + [" ".join(map(str, row)) for row in np.hstack(columns)])
