"""The true picture of any pose of Pip."""

from collections.abc import Callable

from charactergan.core.canvas import Pixels
from charactergan.core.pose import Pose
from samples.body import paint_arm, paint_leg, paint_scarf, paint_tail, paint_trunk
from samples.head import paint_head
from samples.paper import SIDE, Paper
from samples.rig import SKELETON


def draw(pose: Pose, size: int = SIDE) -> Pixels:
    """The picture of a pose that is given in the pixels of a square `size` wide.

    A limb lies in the layer of its elbow or knee. No keypoint may be hidden.
    """
    if pose.hidden.any():
        raise ValueError("Pip cannot be drawn with a hidden keypoint")
    if pose.mirrored:
        return draw(pose.flipped(size / 2), size)[:, ::-1].copy()
    paper = Paper(size)
    paint_pip(paper, pose)
    return paper.picture()


def paint_pip(paper: Paper, pose: Pose, paint_held: Callable[[], None] = lambda: None) -> None:
    """Of the pose's switches, it follows the patches. What the near hand holds goes just behind that arm."""
    at = dict(zip(SKELETON.keypoints, pose.points * SIDE / paper.size, strict=True))
    layer = dict(zip(SKELETON.keypoints, pose.layers, strict=True))
    eyes, mouth = (
        pose.state_of(name) or pose.states[SKELETON.keypoints.index("Head")] for name in ("Eyes", "Mouth")
    )
    pelvis = (at["Left-Hip"] + at["Right-Hip"]) / 2

    def arm(side: str) -> None:
        if side == "Right":
            paint_held()
        shoulder, elbow, hand = (at[f"{side}-{joint}"] for joint in ("Shoulder", "Elbow", "Hand"))
        paint_arm(paper, shoulder, elbow, hand, side == "Left", pose.state_of(f"{side}-Hand") == "fist")

    def leg(side: str) -> None:
        hip, knee, foot, toe = (at[f"{side}-{joint}"] for joint in ("Hip", "Knee", "Foot", "Toe"))
        paint_leg(paper, hip, knee, foot, toe, side == "Left")

    back_to_front = {
        "Tail": lambda: paint_tail(paper, pelvis, at["Tail"], at["Tail-Tip"]),
        "Scarf": lambda: paint_scarf(paper, at["Neck"], at["Torso"], at["Scarf"]),
        "Left-Elbow": lambda: arm("Left"),
        "Left-Knee": lambda: leg("Left"),
        "Torso": lambda: paint_trunk(paper, at["Neck"], at["Torso"], pelvis),
        "Head": lambda: paint_head(paper, at["Neck"], at["Head"], eyes, mouth),
        "Right-Knee": lambda: leg("Right"),
        "Right-Elbow": lambda: arm("Right"),
    }
    for keypoint in sorted(back_to_front, key=layer.__getitem__):
        back_to_front[keypoint]()
