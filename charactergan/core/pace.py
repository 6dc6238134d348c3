"""How long each stretch of training runs, and the news of it."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

REPORT_SECONDS = 0.25


@dataclass(frozen=True)
class Progress:
    stage: str
    done: float  # of the whole run, 0 to 1
    seconds_left: float
    model: Path | None  # the newest that can be posed


class Pace:
    """Counts steps, which repeats exactly, or with `minutes` goes by the clock."""

    def __init__(self, minutes: float | None, report: Callable[[Progress], None]) -> None:
        self.model: Path | None = None
        self._seconds = None if minutes is None else 60 * minutes
        self._report = report
        self._start = self._reported = time.monotonic()
        self._done = self._skipped = 0.0

    def steps(self, stage: str, count: int, share: float, start: float = 0.0) -> Iterator[float]:
        """For each step of a stretch that is `share` of the run, how much of the stretch is done."""
        before = self._done
        self._skipped += share * start  # before it was resumed
        began = time.monotonic()
        step, done = round(start * count), start
        while done < 1:
            self._done = before + share * done
            if time.monotonic() - self._reported > REPORT_SECONDS:
                self.announce(stage)
            yield done
            step += 1
            if self._seconds is None:
                done = step / count
            else:
                end = self._start + self._seconds * (before + share - self._skipped) / (1 - self._skipped)
                # However late, a stretch gets a few steps: the first ones do the most.
                by_clock = start + (1 - start) * (time.monotonic() - began) / max(end - began, 1e-9)
                done = min(by_clock, done + 0.25)
        self._done = before + share

    def advance(self, stage: str, share: float) -> None:
        """A share of the run is done that the clock has no say in."""
        self._done += share
        if time.monotonic() - self._reported > REPORT_SECONDS:
            self.announce(stage)

    def finish(self) -> None:
        self._done = 1
        self.announce("Done")

    def announce(self, stage: str) -> None:
        self._reported = time.monotonic()
        elapsed = self._reported - self._start
        total = self._seconds or elapsed * (1 - self._skipped) / max(self._done - self._skipped, 0.01)
        self._report(Progress(stage, min(round(self._done, 6), 1), max(total - elapsed, 0), self.model))
