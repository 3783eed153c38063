"""Shows a viewer's link and picture in Jupyter."""

import base64
import html
import math
import struct
import sys
import zlib
from typing import Any

_LARGEST_SIDE = 1024


def shell() -> Any:
    """Returns IPython's shell if this is a notebook, or else None."""
    ipython = sys.modules.get("IPython")
    current = ipython.get_ipython() if ipython else None
    return current if hasattr(current, "kernel") else None


def display(markup: str) -> None:
    sys.modules["IPython.display"].display({"text/html": markup}, raw=True)


def to_html(title: str, url: str | None, pixels: Any = None) -> str:
    caption = html.escape(title)
    if url:
        caption = f'<a href="{html.escape(url)}" target="_blank" rel="noopener">Open {caption}</a>'
    if pixels is None:
        return f"<p>{caption}</p>"
    picture = base64.b64encode(_to_png(pixels)).decode()
    return f'<p>{caption}</p><img alt="The latest array" src="data:image/png;base64,{picture}">'


def _to_png(pixels: Any) -> bytes:
    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    # A large picture is thinned out, since the notebook's file keeps it.
    height, width, _ = pixels.shape
    step = math.ceil(max(height, width) / _LARGEST_SIDE)
    flat = memoryview(pixels).cast("B").cast("I")
    kept = [flat[y * width : (y + 1) * width : step] for y in range(0, height, step)]
    header = struct.pack(">IIBBBBB", len(kept[0]), len(kept), 8, 6, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in kept))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + rows) + chunk(b"IEND")
