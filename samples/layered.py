"""Pip as a painter would keep him, with a layer for each limb: `python -m samples.layered pip.psd`."""

import argparse
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PIL import Image
from psd_tools import PSDImage

from charactergan.character.character import ArtLayer
from charactergan.character.layered.plain_layers import cropped
from charactergan.core.canvas import Canvas
from charactergan.core.pose import Pose
from samples.body import paint_arm, paint_leg, paint_scarf, paint_tail, paint_trunk
from samples.head import paint_head
from samples.paper import SIDE, Paper
from samples.poses import drawn_poses
from samples.rig import SKELETON


def layers_from(painters: Mapping[str, Callable[[Paper], None]], size: int) -> tuple[ArtLayer, ...]:
    """Each painter gets a paper of its own."""
    layers = []
    for name, paint in painters.items():
        paint(paper := Paper(size))
        layers.append(cropped(name, paper.picture(), Canvas(0, 0, size, size)))
    return tuple(filter(None, layers))


def draw_layers(pose: Pose, size: int = SIDE) -> tuple[ArtLayer, ...]:
    """Back to front, for a pose with the skeleton's own layers that is not mirrored."""
    at = dict(zip(SKELETON.keypoints, pose.points * SIDE / size, strict=True))
    face = pose.states[SKELETON.keypoints.index("Head")]
    pelvis = (at["Left-Hip"] + at["Right-Hip"]) / 2

    def arm(side: str) -> Callable[[Paper], None]:
        shoulder, elbow, hand = (at[f"{side}-{joint}"] for joint in ("Shoulder", "Elbow", "Hand"))
        return lambda paper: paint_arm(paper, shoulder, elbow, hand, side == "Left", fist=False)

    def leg(side: str) -> Callable[[Paper], None]:
        hip, knee, foot, toe = (at[f"{side}-{joint}"] for joint in ("Hip", "Knee", "Foot", "Toe"))
        return lambda paper: paint_leg(paper, hip, knee, foot, toe, side == "Left")

    painters = {
        "tail": lambda paper: paint_tail(paper, pelvis, at["Tail"], at["Tail-Tip"]),
        "scarf": lambda paper: paint_scarf(paper, at["Neck"], at["Torso"], at["Scarf"]),
        "far arm": arm("Left"),
        "far leg": leg("Left"),
        "body": lambda paper: paint_trunk(paper, at["Neck"], at["Torso"], pelvis),
        "head": lambda paper: paint_head(paper, at["Neck"], at["Head"], face, face),
        "near leg": leg("Right"),
        "near arm": arm("Right"),
    }
    return layers_from(painters, size)


def psd_of(poses: Mapping[str, Sequence[ArtLayer]], size: int) -> PSDImage:
    """A white background and a group for each pose, of which only the last one shows."""
    psd = PSDImage.new("RGBA", (size, size))
    psd.create_pixel_layer(Image.new("RGBA", (size, size), "white"), "Background")
    for number, (name, layers) in enumerate(poses.items(), 1):
        group = psd.create_group()
        group.name, group.visible = name, number == len(poses)
        for layer in layers:
            made = group.create_pixel_layer(
                Image.fromarray(layer.pixels), top=layer.box.top, left=layer.box.left
            )
            made.name = layer.name
    return psd


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m samples.layered", description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    drawn = {Path(name).stem: draw_layers(pose) for name, pose in drawn_poses().items()}
    psd_of(drawn, SIDE).save(output)
