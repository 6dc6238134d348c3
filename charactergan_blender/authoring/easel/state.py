"""What an open easel remembers."""

from dataclasses import dataclass, field

from bpy.types import Area

from charactergan.core.pose import Points

from ..desk import Desk
from .arrangement import Arrangement, Placing, arrange
from .cut_outs import CutOuts
from .parts_view import PartsView


@dataclass
class Grip:
    """The left button, while it is down."""

    start: Points  # on the screen, as is `spot`
    spot: Points
    under: int | None  # the keypoint that it went down on
    dragged: bool = False


@dataclass(eq=False)
class Easel:
    area: int  # the address of the 3D view that it covers
    cut_outs: CutOuts = field(default_factory=CutOuts)
    zoomed: Placing | None = None  # or the drawing is fitted
    show_markers: bool = True
    grip: Grip | None = None
    panning_from: Points | None = None
    parts: PartsView | None = None  # shown in place of the keypoints

    @property
    def is_dragging(self) -> bool:
        return bool(
            self.grip
            or self.panning_from is not None
            or (self.parts and (self.parts.stroke or self.parts.dragged_to))
        )

    def arrangement(self, area: Area, desk: Desk) -> Arrangement:
        return arrange(area, list(desk.labels.poses), desk.drawing, split=bool(self.parts))

    def placing(self, arrangement: Arrangement, desk: Desk) -> Placing | None:
        """None until the drawing has arrived."""
        cut_out = self.cut_outs.by_name.get(desk.drawing)
        if not cut_out:
            return None
        return self.zoomed or Placing.fitting(cut_out.figure, arrangement.stage)

    def held(self, desk: Desk, placing: Placing) -> tuple[int, Points] | None:
        """The keypoint that letting go would move, and to where.

        Shoulders and hips lie on top of each other, so a click on one still places the next.
        """
        grip = self.grip
        if grip and grip.under is not None and grip.dragged:
            offset = placing.to_drawing(grip.spot) - placing.to_drawing(grip.start)
            return grip.under, desk.pose.points[grip.under] + offset
        if grip and (
            desk.keypoint in desk.unplaced or (desk.pose.hidden[desk.keypoint] and grip.under is None)
        ):
            return desk.keypoint, placing.to_drawing(grip.spot)
        return None
