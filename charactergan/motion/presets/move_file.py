"""A saved preset: a move as JSON."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from charactergan.core.files import head_of, require_file, require_replaceable, write_whole
from charactergan.core.limits import MAX_FRAMES, MAX_LABEL_FILE_BYTES
from charactergan.errors import CharacterGANError
from charactergan.motion.anatomy.limbs import Kind
from charactergan.motion.presets.figure import KINDS
from charactergan.motion.presets.move import CHANNELS, RATE, Curve, Move

SUFFIX = ".json"
VERSION_KEY, VERSION = "charactergan_preset", 1
LARGEST = 1e5  # of any number


def write_move(path: Path, move: Move, kind: Kind) -> None:
    if path.suffix.lower() != SUFFIX:
        raise CharacterGANError(f"{path}: a preset's name ends in {SUFFIX}.")
    require_replaceable(path, "preset", lambda file: VERSION_KEY.encode() in head_of(file, 100))
    curves = {name: np.column_stack([c.times, c.values]).tolist() for name, c in move.curves.items()}
    fields: dict[str, object] = {
        VERSION_KEY: VERSION,
        "kind": kind,
        "length": move.length,
        "loop": move.loop,
        "pace": move.pace,
    }
    fields |= {"beats": move.beats, "events": move.events, "curves": curves}
    write_whole(path, json.dumps(fields).encode())


def read_move(path: Path, kind: Kind) -> Move:
    """It must have been saved from a character of that kind."""
    require_file(path, "preset", MAX_LABEL_FILE_BYTES)
    try:
        fields = json.loads(path.read_bytes())
        if not isinstance(fields, dict) or VERSION_KEY not in fields:
            raise CharacterGANError(f"{path} is no preset. `charactergan save-preset` makes one.")
        if fields[VERSION_KEY] > VERSION:
            raise CharacterGANError(f"{path}: a newer CharacterGAN saved this preset. Update to use it.")
        if fields["kind"] != kind:
            raise CharacterGANError(
                f"{path} is a move for {KINDS[fields['kind']]}, but this character is {KINDS[kind]}."
            )
        return _move(fields)
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise CharacterGANError(f"{path}: the preset is damaged ({error}). Save it again.") from None


def _move(fields: dict[str, Any]) -> Move:
    length, loop, pace = float(fields["length"]), fields["loop"], float(fields["pace"])
    if not (0 < length <= RATE * MAX_FRAMES and abs(pace) < LARGEST and isinstance(loop, bool)):
        raise ValueError("its length, pace or loop is wrong")
    curves = {}
    for name, rows in dict(fields["curves"]).items():
        keys = np.array(rows, float).reshape(len(rows), 1 + CHANNELS[name])
        times, values = keys[:, 0], keys[:, 1:]
        rising = times[0] >= 0 and (np.diff(times) > 0).all() and (times[-1] < length or not loop)
        if not (rising and (np.abs(values) < LARGEST).all()):
            raise ValueError(f"the keys of {name} are out of order or out of range")
        curves[name] = Curve(times, values)
    beats, events = (
        tuple(map(float, fields["beats"])),
        [(float(time), str(name)) for time, name in fields["events"]],
    )
    if not all(0 <= time <= length for time in (*beats, *(time for time, _ in events))):
        raise ValueError("a key pose or an event lies outside it")
    return Move(length, loop, curves, beats, events, pace)
