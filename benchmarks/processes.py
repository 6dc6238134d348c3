"""Timing a command in a process of its own."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak, which is never less than this process's own at the start
    lines: list[tuple[float, str]]  # what it printed, and when


def run_command(*arguments: object) -> Run:
    """`charactergan` with these arguments."""
    return run_module("charactergan", *arguments)


def run_module(module: str, *arguments: object) -> Run:
    start = time.perf_counter()
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        lines = [(time.perf_counter() - start, line) for line in process.stdout or ()]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, lines)
