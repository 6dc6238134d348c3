"""Comparing and ordering names the way that people do, and making names for files."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count

UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^\.|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))')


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


def file_name(text: str, most_bytes: int = 160) -> str:
    """`text` as one visible file's name on any system."""
    return UNSAFE.sub("_", text).encode()[:most_bytes].decode(errors="ignore") or "_"


def numbered(stem: str, form: str = "{}_{}") -> Iterator[str]:
    """Names to try until one is free: the stem, then the stem with 2, with 3, and so on."""
    return (stem if number == 1 else form.format(stem, number) for number in count(1))


def distinct(names: Iterable[str], taken: Iterable[str] = (), form: str = "{}_{}") -> list[str]:
    """The names, with a number on each that an earlier one has, or that is `taken`."""
    used, found = set(taken), []
    for name in names:
        found.append(next(free for free in numbered(name, form) if free not in used))
        used.add(found[-1])
    return found
