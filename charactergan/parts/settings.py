"""The parts as part_settings.csv has them: their order, and which are rigid or removable."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from charactergan.character.layout import PART_SETTINGS_FILE
from charactergan.character.part_settings import BEHIND_PART, IN_FRONT, ORDERS, REMOVABLE, RIGID, PartSetting
from charactergan.core.names import folded
from charactergan.core.skeleton import Skeleton
from charactergan.core.switches import INVISIBLE, Switch
from charactergan.errors import CharacterGANError
from charactergan.model.attachments import Patch, anchors_over
from charactergan.model.model import Model
from charactergan.puppet.editing import stiffened
from charactergan.puppet.order import Order, moved_beside
from charactergan.puppet.puppet import Puppet
from charactergan.puppet.segments import Segments


@dataclass(frozen=True, eq=False)
class Resolved:
    """Settings by the numbers of their parts. Those of a part that is not there do nothing."""

    settings: Sequence[PartSetting]
    skeleton: Skeleton
    names: Sequence[str]
    segments: Segments

    def number(self, label: str) -> int | None:
        numbers = {folded(name): number for number, name in enumerate(self.names)}
        # Backward, since a rider has its parent's keypoint, and comes after it.
        owned = zip(self.segments.owner[::-1], self.segments.part[::-1].tolist(), strict=True)
        return ({folded(self.skeleton.keypoints[k]): part for k, part in owned} | numbers).get(folded(label))

    def require_known(self) -> None:
        for label in (label for each in self.settings for label in (each.part, each.other) if label):
            # That part is there only while the artist has not named it.
            if self.number(label) is None and folded(label) != folded(BEHIND_PART):
                raise CharacterGANError(
                    f'{PART_SETTINGS_FILE}: there is no part "{label}", only {", ".join(self.names)}.'
                )

    def parts(self, flag: str) -> Iterator[int]:
        numbers = dict.fromkeys(self.number(each.part) for each in self.settings if each.setting == flag)
        return (number for number in numbers if number is not None)

    def ordered(self, order: Order) -> Order:
        """A later row overrules an earlier one."""
        for each in self.settings:
            part, other = self.number(each.part), self.number(each.other)
            if each.setting in ORDERS and None not in (part, other) and part != other:
                parts = self.segments.part
                order = moved_beside(order, parts == part, parts == other, each.setting == IN_FRONT)
        return order

    def stiffened(self, puppet: Puppet) -> Puppet:
        return stiffened(puppet, self.parts(RIGID))


def with_part_switches(model: Model, settings: Sequence[PartSetting]) -> Model:
    """One for each removable part. Its blank patch says only which part that is."""
    skeleton, names = model.info.skeleton, model.part_names
    switches, attachments, blank = (
        list(skeleton.switches),
        dict(model.attachments),
        np.zeros((1, 1, 4), np.uint8),
    )
    for part in Resolved(settings, skeleton, names, model.segments).parts(REMOVABLE) if names else ():
        if folded(names[part]) in (folded(switch.name) for switch in switches):
            raise CharacterGANError(
                f"{names[part]} is a removable part, so no attachment's switch can have that name."
            )
        switches.append(Switch(names[part], "part", (INVISIBLE,)))
        segment = int((model.segments.part == part).argmax())
        attachments[names[part], INVISIBLE] = Patch(blank, blank[..., :2], segment, anchors_over(blank))
    info = replace(model.info, skeleton=replace(skeleton, switches=tuple(switches)))
    return replace(model, info=info, attachments=attachments)
