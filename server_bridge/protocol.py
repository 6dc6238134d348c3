"""What crosses the pipe: a marked line of JSON, then as many raw bytes as that line announces."""

import json
from dataclasses import dataclass
from typing import IO, Any

VERSION = 1
MARK = b"\x1echaractergan "
MAX_BYTES = 1 << 30


class ProtocolError(Exception):
    """The other end is gone, or is not speaking this protocol."""


@dataclass(frozen=True)
class Message:
    """To the worker, `kind` is a job or "cancel"; from it, "hello", "progress", "result" or "error"."""

    kind: str
    body: Any = None
    payload: bytes = b""


def send(stream: IO[bytes], message: Message) -> None:
    header = json.dumps([message.kind, message.body, len(message.payload)])
    stream.write(MARK + header.encode() + b"\n")
    stream.write(message.payload)
    stream.flush()


def receive(stream: IO[bytes]) -> Message:
    """The next message. Whatever else was printed before it, say by a wrapper script, is passed over."""
    while line := stream.readline(MAX_BYTES):
        _, marked, header = line.partition(MARK)
        if marked:
            kind, body, size = _parsed(header)
            payload = stream.read(size)
            if len(payload) == size:
                return Message(kind, body, payload)
    raise ProtocolError("the pipe was closed")


def _parsed(header: bytes) -> tuple[str, Any, int]:
    try:
        match json.loads(header):
            case [str(kind), body, int(size)] if 0 <= size <= MAX_BYTES:
                return kind, body, size
    except (ValueError, RecursionError):
        pass
    raise ProtocolError(f"a message was garbled: {header[:80]!r}")
