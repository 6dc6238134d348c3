"""A note inside a PNG file, with a checksum that tells whether the file has been edited since."""

import struct
import zlib

HEADER_BYTES = 33  # a PNG's signature and first chunk
CHUNK_START = b"tEXtCharacterGAN\0"


def with_note(png: bytes, note: bytes) -> bytes:
    chunk = CHUNK_START + _checksum(png) + note
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:HEADER_BYTES] + framed + png[HEADER_BYTES:]


def note_in(png: bytes) -> bytes | None:
    """None unless the file is, byte for byte, one that we wrote: paint programs may keep the note."""
    start, expected = HEADER_BYTES + 4, CHUNK_START + _checksum(without_note(png))
    return png[start + len(expected) : _note_end(png)] if png.startswith(expected, start) else None


def without_note(png: bytes) -> bytes:
    """Of a file that has one."""
    return png[:HEADER_BYTES] + png[_note_end(png) + 4 :]


def _note_end(png: bytes) -> int:
    return HEADER_BYTES + 8 + int.from_bytes(png[HEADER_BYTES : HEADER_BYTES + 4])


def was_edited(data: bytes) -> bool:
    """Whether the file still has a note, but no longer the bytes that it had then."""
    return CHUNK_START in data and note_in(data) is None


def _checksum(png: bytes) -> bytes:
    return b"%08x" % zlib.crc32(png)
