"""The worker process: `python -m server_bridge.worker` answers jobs on its standard input and output."""

import os
import queue
import sys
import threading
import time
import traceback
from contextlib import suppress
from typing import IO, NoReturn

from charactergan.core.parent import private_input
from charactergan.core.runtime import missing_runtime
from charactergan.errors import CharacterGANError
from server_bridge.protocol import VERSION, Message, ProtocolError, receive, send

PIPE_BYTES = 1 << 20
PROGRESS_SECONDS = 0.05  # between two messages, each of which costs both processes


def main() -> NoReturn:
    incoming, outgoing = _private_pipes()
    requests: queue.SimpleQueue[Message] = queue.SimpleQueue()
    cancelled = threading.Event()
    threading.Thread(target=_listen, args=(incoming, requests, cancelled), daemon=True).start()

    # Imported late: libraries may print as they load, and the parent may die meanwhile.
    try:
        from server_bridge.jobs.table import JOBS
        from server_bridge.values import pack, unpack
    except (ImportError, OSError) as error:
        print(
            missing_runtime(error) or _lacking(error), file=sys.stderr, flush=True
        )  # the parent reports the last line
        os._exit(1)

    reported = 0.0

    def report(done: float) -> None:
        nonlocal reported
        if cancelled.is_set():
            raise CharacterGANError("Cancelled")
        if time.monotonic() - reported > PROGRESS_SECONDS:
            reported = time.monotonic()
            send(outgoing, Message("progress", done))

    send(outgoing, Message("hello", VERSION))
    while True:
        request = requests.get()
        try:
            reply = pack("result", JOBS[request.kind](report, **unpack(request)))
        except (CharacterGANError, OSError) as error:
            reply = Message("error", str(error))
        except ModuleNotFoundError as error:
            reply = Message("error", _lacking(error))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            reply = Message("error", f"{request.kind} failed at {place.filename}:{place.lineno}: {error!r}")
        send(outgoing, reply)


def _lacking(error: Exception) -> str:
    if not isinstance(error, ModuleNotFoundError):
        return str(error)
    cure = "Press Download and Set Up, or install it in your own Python"
    return f"This needs the library {error.name}. {cure}"


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Take the pipes away from the standard streams, so that no library can print into a message."""
    incoming, outgoing = private_input(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # with room for a whole frame, we need not wait for Blender to read it
            fcntl.fcntl(outgoing, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
    return incoming, outgoing


def _listen(incoming: IO[bytes], requests: queue.SimpleQueue[Message], cancelled: threading.Event) -> None:
    try:
        while True:
            message = receive(incoming)
            if message.kind == "cancel":
                cancelled.set()
            else:
                cancelled.clear()
                requests.put(message)
    except ProtocolError:
        os._exit(0)  # the parent is gone, so end even in the middle of a job


if __name__ == "__main__":
    main()
