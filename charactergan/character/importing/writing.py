"""Writing arrivals into a character folder: as new drawings, or in the place of their earlier selves."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from charactergan.character.character import ArtLayer
from charactergan.character.importing.ledger import Entry, encode_ledger, ledger_file, read_ledger, source_key
from charactergan.character.importing.registering import Registration, register
from charactergan.character.importing.sources import Arrival, digest_of
from charactergan.character.labels import Labels, label_tables, read_labels
from charactergan.character.layered import openraster
from charactergan.character.layout import IMPORTS_FOLDER, art_layers_file, files_in, picture_names
from charactergan.character.pictures import encode_png, read_picture
from charactergan.character.spots import on_repainting, read_spots, spot_tables
from charactergan.character.table import Table, encode_table
from charactergan.core.canvas import Pixels
from charactergan.core.files import replacing_all
from charactergan.core.limits import MAX_DRAWINGS
from charactergan.core.names import file_name, folded, numbered
from charactergan.errors import CharacterGANError

SAME_POSE = 0.9  # outlines that overlap this much are of one pose
UNMOVED = 0.97  # and below this, a keypoint may have to follow the brush
LONGEST_STEM = 150  # bytes


class ImportWriter:
    """Nothing is written before `commit`."""

    def __init__(self, folder: Path, arrivals: Sequence[Arrival], note: Callable[[str], None]) -> None:
        self.folder, self._note = folder, note
        self.names: list[str] = []
        self._present = picture_names(folder)
        self._ledger = {name: entry for name, entry in read_ledger(folder).items() if name in self._present}
        self._files: dict[Path, bytes] = {}
        self._stale: list[Path] = []
        self._replaced: list[str] = []
        self._heirs: dict[str, tuple[str, Registration]] = {}  # whose labels each takes
        # Content goes before names, so that poses may be renamed or renumbered.
        self._earlier: dict[Arrival, str] = {}
        for arrival in arrivals:
            self._recognise(arrival, lambda entry, arrival: entry.arrived == arrival.digest)
        for arrival in arrivals:
            self._recognise(arrival, lambda entry, arrival: folded(entry.pose) == folded(arrival.name))

    def put(self, arrival: Arrival, pixels: Pixels, layers: Sequence[ArtLayer]) -> str:
        name = self._earlier.get(arrival)
        if name and self._ledger[name].arrived == arrival.digest:
            self._ledger[name] = replace(self._ledger[name], pose=arrival.name)
        elif name:
            name = self._repainted(name, arrival, pixels, layers)
        else:
            name = self._new(arrival, pixels, layers)
        self.names.append(name)
        return name

    def commit(self, labels: Labels | None) -> None:
        """`labels` are the folder's, if the import has added to them."""
        if len({*self._present, *self.names}) > MAX_DRAWINGS:
            raise CharacterGANError(f"{self.folder}: a character may have at most {MAX_DRAWINGS} drawings.")
        doubtful = []
        if self._heirs:
            before = labels or read_labels(self.folder)
            for name, (earlier, registration) in self._heirs.items():
                if earlier in before.labelled and (name == earlier or name not in before.labelled):
                    pose = registration.applied(before.poses[earlier], before.skeleton)
                    if name != earlier or not np.allclose(
                        pose.points, before.poses[earlier].points, 0, 0.01, True
                    ):
                        labels = (labels or before).with_pose(name, pose, before.unplaced[earlier])
                    doubtful += [name] if registration.overlap < UNMOVED else []
        tables = (label_tables(self.folder, labels) if labels else {}) | self._moved_spots()
        self._files |= {path: encode_table(rows) for path, rows in tables.items()}
        self._files[ledger_file(self.folder)] = encode_ledger(self._ledger)  # last: it says that all is done
        with replacing_all(self._files) as scratches:
            for path, data in self._files.items():
                scratches[path].write_bytes(data)
        for path in self._stale:
            path.unlink()
        if self._replaced:
            self._note(f"Repainted: {', '.join(self._replaced)}. The earlier ones are in {IMPORTS_FOLDER}/.")
        if doubtful:
            self._note(f"The outline has changed, so check the keypoints of {', '.join(doubtful)}.")

    def _moved_spots(self) -> dict[Path, Table]:
        spots = before = read_spots(self.folder) if self._heirs else ()
        for name, (earlier, registration) in self._heirs.items():
            spots = on_repainting(spots, earlier, name, registration.scale, complex(*registration.shift))
        return spot_tables(self.folder, spots) if set(spots) != set(before) else {}

    def _recognise(self, arrival: Arrival, matches: Callable[[Entry, Arrival], bool]) -> None:
        source = source_key(arrival.source)
        for name, entry in self._ledger.items():
            if entry.source == source and matches(entry, arrival) and name not in self._earlier.values():
                self._earlier.setdefault(arrival, name)

    def _repainted(self, name: str, arrival: Arrival, pixels: Pixels, layers: Sequence[ArtLayer]) -> str:
        path, entry = self.folder / name, self._ledger.pop(name)
        earlier, stored = read_picture(path), art_layers_file(path)
        registration = register(earlier, pixels)
        if arrival.is_flat and registration.overlap < SAME_POSE:
            return self._new(arrival, pixels, layers)
        stored_data = stored.read_bytes() if stored.is_file() else b""
        if digest_of(earlier) != entry.written and np.array_equal(earlier, pixels):
            self._note(f"An import was cut short after it had replaced {name}, so check its keypoints.")
        elif digest_of(earlier) != entry.written or _checksum(stored_data) not in (entry.layers, ""):
            heir = self._new(arrival, pixels, layers, announce=False)
            if heir != name:
                self._heirs[heir] = name, registration
                self._note(
                    f"{name} was changed by hand, so it stays. The repainting is {heir}, "
                    f"with the same labels. Delete the one that you do not want."
                )
            return heir
        kept = self._free(self.folder / IMPORTS_FOLDER, path.stem)
        self._files[kept] = path.read_bytes()
        if stored_data:
            self._files[kept.with_suffix(".ora")] = stored_data
            self._stale += [] if layers else [stored]
        self._heirs[name] = name, registration
        self._replaced.append(name)
        return self._write(path, arrival, pixels, layers)

    def _new(
        self, arrival: Arrival, pixels: Pixels, layers: Sequence[ArtLayer], announce: bool = True
    ) -> str:
        """Under a free name, unless the folder has the very same drawing."""
        stem = arrival.name.strip(". ").removesuffix(".labels")  # with that ending, it would be no drawing
        plain = file_name(stem or "drawing", LONGEST_STEM).strip(". ")
        pattern = re.compile(re.escape(folded(plain)) + r"( \(\d+\))?\.png")
        namesakes = [name for name in self._present if pattern.fullmatch(folded(name))]
        for name in namesakes:
            if name not in self.names and np.array_equal(read_picture(self.folder / name), pixels):
                if layers and not art_layers_file(self.folder / name).exists():
                    self._write_layers(self.folder / name, pixels, layers)
                return name
        path = self._free(self.folder, plain)
        if announce and namesakes and not arrival.is_flat:
            registration = register(read_picture(self.folder / namesakes[0]), pixels)
            if registration.overlap > SAME_POSE:
                self._heirs[path.name] = namesakes[0], registration
                self._note(
                    f"{namesakes[0]} came from another file, so it stays. {path.name} has the same labels. "
                    "Delete the one that you do not want."
                )
        return self._write(path, arrival, pixels, layers)

    def _free(self, folder: Path, stem: str) -> Path:
        others = *files_in(folder), *(path for path in self._files if path.parent == folder)
        # Among the earlier drawings, a name stands for the picture and its layers alike.
        taken = {folded(path.name if folder == self.folder else f"{path.stem}.png") for path in others}
        paths = (folder / f"{name}.png" for name in numbered(stem, "{} ({})"))
        return next(path for path in paths if folded(path.name) not in taken and not path.exists())

    def _write(self, path: Path, arrival: Arrival, pixels: Pixels, layers: Sequence[ArtLayer]) -> str:
        self._files[path] = encode_png(pixels)
        stored = self._write_layers(path, pixels, layers) if layers else ""
        self._ledger[path.name] = Entry(
            source_key(arrival.source), arrival.name, arrival.digest, digest_of(pixels), stored
        )
        return path.name

    def _write_layers(self, drawing: Path, pixels: Pixels, layers: Sequence[ArtLayer]) -> str:
        path = art_layers_file(drawing)
        if path.exists() and drawing.name not in self._present:  # left by a drawing that was deleted
            kept = self._free(self.folder / IMPORTS_FOLDER, drawing.stem).with_suffix(".ora")
            self._files[kept] = path.read_bytes()
        self._files[path] = openraster.encode(pixels, layers)
        return _checksum(self._files[path])


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32] if data else ""
