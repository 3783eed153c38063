"""The Viewer class: the C++ client with Python's defaults, arguments and lifetime."""

from __future__ import annotations

import contextlib
import operator
import os
import pwd
import sys
import urllib.parse
import warnings
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, Self, SupportsFloat, cast

from . import _native, _notebook, _program
from ._arrays import describe

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

Kind = Literal["image", "volume", "points", "mesh", "plot"]
_KINDS = dict(_native.Kind.__members__)
_LONGEST_SIDE = 32768


class Viewer:
    """A window or a page that shows arrays. It is drawn by a process of its own.

    Any thread may use it. In a forked child, it counts as closed. It closes when the program ends
    normally; after an uncaught exception, the last arrays stay up for whoever is looking.
    """

    def __init__(
        self,
        title: str = "tandem",
        *,
        size: tuple[int, int] = (960, 720),
        serve: bool | None = None,
        port: int = 0,
        vsync: bool = False,
        backend: str | None = None,
        device: int | None = None,
    ) -> None:
        """Starts the viewer and waits until it is ready. Raises tandem.Error if it cannot start.

        Args:
            title: The title of the window or the page.
            size: The width and height in pixels.
            serve: Whether to appear in a browser. By default, it does if there is no display.
            port: The port to serve on. 0 takes a free one.
            vsync: Whether show() keeps to the display's rate instead of returning at once.
            backend: A name from `tandem list`.
            device: The index of the CUDA device to draw on.
        """
        try:
            width, height = map(operator.index, size)
        except (TypeError, ValueError):
            raise TypeError(f"size must be (width, height) in pixels, not {size!r}") from None
        if not (0 < width <= _LONGEST_SIDE and 0 < height <= _LONGEST_SIDE):
            raise ValueError(f"each side of size must be from 1 to {_LONGEST_SIDE}, not {size!r}")
        self._title = _text(title, "title")
        self._client = _native.Viewer(
            self._title,
            width,
            height,
            bool(vsync),
            None if serve is None else bool(serve),
            _integer(port, "port"),
            _text(backend or "", "backend"),
            None if device is None else _integer(device, "device"),
            os.fsencode(os.environ.get("TANDEM_PROGRAM") or _program.PATH),
        )
        self._warned = False
        self._has_new_array = False
        weakref.finalize(self, _finish, self._client)
        self._announce()

    def show(
        self,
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
        """Shows the array, and returns False once the viewer is closed.

        It waits for neither the viewer nor the GPU. The array is read in the order of its
        framework's current stream, so it may be overwritten or freed at once.

        Args:
            array: An array of PyTorch, CuPy, JAX or NumPy, a list, or any object with DLPack, an
                array interface or a buffer.
            name: Each name has a view of its own, which shows the latest array of that name.
            kind: How to read the array. By default, its shape decides.
            range: The values at the ends of the color map. By default, the data decide.
            colormap: A name such as "viridis" or "gray".
            colors: For points and meshes, a value or 3 or 4 channels for each position.
            faces: Makes a mesh, with 3 indices for each triangle or 2 for each line.
            camera: Views that give the same name here share a camera.
        """
        if kind is not None and kind not in _KINDS:
            raise ValueError(f"kind must be one of {', '.join(_KINDS)}, not {kind!r}")
        is_open = self._client.show(
            describe(array),
            _text(name, "name"),
            None if kind is None else _KINDS[kind],
            None if range is None else _range(range),
            _text(colormap or "", "colormap"),
            None if colors is None else describe(colors, " as colors"),
            None if faces is None else describe(faces, " as faces"),
            _text(camera or "", "camera"),
        )
        self._has_new_array = is_open
        return is_open or self._warn_of_failure()

    def plot(self, name: str, value: SupportsFloat) -> bool:
        """Appends a number to the plot with this name. Returns False once the viewer is closed.

        To read a number that is on a GPU waits for that GPU, as tensor.item() does.
        """
        is_open = self._client.plot(_text(name, "name"), _number(value, "value"))
        return is_open or self._warn_of_failure()

    def slider(self, name: str, value: float, low: float = 0.0, high: float = 1.0) -> float:
        """Returns the value of the slider with this name. The first call adds it, at `value`."""
        return self._client.slider(
            _text(name, "name"), _number(value, "value"), _number(low, "low"), _number(high, "high")
        )

    def button(self, name: str) -> bool:
        """Tells whether the button was clicked since the last call. The first call adds it."""
        return self._client.button(_text(name, "name"))

    def snapshot(self, name: str | None = None) -> NDArray[numpy.uint8]:
        """Waits until a view has its latest array, and returns its picture as H x W x 4 bytes.

        An image comes at its own size. Without a name, the view is the one that was shown last.
        Where NumPy is not installed, the picture is a memoryview.
        """
        pixels, height, width = self._client.snapshot(_text(name or "", "name"))
        try:
            import numpy
        except ImportError:
            return cast("Any", memoryview(pixels).cast("B", (height, width, 4)))
        return numpy.frombuffer(pixels, numpy.uint8).reshape(height, width, 4)

    def wait(self) -> None:
        """Waits until the user closes the viewer, or presses Ctrl-C."""
        self._client.wait()
        self._warn_of_failure()

    def close(self) -> None:
        """Ends the viewer. To close it again does nothing."""
        self._client.close()

    def detach(self) -> None:
        """Disconnects. The last arrays stay up for as long as somebody is looking at them."""
        self._client.detach()

    @property
    def is_open(self) -> bool:
        """Whether the viewer still takes arrays."""
        return self._client.is_open() or self._warn_of_failure()

    @property
    def url(self) -> str | None:
        """The page's address, or None if the viewer has a window."""
        return self._client.url() or None

    @property
    def pid(self) -> int:
        """The ID of the viewer's process."""
        return self._client.process_id()

    @property
    def copies_through_host(self) -> bool:
        """Whether the last array passed through host memory."""
        return self._client.copies_through_host()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *details: object) -> None:
        if error_type is None or issubclass(error_type, (SystemExit, GeneratorExit)):
            self.close()
        else:
            self.detach()

    def __repr__(self) -> str:
        state = (self.url or "in a window") if self._client.is_open() else "closed"
        return f"<tandem.Viewer {self._title!r}: {state}>"

    def _repr_html_(self) -> str | None:
        if not self._client.is_open():
            return None
        self._has_new_array = False
        pixels = None
        with contextlib.suppress(ValueError, _native.Error):  # Nothing may have been shown yet.
            pixels = self.snapshot()
        return _notebook.to_html(self._title, self.url, pixels)

    def _announce(self) -> None:
        if url := self.url:
            port = urllib.parse.urlsplit(url).port
            login = os.uname().nodename
            with contextlib.suppress(KeyError):  # A container's user may have no name.
                login = f"{pwd.getpwuid(os.geteuid()).pw_name}@{login}"
            print(
                f"tandem: open {url}\n"
                f"Keep the address to yourself. From another computer, first forward its port:\n"
                f"    ssh -L {port}:127.0.0.1:{port} -N {login}",
                file=sys.stderr,
                flush=True,
            )
        if shell := _notebook.shell():
            if url:
                _notebook.display(_notebook.to_html(self._title, url))
            reference = weakref.ref(self)

            def display_new_array(result: object) -> None:
                viewer = reference()
                if viewer and viewer._has_new_array and (markup := viewer._repr_html_()):
                    _notebook.display(markup)

            shell.events.register("post_run_cell", display_new_array)
            weakref.finalize(self, shell.events.unregister, "post_run_cell", display_new_array)

    def _warn_of_failure(self) -> Literal[False]:
        if not self._warned and (failure := self._client.failure()):
            self._warned = True
            warnings.warn(
                f"the viewer {self._title!r} has ended, and the program runs on: {failure}",
                RuntimeWarning,
                skip_file_prefixes=(os.path.dirname(__file__),),
            )
        return False


def _finish(client: _native.Viewer) -> None:
    # Python sets last_exc for an uncaught exception. At a prompt, which has ps1, that ends nothing.
    if hasattr(sys, "last_exc") and not hasattr(sys, "ps1"):
        client.detach()
    else:
        client.close()


def _text(value: str, role: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{role} must be a str, not {type(value).__name__}")
    # A name that comes from a file's name need not be valid Unicode.
    return value if value.isascii() else value.encode(errors="replace").decode()


def _integer(value: int, role: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{role} must be an int, not {value!r}") from None


def _number(value: Any, role: str) -> float:
    try:
        # PyTorch's float() warns about a tensor that requires a gradient, and its item() does not.
        return float(value.item() if hasattr(value, "item") else value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise TypeError(f"{role} must be one number, not this {type(value).__name__}") from error


def _range(ends: Iterable[SupportsFloat]) -> tuple[float, float]:
    try:
        low, high = ends
    except (TypeError, ValueError):
        raise TypeError(f"range must be (low, high), not {ends!r}") from None
    return _number(low, "each end of range"), _number(high, "each end of range")
