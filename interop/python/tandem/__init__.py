"""Shows the arrays of a running PyTorch, CuPy, JAX or NumPy program.

    import tandem

    tandem.show(tensor)

The functions here use a default viewer, which the first of them opens. Make a Viewer to choose its
options, or to have several.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, SupportsFloat

from ._arrays import describe
from ._native import Error
from ._viewer import Kind, Viewer

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

__all__ = [
    "Error",
    "Viewer",
    "button",
    "close",
    "default_viewer",
    "plot",
    "show",
    "slider",
    "snapshot",
    "wait",
]
Viewer.__module__ = __name__

_default: Viewer | None = None
_opening = threading.Lock()


def _renew_lock() -> None:
    global _opening
    _opening = threading.Lock()


# The thread that holds the lock does not exist in a forked child.
os.register_at_fork(after_in_child=_renew_lock)


def _open_default(device: int | None = None) -> Viewer:
    global _default
    with _opening:
        _default = _default or Viewer(device=device)
        return _default


def default_viewer() -> Viewer:
    """Returns the viewer that this module's functions use, and opens it the first time."""
    return _default or _open_default()


def show(
    array: object,
    name: str = "array",
    *,
    kind: Kind | None = None,
    range: Iterable[SupportsFloat] | None = None,
    colormap: str | None = None,
    colors: object = None,
    faces: object = None,
    camera: str | None = None,
) -> bool:
    """Shows the array in the default viewer; see Viewer.show. Returns False once that is closed."""
    described = describe(array)
    return (_default or _open_default(described.device)).show(
        described,
        name,
        kind=kind,
        range=range,
        colormap=colormap,
        colors=colors,
        faces=faces,
        camera=camera,
    )


def plot(name: str, value: SupportsFloat) -> bool:
    """Appends a number to a plot in the default viewer; see Viewer.plot."""
    return default_viewer().plot(name, value)


def slider(name: str, value: float, low: float = 0.0, high: float = 1.0) -> float:
    """Returns the value of a slider in the default viewer; see Viewer.slider."""
    return default_viewer().slider(name, value, low, high)


def button(name: str) -> bool:
    """Tells whether a button in the default viewer was clicked; see Viewer.button."""
    return default_viewer().button(name)


def snapshot(name: str | None = None) -> NDArray[numpy.uint8]:
    """Returns the picture of a view in the default viewer; see Viewer.snapshot."""
    if _default is None:
        raise ValueError("nothing has been shown yet; call tandem.show first")
    return _default.snapshot(name)


def wait() -> None:
    """Waits until the user closes the default viewer, if there is one."""
    if _default:
        _default.wait()


def close() -> None:
    """Closes the default viewer. The next call that needs one opens another."""
    global _default
    viewer, _default = _default, None
    if viewer:
        viewer.close()
