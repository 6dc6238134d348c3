"""A finished frame's parts and props, found again from its pose."""

from collections.abc import Iterator
from dataclasses import dataclass

from charactergan.core.canvas import Canvas, Pixels
from charactergan.core.pose import Pose
from charactergan.core.switches import FRAME
from charactergan.model.attachments import Rigid
from charactergan.puppet.puppet import Posed, Puppet
from charactergan.rendering.placing import Placed, place_all
from charactergan.rendering.renderer import DEFAULTS, Renderer
from charactergan.rendering.slices import Slices


@dataclass(frozen=True, eq=False)
class FrameParts:
    puppet: Puppet
    posed: Posed
    props: dict[str, Placed]  # by their switches' names
    flipped: bool  # the frame is their mirror image about x = 0

    @classmethod
    def of(cls, renderer: Renderer, pose: Pose) -> "FrameParts | None":
        """For a pose as it was drawn, after the correction. Under a drawn frame, they are the pose's own."""
        puppet = renderer.model.puppet
        if not (puppet and puppet.part_names) or pose.hidden.all():
            return None
        painter, points, flipped = renderer.upright(renderer.check(pose.switched(FRAME, ""), DEFAULTS))
        slices = Slices(painter, points)
        placed = zip(painter.pose.switches, place_all(slices), strict=True)
        props = {choice.switch: each for choice, each in placed if isinstance(each.attachment, Rigid)}
        assert slices.posed
        return cls(puppet, slices.posed, props, flipped)

    def alphas(self) -> Iterator[tuple[str, Pixels, Canvas]]:
        """Each part and prop whole, also where others cover it, with its name and its box."""
        puppet, box = self.puppet, self.posed.box
        for part, name in enumerate(puppet.part_names):
            yield (
                name,
                puppet.rasterise(self.posed, puppet.atlas, box, puppet.segments.part == part)[..., 3],
                box,
            )
        for name, prop in self.props.items():
            yield name, self.prop_alpha(name, prop.box), prop.box

    def prop_alpha(self, name: str, box: Canvas) -> Pixels:
        """[height, width]"""
        paint, _ = self.props[name].sampled(box, 1, self.puppet.filter == "nearest")
        return (paint[..., 3] * 255).astype("uint8")
