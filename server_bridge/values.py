"""Arguments and results as messages: plain data, paths, arrays, and our own dataclasses and enums."""

import dataclasses
import importlib
import io
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

from server_bridge.protocol import Message, ProtocolError

PLAIN = frozenset({str, int, float, bool, type(None)})
OUR_PACKAGES = ("charactergan.", "server_bridge.")


def pack(kind: str, value: Any) -> Message:
    payload = io.BytesIO()

    def encoded(value: Any) -> Any:
        if type(value) in PLAIN:
            return value
        if isinstance(value, np.ndarray):
            offset = payload.tell()
            payload.write(value.tobytes())
            return {"array": [value.dtype.str, value.shape, offset]}
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Path):
            return {"path": str(value)}
        if isinstance(value, Enum):
            return instance(value, {"value": value.value})
        if dataclasses.is_dataclass(value):
            return instance(value, {f.name: getattr(value, f.name) for f in dataclasses.fields(value)})
        if isinstance(value, Mapping):
            return {"mapping": [encoded(item) for item in value.items()]}
        if isinstance(value, tuple | list | range):
            return [encoded(item) for item in value]
        raise TypeError(f"{value!r} cannot cross the pipe")

    def instance(value: Any, fields: Mapping[str, Any]) -> Any:
        return {"instance": [type(value).__module__, type(value).__name__, encoded(fields)]}

    body = encoded(value)
    return Message(kind, body, payload.getvalue())


def unpack(message: Message) -> Any:
    """Every sequence comes back as a tuple, and every array read-only."""

    def decoded(value: Any) -> Any:
        match value:
            case list():
                return tuple(map(decoded, value))
            case {"array": [dtype, shape, offset]}:
                return np.frombuffer(message.payload, dtype, int(np.prod(shape)), offset).reshape(shape)
            case {"path": text}:
                return Path(text)
            case {"mapping": items}:
                return dict(decoded(items))
            case {"instance": [module, name, fields]}:
                return _our_type(module, name)(**decoded(fields))
        return value

    return decoded(message.body)


def _our_type(module: str, name: str) -> Any:
    found = getattr(importlib.import_module(module), name) if module.startswith(OUR_PACKAGES) else None
    if isinstance(found, type) and (dataclasses.is_dataclass(found) or issubclass(found, Enum)):
        return found
    raise ProtocolError(f"{module}.{name} may not cross the pipe")
