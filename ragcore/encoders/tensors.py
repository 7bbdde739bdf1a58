"""Reading a safetensors file without copying it. A question reads a few hundred rows of tables that have thousands."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LENGTH_BYTES = 8
_NUMBER_KINDS = {"F": "f", "I": "i", "U": "u"}


def mapped(path: Path) -> tuple[dict[str, NDArray[Any]], dict[str, str]]:
    """Its tensors by name, which cannot be written to, and its metadata."""
    file = np.asarray(np.memmap(path, np.uint8, "r"))
    body = _LENGTH_BYTES + int.from_bytes(file[:_LENGTH_BYTES].tobytes(), "little")
    header = json.loads(file[_LENGTH_BYTES:body].tobytes())
    metadata, tensors = header.pop("__metadata__", {}), {}
    for name, tensor in header.items():
        start, end = tensor["data_offsets"]
        # F16 is a float of two bytes.
        kind, bits = _NUMBER_KINDS[tensor["dtype"][0]], int(tensor["dtype"][1:])
        tensors[name] = file[body + start : body + end].view(f"<{kind}{bits // 8}").reshape(tensor["shape"])
    return tensors, metadata
