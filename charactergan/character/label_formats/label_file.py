"""What a label file of any format holds, and how its faults are told."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from json import JSONDecodeError
from xml.etree.ElementTree import ParseError

from charactergan.character.marks import Mark
from charactergan.character.problems import Problems


@dataclass(frozen=True)
class LabelFile:
    marks: tuple[Mark, ...]
    bones: tuple[tuple[str, str], ...] = ()  # by the labels of their ends


@contextmanager
def noting_faults(place: str, problems: Problems) -> Iterator[None]:
    """Lets a reader take the format's structure for granted: where a file departs from it, that is noted."""
    try:
        with problems.noting():
            yield
    except JSONDecodeError as error:
        problems.errors.append(f"{place}, line {error.lineno}: broken JSON ({error.msg}).")
    except ParseError as error:
        problems.errors.append(f"{place}: broken XML ({error}).")
    except KeyError as error:
        problems.errors.append(f"{place}: {error} is missing.")
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        problems.errors.append(f"{place}: a value is empty or of the wrong kind ({error}).")
