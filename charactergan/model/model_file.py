"""A model as one .safetensors file. Nothing in it is pickled.

The names of the dataclasses' fields are the format: renaming one needs a new FORMAT_VERSION and a migration.
"""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import asdict, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor

from charactergan.core.files import write_whole
from charactergan.errors import CharacterGANError
from charactergan.model.attachments import Attachments, Patch, Rigid
from charactergan.model.guide import Guide
from charactergan.model.info import ModelInfo, read_info, reading_model
from charactergan.model.model import Model
from charactergan.model.parts import Parts
from charactergan.model.versions import keep_version, model_of
from charactergan.network.generator import Generator

_LARGEST_ARRAYS = 8 << 30


def save_model(path: Path, model: Model, extras: Mapping[str, Tensor] | None = None) -> None:
    """`extras` ride along untouched, for a checkpoint."""
    arrays = {
        "drawn": model.drawn,
        "turned": model.turned,
        "palette": model.palette,
        **_flattened(model.parts, "parts"),
    }
    if model.guide:
        arrays |= _flattened(model.guide, "guide")
    tensors = {
        "arrays": _archive(arrays),
        **{f"picture.{index}": _tensor(picture) for index, picture in enumerate(model.pictures)},
        **{f"generator.{name}": weights for name, weights in model.generator.state_dict().items()},
        **_attached(model),
        **{f"extra.{name}": tensor for name, tensor in (extras or {}).items()},
    }
    _write(path, model, {name: tensor.cpu().contiguous() for name, tensor in tensors.items()})


def save_attachments(path: Path, model: Model) -> None:
    """Into the file that `model` was loaded from. Quicker than saving it, as nothing else is packed again."""
    if path != model_of(path):
        raise CharacterGANError(f"{path} is a kept version, which never changes. Go back to it first.")
    tensors = {name: tensor.clone() for name, tensor in load_file(path).items()}
    if _fingerprint(tensors) != model.info.fingerprint:
        raise CharacterGANError(f"{path} was replaced in the meantime. Attach the pictures again.")
    tensors.pop("attachments", None)
    if _fingerprint(tensors := tensors | _attached(model)) != model.info.fingerprint:
        keep_version(path)  # frames may have been baked with it
    _write(path, model, tensors)


def _attached(model: Model) -> dict[str, Tensor]:
    switches = model.info.skeleton.switches
    # The names too, so that the fingerprint changes when two pictures swap theirs.
    arrays: dict[str, Any] = {"names": json.dumps([asdict(switch) for switch in switches])}
    for index, (key, _) in enumerate(_attachment_kinds(model.info)):
        arrays |= _flattened(model.attachments[key], str(index))
    return {"attachments": _archive(arrays)} if switches else {}


def _write(path: Path, model: Model, tensors: dict[str, Tensor]) -> None:
    write_whole(path, save(tensors, replace(model.info, fingerprint=_fingerprint(tensors)).metadata()))


def load_model(path: Path, device: torch.device) -> Model:
    return load_with_extras(path, device)[0]


def load_with_extras(path: Path, device: torch.device) -> tuple[Model, dict[str, Tensor]]:
    info = read_info(path)
    with reading_model(path):
        # Copied, because Windows cannot replace a file that is still mapped.
        tensors = {name: tensor.clone() for name, tensor in load_file(path).items()}
        if _fingerprint(tensors) != info.fingerprint:
            raise ValueError("its checksum is wrong")
        arrays = _arrays(tensors["arrays"])
        if info.design.blocks > 100:
            raise ValueError("its size is past the limits")
        # No memory is taken on the header's word: the weights are those that the file really holds.
        with torch.device("meta"):
            generator = Generator(info.design, len(info.layers))
        generator.load_state_dict(under(tensors, "generator"), assign=True)
        if not all(weights.isfinite().all() for weights in generator.parameters()):
            raise ValueError("its weights are not numbers")  # it would draw blank frames
        known = {"skeleton": info.skeleton, "drawn": arrays["drawn"]}
        known["parts"] = _rebuilt(Parts, arrays, "parts", known, device)
        guide = _rebuilt(Guide, arrays, "guide", known, device) if info.design.guided else None
        pictures = tuple(tensors[f"picture.{index}"].numpy().tobytes() for index in range(len(info.poses)))
        turned, palette = arrays["turned"], arrays["palette"]
        attached = _arrays(tensors["attachments"]) if info.skeleton.switches else {}
        attachments: Attachments = {
            key: _rebuilt(kind, attached, str(index), {}, device)
            for index, (key, kind) in enumerate(_attachment_kinds(info))
        }
    model = Model(
        info,
        known["parts"],
        known["drawn"],
        turned,
        palette,
        generator.to(device),
        guide,
        pictures,
        attachments,
    )
    return model, under(tensors, "extra")


def under(tensors: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {
        name.removeprefix(f"{prefix}."): t for name, t in tensors.items() if name.startswith(f"{prefix}.")
    }


def _attachment_kinds(info: ModelInfo) -> list[tuple[tuple[str, str], type]]:
    return [
        ((switch.name, state), Patch if switch.kind == "patch" else Rigid)
        for switch in info.skeleton.switches
        for state in switch.states
    ]


def _archive(arrays: Mapping[str, Any]) -> Tensor:
    archive = io.BytesIO()
    np.savez_compressed(archive, **arrays)
    return _tensor(archive.getvalue())


def _arrays(archive: Tensor) -> Mapping[str, Any]:
    arrays = np.load(io.BytesIO(archive.numpy().data), allow_pickle=False)
    if sum(entry.file_size for entry in arrays.zip.infolist()) > _LARGEST_ARRAYS:
        raise ValueError("its size is past the limits")
    return arrays


def _flattened(value: Any, name: str) -> dict[str, Any]:
    if not is_dataclass(value):
        return {name: value.cpu().numpy() if isinstance(value, Tensor) else value}
    own = [field.name for field in fields(value) if field.name not in ("skeleton", "drawn", "parts")]
    return {
        key: array
        for field in own
        for key, array in _flattened(getattr(value, field), f"{name}.{field}").items()
    }


def _rebuilt(
    kind: Any, arrays: Mapping[str, Any], name: str, known: Mapping[str, Any], device: torch.device
) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        values = {
            field: known[field]
            if field in known
            else _rebuilt(hint, arrays, f"{name}.{field}", known, device)
            for field, hint in get_type_hints(kind).items()
        }
        return kind(**values)
    if kind is Tensor:
        return torch.from_numpy(arrays[name]).to(device)
    return kind(arrays[name]) if kind in (int, float, complex) else arrays[name]


def _tensor(data: bytes) -> Tensor:
    return torch.frombuffer(bytearray(data), dtype=torch.uint8)


def _fingerprint(tensors: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].numpy().tobytes())
    return digest.hexdigest()
