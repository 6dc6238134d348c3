"""Long library calls that cannot report by themselves."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from server_bridge.jobs import Report

Result = TypeVar("Result")
REPORT_SECONDS = 0.25


def keeping_in_touch(report: Report, work: Callable[[], Result], done: Callable[[], float] = float) -> Result:
    """Report while `work` runs, so that the worker is not taken for hung. A cancel only stops the waiting."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    while not wait([future], REPORT_SECONDS).done:
        report(done())
    return future.result()
