"""Comparing and ordering names the way that people do."""

import re
import unicodedata
from collections.abc import Iterable


def folded(name: str) -> str:
    """What stays of a name when letter case, stray spaces and the encoding of accents are ignored."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def spellings(names: Iterable[str]) -> dict[str, str]:
    """The first spelling of each name, by its folded form."""
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(folded(name), name)
    return first


def natural_order(name: str) -> list[tuple[str, int]]:
    """A sort key that puts frame 2 before frame 10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d*)", folded(name))]
