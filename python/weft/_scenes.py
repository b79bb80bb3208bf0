"""What a caller gives as a scene, as the library's own."""

import json
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._blocks import Data
from ._lending import is_data
from ._native import UsageError
from ._types import PathLike

Scene: TypeAlias = PathLike | Mapping[str, Any] | Data
"""A scene file, a data file or folder, "demo", a dict with a scene file's keys, or arrays."""


def read_scene(
    scene: Scene, keys: Mapping[str, Any], stem: str = "arrays"
) -> "tuple[_native.Scene, dict[str, Data]]":
    """`keys` replace the scene's own. Also returns the arrays in it, by the names it gives them."""
    path = None
    if isinstance(scene, dict):  # First, as the other checks are slow.
        pass
    elif isinstance(scene, str | bytes | os.PathLike):
        path = os.fsencode(scene)
        if b"\0" in path:
            raise UsageError(f"{scene!r} is not a file's name")
        if path.lower().endswith(b".json"):
            loaded = _native.Scene.load(path)
            if not keys:
                return loaded, {}
            scene, path = json.loads(loaded.json()), None
        else:
            # A file's name need not be UTF-8, as JSON must.
            scene = {"data": "demo"}
    elif is_data(scene):
        scene = {"data": scene}
    elif not isinstance(scene, Mapping):
        raise UsageError(f"a scene is a path, a dict or arrays, not {type(scene).__name__}")

    arrays: dict[str, Data] = {}
    whole = _with_named_data({**scene, **keys}, arrays, stem)
    if isinstance(layers := whole.get("layers"), list | tuple):
        whole["layers"] = [
            _with_named_data(layer, arrays, stem) if isinstance(layer, (dict, Mapping)) else layer
            for layer in layers
        ]
    try:
        made = _native.Scene(_ENCODER.encode(whole))
    except ValueError as error:
        raise UsageError(f"the scene cannot be written as JSON: {error}") from None
    if path is not None and "data" not in keys:
        made.set_data(path)
    return made, arrays


def _with_named_data(keys: Mapping[str, Any], arrays: dict[str, Data], stem: str) -> dict[str, Any]:
    data = keys.get("data")
    if data is None or isinstance(data, str) or not is_data(data):
        return dict(keys)
    # By place, not by identity: ranks must agree, and two empty lists may or may not be one.
    name = f"{stem} {len(arrays) + 1}" if arrays else stem
    arrays[name] = data
    return {**keys, "data": f"held:{name}"}


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    raise UsageError(f"a scene cannot hold {value!r}")


_ENCODER = json.JSONEncoder(default=_plain, allow_nan=False)
