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
    start = HEADER_BYTES + 4
    end = start + 4 + int.from_bytes(png[HEADER_BYTES:start])
    expected = CHUNK_START + _checksum(png[:HEADER_BYTES] + png[end + 4 :])
    return png[start + len(expected) : end] if png.startswith(expected, start) else None


def was_edited(data: bytes) -> bool:
    """Whether the file still has a note, but no longer the bytes that it had then."""
    return CHUNK_START in data and note_in(data) is None


def _checksum(png: bytes) -> bytes:
    return b"%08x" % zlib.crc32(png)
