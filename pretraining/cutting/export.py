"""Writing the trained network as the ONNX file that ships."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch

from charactergan.core.files import write_whole
from pretraining.cutting.examples import CROP
from pretraining.cutting.network import INPUTS, CuttingNetwork


def export(network: CuttingNetwork, path: Path) -> None:
    """With its weights in half precision, which OpenCV widens as it reads them."""
    written = io.BytesIO()
    torch.onnx.export(
        network.cpu(),
        (torch.zeros(1, INPUTS, *CROP),),
        written,  # type: ignore[arg-type]
        input_names=["inputs"],
        dynamic_axes={"inputs": {2: "height", 3: "width"}},
        opset_version=13,
        dynamo=False,
    )
    graph = onnx.load_from_string(written.getvalue())
    for weights in graph.graph.initializer:
        halved = onnx.numpy_helper.to_array(weights).astype(np.float16)
        weights.CopyFrom(onnx.numpy_helper.from_array(halved, weights.name))
    write_whole(path, graph.SerializeToString())
