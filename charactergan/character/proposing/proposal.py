"""What is proposed for a drawing. Needs only numpy."""

from dataclasses import dataclass

from charactergan.core.pose import Pose
from charactergan.core.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Proposal:
    skeleton: Skeleton  # the folder's, or else a template's
    pose: Pose  # as it is saved, with every keypoint moved to where it probably belongs
    template: str = ""  # in words, with the facing, if the folder had no skeleton
