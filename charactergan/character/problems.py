"""Collecting what is wrong with a user's files, so that they hear of all of it at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from charactergan.errors import CharacterGANError

MOST_ERRORS_RAISED = 10


@dataclass
class Problems:
    errors: list[str] = field(default_factory=list)  # the files cannot be used until these are mended
    warnings: list[str] = field(default_factory=list)

    @contextmanager
    def noting(self, place: str = "") -> Iterator[None]:
        """Leave the block at its first error, note that, and carry on after it."""
        try:
            yield
        except CharacterGANError as error:
            self.errors.append(f"{place}: {error}" if place else str(error))

    def raise_errors(self) -> None:
        shown, rest = self.errors[:MOST_ERRORS_RAISED], self.errors[MOST_ERRORS_RAISED:]
        if shown:
            raise CharacterGANError("\n".join([*shown, f"... and {len(rest)} more"] if rest else shown))
