"""A model as one .safetensors file. Nothing in it is pickled.

Its tensors are the drawings as PNG, a generator's weights, and two zipped archives of the arrays that
`schema` lists: the model's own, and its attachments'.
"""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save

from charactergan.core.files import write_whole
from charactergan.errors import CharacterGANError
from charactergan.model import schema
from charactergan.model.attachments import Patch, Rigid
from charactergan.model.info import FORMAT_VERSION, ModelInfo, read_format, read_info, reading_model
from charactergan.model.migrations import migrated
from charactergan.model.model import Model
from charactergan.model.versions import keep_version, model_of

Tensors = dict[str, np.ndarray]
_LARGEST_ARRAYS = 8 << 30


def save_model(path: Path, model: Model, extras: Mapping[str, np.ndarray] | None = None) -> None:
    """`extras` ride along untouched, for a checkpoint."""
    arrays = schema.arrays_of(model, schema.MODEL | (schema.PUPPET if model.puppet else {}))
    tensors = {
        "arrays": _archive(arrays),
        **{f"picture.{n}": np.frombuffer(picture, np.uint8) for n, picture in enumerate(model.pictures)},
        **{f"generator.{name}": weights for name, weights in model.weights.items()},
        **_attached(model),
        **{f"extra.{name}": tensor for name, tensor in (extras or {}).items()},
    }
    _write(path, model, {name: np.asarray(tensor, order="C") for name, tensor in tensors.items()})


def save_attachments(path: Path, model: Model) -> None:
    """Into the file that `model` was loaded from. Quicker than saving it, as nothing else is packed again."""
    if path != model_of(path):
        raise CharacterGANError(f"{path} is a kept version, which never changes. Go back to it first.")
    tensors = load(path.read_bytes())
    if _fingerprint(tensors) != model.info.fingerprint:
        raise CharacterGANError(f"{path} was replaced in the meantime. Attach the pictures again.")
    tensors.pop("attachments", None)
    if _fingerprint(tensors := tensors | _attached(model)) == model.info.fingerprint:
        return
    keep_version(path)  # frames may have been baked with it
    if read_format(path) == FORMAT_VERSION:
        _write(path, model, tensors)
    else:
        save_model(path, model)


def load_model(path: Path) -> Model:
    return load_with_extras(path)[0]


def load_with_extras(path: Path) -> tuple[Model, Tensors]:
    info = read_info(path)
    with reading_model(path):
        # Not mapped, because Windows cannot replace a file that is.
        tensors = load(path.read_bytes())
        if _fingerprint(tensors) != info.fingerprint:
            raise ValueError("its checksum is wrong")
        attached = _arrays(tensors["attachments"]) if info.skeleton.switches else {}
        stored, attached = migrated(read_format(path), info, _arrays(tensors["arrays"]), attached)
        lengths = {"drawing": len(info.poses), "keypoint": len(info.skeleton.keypoints)}
        arrays = schema.checked(stored, schema.MODEL | ({} if info.generator else schema.PUPPET), lengths)
        segments = schema.segments_from(arrays)
        weights = schema.under(tensors, "generator") if info.generator else {}
        if not all(np.isfinite(each).all() for each in weights.values()):
            raise ValueError("its weights are not numbers")  # it would draw blank frames
        model = Model(
            info=info,
            segments=segments,
            drawn=arrays["drawn"],
            turned=arrays["turned"],
            palette=arrays["palette"],
            pictures=tuple(tensors[f"picture.{number}"].tobytes() for number in range(len(info.poses))),
            puppet=None if info.generator else schema.puppet_from(arrays, lengths, info.skeleton, segments),
            weights=weights,
            attachments={
                key: schema.attachment_from(attached, number, kind, segments)
                for number, (key, kind) in enumerate(_attachment_kinds(info))
            },
        )
    return model, schema.under(tensors, "extra")


def _attached(model: Model) -> Tensors:
    switches = model.info.skeleton.switches
    # The names too, so that the fingerprint changes when two pictures swap theirs.
    arrays = {"names": np.array(json.dumps([asdict(switch) for switch in switches]))}
    for number, (key, kind) in enumerate(_attachment_kinds(model.info)):
        arrays |= schema.arrays_of(model.attachments[key], schema.ATTACHMENTS[kind], f"{number}.")
    return {"attachments": _archive(arrays)} if switches else {}


def _attachment_kinds(info: ModelInfo) -> list[tuple[tuple[str, str], type]]:
    return [
        ((switch.name, state), Patch if switch.kind in ("patch", "part") else Rigid)
        for switch in info.skeleton.switches
        for state in switch.states
    ]


def _write(path: Path, model: Model, tensors: Tensors) -> None:
    write_whole(path, save(tensors, replace(model.info, fingerprint=_fingerprint(tensors)).metadata()))


def _archive(arrays: schema.Arrays) -> np.ndarray:
    archive = io.BytesIO()
    np.savez_compressed(archive, **arrays)
    return np.frombuffer(archive.getvalue(), np.uint8)


def _arrays(archive: np.ndarray) -> schema.Arrays:
    arrays = np.load(io.BytesIO(archive.tobytes()), allow_pickle=False)
    if sum(entry.file_size for entry in arrays.zip.infolist()) > _LARGEST_ARRAYS:
        raise ValueError("its size is past the limits")
    return dict(arrays)


def _fingerprint(tensors: Tensors) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()
