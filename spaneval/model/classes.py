"""When two labels are the same. A class is the same in every format: `true`, `1` and `1.0` are one."""

import re
from numbers import Real

import numpy as np

_POINT_ZERO = re.compile(r"(-?\d+)[.,]0+")
_SCIENTIFIC = re.compile(r"-?\d\.\d+e\+0\d")
_TRUTH_VALUES = {"true": "1", "false": "0"}


def class_name(value: object) -> str | None:
    """How results name a class: a whole number by its digits. None if the value cannot be a class."""
    if isinstance(value, str):
        return without_point_zero(value.strip()) or None
    if isinstance(value, bool | np.bool_):
        return str(bool(value))
    if isinstance(value, int | np.integer) or (isinstance(value, Real) and float(value).is_integer()):
        return str(int(value))  # type: ignore[arg-type]
    return None


def without_point_zero(text: str) -> str:
    """pandas writes a column of whole numbers as 1.0, 2.0 if it has a gap, and numpy as 1.000000000000000000e+00."""
    if _SCIENTIFIC.fullmatch(text) and float(text).is_integer():
        return str(int(float(text)))
    whole = _POINT_ZERO.fullmatch(text)
    return whole[1] if whole else text


def label_key(label: str, task: str, fold_case: bool) -> str:
    """What tells a label from the others. Labels with the same key are counted as one."""
    if task == "labels":
        label = _TRUTH_VALUES.get(label.lower()) or without_point_zero(label)
    return label.casefold() if fold_case else label
