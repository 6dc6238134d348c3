"""The arrays of a model file in today's format, and a model to and from them.

Adding, removing or changing a row needs a new FORMAT_VERSION and a step in `migrations`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from charactergan.core.limits import MAX_COORDINATE, MAX_LAYERS
from charactergan.core.skeleton import Skeleton
from charactergan.model.attachments import Attachment, Patch, Rigid
from charactergan.puppet.looks import Looks
from charactergan.puppet.order import Order
from charactergan.puppet.puppet import INTERPOLATIONS, Puppet
from charactergan.puppet.regression import PoseRegression
from charactergan.puppet.residuals import Residuals
from charactergan.puppet.segments import Segments
from charactergan.puppet.skinning import Ends, Handles, Skin

Arrays = Mapping[str, Any]


@dataclass(frozen=True)
class Array:
    type: type
    shape: str = ""  # lengths, as numbers or by names that mean the same throughout a table
    below: str = ""  # of indices: the length that they count in


MODEL = {
    "drawn": Array(complex, "drawing keypoint"),
    "turned": Array(bool, "drawing"),
    "palette": Array(np.uint8, "colour 3"),
    "segments.size": Array(float),
    "segments.members": Array(bool, "segment keypoint"),
    "segments.rest": Array(complex, "segment keypoint"),
    "segments.owner": Array(np.int64, "segment", "keypoint"),
    "segments.part": Array(np.int64, "segment", "segment"),
    "segments.soft": Array(bool),
}
PUPPET = {
    "puppet.regression.drawn": Array(complex, "drawing keypoint"),
    "puppet.regression.hops": Array(np.int64, "segment keypoint"),
    "puppet.regression.kernels": Array(float, "kernel segment 5"),
    "puppet.regression.shares": Array(float, "kernel segment"),
    "puppet.handles.bind": Array(complex, "keypoint"),
    "puppet.handles.anchors": Array(np.int64, "handle", "keypoint"),
    "puppet.handles.aims": Array(complex, "handle keypoint"),
    "puppet.handles.parents": Array(np.int64, "handle", "handle"),
    "puppet.handles.segments": Array(np.int64, "handle", "segment"),
    "puppet.ends.keypoints": Array(np.int64, "end", "keypoint"),
    "puppet.ends.pivots": Array(complex, "end"),
    "puppet.ends.axes": Array(complex, "end"),
    "puppet.skin.rest": Array(complex, "vertex"),
    "puppet.skin.weights": Array(float, "vertex handle"),
    "puppet.skin.end_shares": Array(float, "vertex end"),
    "puppet.offsets": Array(complex, "fitted vertex"),
    "puppet.end_turns": Array(float, "fitted end"),
    "puppet.looks.triangles": Array(np.int64, "triangle 3", "vertex"),
    "puppet.looks.texels": Array(complex, "triangle 3"),
    "puppet.looks.starts": Array(np.int64, "start"),
    "puppet.atlas": Array(np.uint8, "row column 4"),
    "puppet.tiles": Array(np.int64, "tile 4"),
    "puppet.looks.tiles": Array(np.int64, "look", "tile"),
    "puppet.looks.drawn": Array(np.int64, "drawing segment", "look"),
    "puppet.looks.switches": Array(np.int64, "segment", "keypoint"),
    "puppet.looks.states": Array(np.int64, "drawing keypoint"),
    "puppet.order.layers": Array(np.int64, "segment", "layer"),
    "puppet.order.ranks": Array(np.int64, "segment", "segment"),
    "puppet.residuals.like": Array(np.int8, "detailed row column 4"),
    "puppet.residuals.exact": Array(np.int8, "detailed row column 4"),
    "puppet.filter": Array(str),
    "puppet.opacity": Array(float),
    "puppet.part_names": Array(str, "part"),
}
# Each attachment's are stored under its number.
ATTACHMENTS: dict[type, dict[str, Array]] = {
    Patch: {
        "pixels": Array(np.uint8, "row column 4"),
        "masks": Array(np.uint8, "row column 2"),
        "segment": Array(np.int64, "", "segment"),
        "anchors": Array(complex, "16"),
    },
    Rigid: {
        "pixels": Array(np.uint8, "row column 4"),
        "keypoint": Array(np.int64),
        "grip": Array(complex),
        "layer": Array(np.int64),
        "turn": Array(float),
    },
}


def arrays_of(value: object, table: Mapping[str, Array], prefix: str = "") -> dict[str, np.ndarray]:
    return {prefix + name: np.asarray(attrgetter(name)(value), row.type) for name, row in table.items()}


def checked(arrays: Arrays, table: Mapping[str, Array], lengths: dict[str, int], prefix: str = "") -> Arrays:
    """The table's arrays, with single values as Python's own. Compiled code reads them unguarded, so a file
    that does not fit the table is a ValueError. `lengths` gets those that were not known."""
    found = {}
    lengths["layer"] = MAX_LAYERS
    for name, row in table.items():
        array: np.ndarray = np.asarray(arrays[prefix + name], row.type, order="C")
        shape = row.shape.split()
        expected = [
            int(w) if w.isdigit() else lengths.setdefault(w, n)
            for w, n in zip(shape, array.shape, strict=True)
        ]
        is_wild = array.dtype.kind in "fc" and not (np.abs(array) < MAX_COORDINATE**2).all()
        is_outside = row.below and ((array < 0) | (array >= lengths[row.below])).any()
        if list(array.shape) != expected or is_wild or is_outside:
            raise ValueError(f"its {name} is out of range")
        found[name] = array if shape else array.item()
    return found


def segments_from(arrays: Arrays) -> Segments:
    return Segments(**under(arrays, "segments"))


def puppet_from(arrays: Arrays, lengths: Mapping[str, int], skeleton: Skeleton, segments: Segments) -> Puppet:
    own = under(arrays, "puppet")
    corners, sides = np.hsplit(own["tiles"], 2)
    starts = own["looks.starts"]
    if (
        own["filter"] not in INTERPOLATIONS
        or not {lengths["fitted"], lengths["detailed"]} <= {0, lengths["drawing"]}
        or own["tiles"].min() < 0
        or (corners + sides > (lengths["column"], lengths["row"])).any()
        or len(starts) != lengths["look"] + 1
        or (np.diff(starts, prepend=0, append=lengths["triangle"]) < 0).any()
    ):
        raise ValueError("its puppet does not fit together")
    return Puppet(
        skeleton=skeleton,
        clicks=arrays["drawn"],
        regression=PoseRegression(segments, **under(own, "regression")),
        handles=Handles(**under(own, "handles")),
        ends=Ends(**under(own, "ends")),
        skin=Skin(**under(own, "skin")),
        offsets=own["offsets"],
        end_turns=own["end_turns"],
        looks=Looks(**under(own, "looks"), turned=arrays["turned"]),
        order=Order(**under(own, "order")),
        atlas=own["atlas"],
        tiles=own["tiles"],
        residuals=Residuals(**under(own, "residuals")),
        filter=own["filter"],
        opacity=own["opacity"],
        part_names=tuple(own["part_names"].tolist()),
    )


def attachment_from(arrays: Arrays, number: int, kind: type, segments: Segments) -> Attachment:
    attachment: Attachment = kind(
        **checked(arrays, ATTACHMENTS[kind], {"segment": len(segments)}, f"{number}.")
    )
    return attachment


def under(arrays: Arrays, prefix: str) -> dict[str, Any]:
    return {name.removeprefix(f"{prefix}."): a for name, a in arrays.items() if name.startswith(f"{prefix}.")}
