"""Arrays inside a text file. Long ones are base64, which reads far faster than lists."""

import base64
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.pictures import read_picture

MOST_READABLE_ROWS = 64
NUMBER_TYPES = {"float64": "<f8", "int32": "<i4"}


def embed(array: NDArray[Any]) -> Any:
    """A mesh's rows or a picture's pixels, as plain data."""
    if array.ndim == 3:
        from PIL import Image

        buffer = io.BytesIO()
        Image.fromarray(array).save(buffer, "png", compress_level=3)
        return {"png": _text(buffer.getvalue())}
    if len(array) <= MOST_READABLE_ROWS:
        return array.tolist()
    name = array.dtype.name
    return {"columns": array.shape[1], name: _text(array.astype(NUMBER_TYPES[name]).tobytes())}


def extract(given: Any) -> Any:
    """The array that `embed` was given. Lists are left for the mesh to check."""
    if not isinstance(given, dict):
        return given
    try:
        if "png" in given:
            content = io.BytesIO(base64.b64decode(given["png"]))
        else:
            (name,) = given.keys() & NUMBER_TYPES
            flat = np.frombuffer(base64.b64decode(given[name]), NUMBER_TYPES[name])
            return flat.reshape(-1, given["columns"])
    except (ValueError, TypeError, KeyError):
        raise SceneError("the embedded array is damaged") from None
    return read_picture(content)


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()
