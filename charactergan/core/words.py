"""What a keypoint's name says of its place in the body."""

from collections.abc import Iterable

from charactergan.core.joint_names import words_of
from charactergan.core.skeleton import Skeleton

LEG = "leg thigh hip knee stifle hock shin calf ankle heel fetlock foot feet toe paw hoof"
ARM = "arm elbow wrist hand fist finger"
WING = "wing pinion"
SOCKET = "shoulder hip thigh upperarm upleg upperleg"
LOWER_LIMB = "elbow forearm wrist hand knee shin ankle foot"
TOE = "toe ball"
BENDS_BACK = "hock elbow ankle heel"
BENDS_FORWARD = "knee stifle"
HEAD = "head skull"
FACE = "eye brow nose muzzle snout beak mouth jaw chin cheek horn antler tusk hat helmet"
TRAILING = (
    "tail cape cloak coat scarf skirt dress robe sash ribbon hair braid mane plume feather ear antenna "
    "antennae tentacle tassel gill whisker"
)
CARRIED = "sword blade axe spear staff wand bow gun shield club hammer weapon pack bag quiver belly belt"


def says(name: str, vocabulary: str) -> bool:
    """Whether the name holds one of those words. `foreleg` holds leg, but `spear` does not hold ear."""
    return any(
        word.removesuffix("s") == known
        or (word.endswith(known) and (len(known) > 3 or known in ("leg", "arm")))
        for word in words_of(name)
        for known in vocabulary.split()
    )


def named(skeleton: Skeleton, chain: Iterable[int], vocabulary: str) -> bool:
    return any(says(skeleton.keypoints[keypoint], vocabulary) for keypoint in chain)
