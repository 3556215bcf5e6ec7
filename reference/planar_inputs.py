"""Refusal of bad numbers, shared by the solvers for planar arms."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def finite(name: str, value: ArrayLike, shape: tuple[int, ...] | None = None) -> Array:
    """Return `value` as an array of finite floats, of `shape` if one is given."""
    array = np.asarray(value, float)
    if shape is not None and array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, got {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, got {array.tolist()}")
    return array


def positive(**values: ArrayLike) -> None:
    """Refuse the first keyword that holds anything but finite numbers above zero."""
    for name, value in values.items():
        if (finite(name, value) <= 0).any():
            raise ValueError(f"{name} must be positive, got {value!s}")


def non_negative(**values: ArrayLike) -> None:
    """Refuse the first keyword that holds anything but finite numbers from zero up."""
    for name, value in values.items():
        if (finite(name, value) < 0).any():
            raise ValueError(f"{name} must not be negative, got {value!s}")
