"""The places that the detector finds. Limbs of all animals go by the names of a person's."""

SIDES = ("Right", "Left")  # of a figure that faces right or the viewer: near and far, if it is either
LIMBS = {"arm": ("Shoulder", "Elbow", "Hand"), "leg": ("Hip", "Knee", "Foot", "Toe")}
LANDMARKS = (
    *("Head", "Muzzle", "Neck", "Chest", "Torso", "Pelvis"),
    *("Tail", "Tail-Tip", "Cape", "Cape-Tip", "Sword-Tip"),
    *(f"{side}-{joint}" for joints in LIMBS.values() for side in SIDES for joint in joints),
)
# [limb][side][joint]: what changes places when a pair of limbs is taken for each other.
PAIRS = [
    [[LANDMARKS.index(f"{side}-{j}") for j in joints[1:]] for side in SIDES] for joints in LIMBS.values()
]
