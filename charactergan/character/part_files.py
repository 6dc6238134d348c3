"""parts.csv and part_settings.csv together, as the Parts view edits them."""

from dataclasses import dataclass, replace
from pathlib import Path

from charactergan.character.part_settings import PartSetting, read_part_settings, setting_tables
from charactergan.character.spots import Spots, read_spots, spot_tables
from charactergan.character.table import Table
from charactergan.core.names import folded
from charactergan.core.skeleton import Skeleton


@dataclass(frozen=True)
class PartFiles:
    spots: Spots = ()
    settings: tuple[PartSetting, ...] = ()

    @classmethod
    def read(cls, folder: Path) -> "PartFiles":
        return cls(read_spots(folder), read_part_settings(folder))

    def tables(self, folder: Path, earlier: "PartFiles") -> dict[Path, Table]:
        """Of the files that differ."""
        tables = spot_tables(folder, self.spots) if self.spots != earlier.spots else {}
        return tables | (setting_tables(folder, self.settings) if self.settings != earlier.settings else {})

    def with_spots(self, spots: Spots, skeleton: Skeleton) -> "PartFiles":
        """A part that loses its last spot, and has no keypoint, loses its settings."""
        before, after = ({folded(spot.label) for spot in each} for each in (self.spots, spots))
        gone = before - after - {*map(folded, skeleton.keypoints), "trunk", "body"}
        return replace(self, spots=spots)._relabelled(dict.fromkeys(gone, ""))

    def under_skeleton(self, old: Skeleton, new: Skeleton) -> "PartFiles":
        """Rows follow a renamed keypoint, and pass from a removed one to the next along its limb. With no
        such heir they go, or their label would become a part of its own."""
        kept, before = {*map(folded, new.keypoints)}, {*map(folded, old.keypoints)}
        gone, heirs = [k for k, name in enumerate(old.keypoints) if folded(name) not in kept], {}
        for k in gone:
            if len(gone) == 1 and len(kept) == len(before) and folded(new.keypoints[k]) not in before:
                heirs[folded(old.keypoints[k])] = new.keypoints[k]
            else:
                hops = old.hops_from(next(iter(old.parents())))
                others = sorted(set(old.neighbours(k)) - set(gone), key=lambda other: -hops.get(other, 0))
                heirs[folded(old.keypoints[k])] = old.keypoints[others[0]] if others else ""
        return self._relabelled(heirs)

    def _relabelled(self, heirs: dict[str, str]) -> "PartFiles":
        def heir(label: str) -> str:
            return heirs.get(folded(label), label)

        return PartFiles(
            tuple(replace(spot, label=heir(spot.label)) for spot in self.spots if heir(spot.label)),
            tuple(
                PartSetting(heir(each.part), each.setting, heir(each.other))
                for each in self.settings
                if heir(each.part) and (heir(each.other) or not each.other)
            ),
        )
