"""Python's values as the C library takes them: the text of a scene's value, or an array of doubles."""

import math
import numbers
import operator
import os
import re
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from carom.errors import InputError

Array = NDArray[np.float64]
FilePath = str | os.PathLike[str]

_NEEDS_ESCAPE = re.compile(r'[^ -~]|["\\]')


def _quoted(text: str) -> str:
    return '"' + _NEEDS_ESCAPE.sub(lambda match: f"\\U{ord(match[0]):08x}", text) + '"'


def as_yaml(value: object, key: str) -> str:
    """A value as in a scene file. Texts are quoted, so they stay texts. `key` names it in errors."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, str | os.PathLike):
        return _quoted(os.fspath(value))
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        if not math.isfinite(value):
            raise InputError(f"'{key}' is {value}; give a finite number")
        return repr(float(value))
    if isinstance(value, Mapping):
        members = (f"{_quoted(str(name))}: {as_yaml(item, str(name))}" for name, item in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, Iterable) and not isinstance(value, bytes | set):
        return "[" + ", ".join(as_yaml(item, key) for item in value) + "]"
    raise InputError(f"'{key}' is a {type(value).__name__}; give a number, a text, a list or a dict")


def as_option(value: object, key: str) -> str:
    """A value as on the command line, where a text has no quotes."""
    return os.fspath(value) if isinstance(value, str | os.PathLike) else as_yaml(value, key)


def as_c_int(value: int, what: str) -> int:
    """ctypes would silently keep only the low bits of a larger one."""
    if abs(operator.index(value)) >= 2**31:
        raise InputError(f"{what} is {value}; give a smaller number")
    return operator.index(value)


def as_array(values: ArrayLike, what: str) -> Array:
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as cause:
        raise InputError(f"the {what} are not an array of real numbers ({cause}); give one") from None


def with_shape(values: ArrayLike, shape: tuple[int, ...], what: str, *, copy: bool = True) -> Array:
    """A C-ordered array of that shape. One number stands for all, and a 1D vector may be a bare number."""
    array = as_array(values, what)
    if shape[1:] == (1,) and array.ndim == 1:
        array = array[:, np.newaxis]
    if array.ndim == 0:
        return np.full(shape, array)
    if array.shape != shape:
        raise InputError(f"the {what} have shape {np.shape(values)}; give shape {shape}")
    return np.array(array, order="C") if copy else np.ascontiguousarray(array)
