"""The table that says which of the character's states shows which mouth shape."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from charactergan.character.table import read_pairs, write_tables
from charactergan.core.names import folded, spellings
from charactergan.errors import CharacterGANError

Table = dict[str, str]  # shape to state

# By Rhubarb's letter: the shape's other names, Preston Blair's first, and the letters that can stand in.
SHAPES = {
    "a": ("mbp m closed", "x"),
    "b": ("etc i ee", "ced"),
    "c": ("e eh", "dbe"),
    "d": ("ai a aa ah open", "ceb"),
    "e": ("o oh", "fcd"),
    "f": ("u wq w oo", "ebcd"),
    "g": ("fv f", "bax"),
    "h": ("l", "cdb"),
    "x": ("rest idle neutral", "a"),
}
LETTERS = {name: letter for letter, (names, _) in SHAPES.items() for name in names.split()}
OPEN = "cdefh"


def letters_of(names: Iterable[str]) -> dict[str, str]:
    """Rhubarb's letter for each name that is a known shape, such as `MBP` or `mouth_A`.

    Preston Blair's E is not Rhubarb's, so the names' majority decides which is meant.
    """
    words = {name: re.split(r"[\W_]+", folded(name))[-1] for name in names if name}
    lettered = sum(word in SHAPES for word in words.values()) > sum(
        word in LETTERS for word in words.values()
    )
    known = LETTERS | {letter: letter for letter in SHAPES if lettered}
    return {name: known[word] for name, word in words.items() if word in known}


def match_shapes(shapes: Sequence[str], states: Sequence[str]) -> Table:
    """By meaning, else by the nearest shape, else by name. `states` starts with the default one.

    A shape that none of this fits is left out.
    """
    by_letter = {letter: state for state, letter in reversed(letters_of(states).items())}
    if len(states) == 2 and not by_letter:  # all that it can do is open and shut
        by_letter = dict.fromkeys(OPEN, states[1]) | {"b": states[0]}
    named, meant, table = spellings(states), letters_of(shapes), {}
    for shape in shapes:
        letter = meant.get(shape, "")
        if folded(shape) in named and (not letter or len(shape) > 1):
            table[shape] = named[folded(shape)]
        elif letter and by_letter:
            nearest = (by_letter[near] for near in letter + SHAPES[letter][1] if near in by_letter)
            table[shape] = next(nearest, states[0])
    return table


def read_table(path: Path, shapes: Sequence[str], states: Sequence[str]) -> Table:
    """Rows of `shape,state`; an empty state is the default. Shapes that the line lacks are passed over."""
    used, known = spellings(shapes), {"": states[0]} | spellings(states)
    table: Table = {}
    for row in read_pairs(path, ("shape", "state")):
        shape, state = map(folded, row.cells)
        if state not in known:
            raise CharacterGANError(
                f'{row.place}: the mouth has no state "{row.cell(1)}". '
                f"It has {', '.join(filter(None, states))}."
            )
        if shape in used and table.setdefault(used[shape], known[state]) != known[state]:
            raise CharacterGANError(f'{row.place}: "{used[shape]}" has been given another state above.')
    if not table:
        raise CharacterGANError(f"{path}: no row is about any of {', '.join(shapes)}. Rows read shape,state.")
    return table


def write_table(path: Path, table: Mapping[str, str]) -> None:
    write_tables({path: [("shape", "state"), *table.items()]})
