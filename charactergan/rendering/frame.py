"""What the renderer is asked for, and what it answers."""

from dataclasses import dataclass, replace

from charactergan.core.canvas import Canvas, Pixels, reframed
from charactergan.core.pose import Pose

# Raise it when a release draws a stored model differently: a bake never mixes two renderers' frames.
RENDERER = 2


@dataclass(frozen=True)
class RenderSettings:
    fix: bool = True  # the connectivity correction
    refine: bool = False  # patch refinement
    share: float = 0.5  # how much farther a torn-off keypoint's neighbours follow it than they must
    layer: int | None = None  # draw only this layer


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Pixels  # covers `box`, which is as small as the character allows and never empty
    box: Canvas
    pose: Pose  # as drawn: after the connectivity correction
    whole: bool  # false if the character is in more pieces than in its drawings
    novelty: tuple[float, ...]  # per keypoint, how far its limb is from every drawing: 0 drawn, over 1 far

    def on(self, canvas: Canvas) -> Pixels:
        return reframed(self.pixels, self.box, canvas)

    def flipped(self) -> "Frame":
        """The mirror image about x = 0."""
        return replace(
            self, pixels=self.pixels[:, ::-1].copy(), box=self.box.flipped(), pose=self.pose.flipped(0)
        )
