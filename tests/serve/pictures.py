"""Decodes the files that Tandem sends, with nothing installed but NumPy."""

import ctypes
import struct
import zlib

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]


def is_png(file: bytes) -> bool:
    return file.startswith(b"\x89PNG")


def decode_png(file: bytes) -> Pixels:
    """Reads only Tandem's kind, which is RGBA with the "Up" filter."""
    width, height = struct.unpack_from(">II", file, 16)
    parts, position = [], 8
    while position < len(file):
        size, kind = struct.unpack_from(">I4s", file, position)
        if kind == b"IDAT":
            parts.append(file[position + 8 : position + 8 + size])
        position += 12 + size
    rows = np.frombuffer(zlib.decompress(b"".join(parts)), np.uint8).reshape(height, -1)
    assert (rows[:, 0] == 2).all()
    return np.cumsum(rows[:, 1:], axis=0, dtype=np.uint8).reshape(height, width, 4)


def decode_jpeg(turbojpeg: ctypes.CDLL, file: bytes) -> Pixels:
    rgba = 7
    turbojpeg.tjInitDecompress.restype = ctypes.c_void_p
    decoder = ctypes.c_void_p(turbojpeg.tjInitDecompress())
    try:
        source = (decoder, file, ctypes.c_ulong(len(file)))
        facts = [ctypes.c_int() for _ in range(4)]
        assert turbojpeg.tjDecompressHeader3(*source, *map(ctypes.byref, facts)) == 0
        width, height = facts[0].value, facts[1].value
        pixels = np.empty((height, width, 4), np.uint8)
        assert turbojpeg.tjDecompress2(*source, pixels.ctypes, width, 0, height, rgba, 0) == 0
        return pixels
    finally:
        turbojpeg.tjDestroy(decoder)


def stretch(pixels: Pixels, width: int, height: int) -> Pixels:
    """Repeats the pixels of a patch that was sent smaller than its region."""
    if pixels.shape[:2] == (height, width):
        return pixels
    words = pixels.view(np.uint32).repeat(-(-width // pixels.shape[1]), axis=1)
    return words.repeat(-(-height // pixels.shape[0]), axis=0).view(np.uint8)[:height, :width]
