"""Knowing a layer again in another pose."""

import re
from collections import Counter
from collections.abc import Iterable

from charactergan.core.names import folded

# What painting programs add to a duplicate's name, in their commonest languages.
_COPY = "copy|kopi[ea]?|copi[ea]|cópia|kopya|коп[иі]я|の?コピー|拷[贝貝]|副本|복사본?|사본"
_BEFORE = rf"^(?:{_COPY}) (?:(?:of|von|de|di|van) )?"
_AFTER = rf"[ (-]*(?:{_COPY}) ?\d*\)?$| #\d+$|\.\d{{3}}$"
_ADDED = re.compile(f"{_BEFORE}|{_AFTER}")


def plain_name(name: str) -> str:
    """Without "copy 2" and the like, which a layer gains whenever its pose is duplicated."""
    name = folded(name)
    while (shorter := _ADDED.sub("", name).strip()) not in (name, ""):
        name = shorter
    return name


def identities(names: Iterable[str]) -> list[tuple[str, int]]:
    """For one pose's layers, back to front. An "arm" and an "arm copy" are told apart by their order."""
    seen: Counter[str] = Counter()
    found = []
    for name in names:
        plain = "/".join(map(plain_name, name.split("/")))
        found.append((plain, seen[plain]))
        seen[plain] += 1
    return found
