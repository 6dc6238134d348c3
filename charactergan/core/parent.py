"""The pipe from the program that started this one."""

import os
from typing import IO


def private_input() -> IO[bytes]:
    """Takes the standard input away from the libraries.

    On Windows numpy and scipy look at it as they load, and hang for as long as another thread reads it.
    """
    incoming = os.fdopen(os.dup(0), "rb")
    with open(os.devnull) as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    return incoming
