"""What the easel asks the animator to do next."""

from charactergan.character.label_warnings import left_right_pairs

from ...ui.tasks import running
from ..desk import Desk

LABEL_KEYS = ("H: hidden", "X: swap sides", "M: markers", "Ctrl Z: undo")


def keys(desk: Desk) -> str:
    editing = LABEL_KEYS if desk.skeleton.keypoints else ()
    return "     ".join(("Arrows: select", *editing, "Wheel: zoom", "Right drag: pan", "Esc: close"))


def prompt(desk: Desk) -> tuple[str, str]:
    """A heading, and a line of advice."""
    names = desk.skeleton.keypoints
    if "charactergan.propose" in running:
        return "Looking for the keypoints...", "Only the character should be left on the checkerboard."
    if not names:
        return (
            "Check the cut-outs",
            "Only the character should be left on the checkerboard. Then choose a skeleton.",
        )
    if desk.proposal:
        return (
            "Are these keypoints right?",
            "Drag any that are off. If limbs are mixed up, select one and press X. Enter accepts.",
        )
    if desk.keypoint in desk.unplaced:
        sided = any(desk.keypoint in pair for pair in left_right_pairs(desk.skeleton))
        advice = "Left and right are the character's own. " if sided else ""
        count = f"{len(names) - len(desk.unplaced) + 1} of {len(names)}"
        return (
            f"Click {names[desk.keypoint]}  ({count})",
            f"{advice}If it is covered, click where it would be.",
        )
    if desk.pose.hidden[desk.keypoint]:
        return (
            f"{names[desk.keypoint]} is hidden in this drawing",
            "Click to place it after all, or press Enter to go on.",
        )
    for warning in desk.warnings:
        if warning.drawing == desk.drawing:
            return "Check the keypoints ringed in orange", warning.text
    if len(desk.finished) == len(desk.labels.poses):
        return (
            "Every drawing is labelled",
            "Drag a keypoint to adjust it. Press Enter when you are done.",
        )
    return "Saved", "Drag a keypoint to adjust it. Press Enter for the next drawing."
