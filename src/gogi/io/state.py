"""Converts a nested state to named arrays, and back. Neither direction can run code."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from gogi.io.formats import NamedArrays

State = dict[str, Any]  # the values are arrays, CSR arrays, lists of strings without line breaks, and states


def flatten_state(state: Mapping[str, Any], prefix: str = "") -> NamedArrays:
    arrays: NamedArrays = {}
    for name, value in state.items():
        if issparse(value):
            value = {
                "#data": value.data,
                "indices": value.indices,
                "indptr": value.indptr,
                "shape": np.array(value.shape),
            }
        elif isinstance(value, list):
            value = {"#lines": np.frombuffer("".join(f"{line}\n" for line in value).encode(), np.uint8)}
        arrays |= flatten_state(value, f"{prefix}{name}/") if isinstance(value, Mapping) else {prefix + name: value}
    return arrays


def unflatten_state(arrays: NamedArrays) -> Any:
    """Raises ValueError if a sparse array's indices are out of bounds, as compiled code would not check them."""
    if "#lines" in arrays:
        return arrays["#lines"].tobytes().decode().split("\n")[:-1]
    if "#data" in arrays:
        matrix = csr_array((arrays["#data"], arrays["indices"], arrays["indptr"]), shape=tuple(arrays["shape"]))
        matrix.check_format()
        return matrix
    groups: dict[str, NamedArrays] = {}
    for key, array in arrays.items():
        name, _, remainder = key.partition("/")
        groups.setdefault(name, {})[remainder] = array
    return {name: group[""] if "" in group else unflatten_state(group) for name, group in groups.items()}
