"""A scripted stand-in for the page."""

import base64
import contextlib
import ctypes
import json
import os
import socket
import struct
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from pictures import Pixels, decode_jpeg, decode_png, is_png, stretch
from program import Program, eventually

TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10


def frame(payload: bytes, opcode: int = TEXT) -> bytes:
    """Returns a WebSocket frame. Its mask is zeros, which leave the payload as it is."""
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else struct.pack(">BQ", 0x80 | 127, size)
    return bytes([0x80 | opcode]) + length + bytes(4) + payload


class WebSocket:
    """`status` is that of the handshake, so it is 101 if the socket has opened."""

    def __init__(self, port: int, query: str, **headers: str) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.lock = threading.Lock()
        self.stream = self.socket.makefile("rb")
        fields = {
            "Host": f"127.0.0.1:{port}",
            "Origin": f"http://127.0.0.1:{port}",
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": base64.b64encode(os.urandom(16)).decode(),
        } | headers
        lines = [f"GET /stream?{query} HTTP/1.1", *map(": ".join, fields.items()), "", ""]
        self.write("\r\n".join(lines).encode())
        self.status = int(self.stream.readline().split()[1])
        while self.stream.readline().strip():
            pass

    def write(self, data: bytes) -> None:
        with self.lock:
            self.socket.sendall(data)

    def send(self, kind: str, **fields: object) -> None:
        self.write(frame(json.dumps({"type": kind} | fields).encode()))

    def receive(self) -> Any:
        """Returns a dictionary, bytes, or None at the end."""
        with contextlib.suppress(ConnectionError, struct.error):
            while True:
                opcode, size = struct.unpack("BB", self.stream.read(2))
                if size >= 126:
                    size = int.from_bytes(self.stream.read(2 if size == 126 else 8))
                payload = self.stream.read(size)
                if len(payload) < size or opcode & 15 == CLOSE:
                    break
                if opcode & 15 != PING:
                    return json.loads(payload) if opcode & 15 == TEXT else payload
                self.write(frame(payload, PONG))
        return None

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self.socket.close()


@dataclass
class Update:
    header: dict[str, Any]
    size: int
    has_jpeg: bool
    drawn: float


class Page:
    """Decodes, draws and acknowledges in the background, as the real page does."""

    def __init__(self, program: Program, size: tuple[int, int], port: int | None = None) -> None:
        self.turbojpeg = ctypes.CDLL(program.library("libturbojpeg"))
        self.socket = WebSocket(port or program.port, program.query)
        self.send = self.socket.send
        self.pixels: Pixels = np.zeros((0, 0, 4), np.uint8)
        self.updates: list[Update] = []
        self.texts: dict[str, str] = {}
        self.downloads: list[tuple[str, bytes]] = []
        self.messages = 0
        self.after_drawing: Callable[[], None] = lambda: None
        self.decoders = ThreadPoolExecutor(4)
        self.drawer = ThreadPoolExecutor(1)
        self.resize(size)
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()
        self.reader.join()
        self.drawer.shutdown()
        self.decoders.shutdown()

    def read(self) -> None:
        download = b""
        while (message := self.socket.receive()) is not None:
            self.messages += 1
            if message["type"] == "update":
                files, patches = [], []
                for _, _, width, height in message["regions"]:
                    if (file := self.socket.receive()) is None:
                        return
                    files.append(file)
                    patches.append(self.decoders.submit(self.decode, file, width, height))
                self.drawer.submit(self.draw, message, files, patches, time.monotonic())
            elif message["type"] == "download":
                download += self.socket.receive() or b""
                self.drawer.submit(self.send, "ack", number=message["number"], milliseconds=0)
                if message["last"]:
                    self.downloads.append((message["name"], download))
                    download = b""
            else:
                self.texts[message["type"]] = message["text"]

    def decode(self, file: bytes, width: int, height: int) -> Pixels:
        pixels = decode_png(file) if is_png(file) else decode_jpeg(self.turbojpeg, file)
        return stretch(pixels, width, height)

    def draw(
        self, header: Any, files: list[bytes], patches: list[Future[Pixels]], arrival: float
    ) -> None:
        if files:
            if self.pixels.shape[:2] != (header["height"], header["width"]):
                self.pixels = np.zeros((header["height"], header["width"], 4), np.uint8)
            for (x, y, width, height), patch in zip(header["regions"], patches, strict=True):
                self.pixels[y : y + height, x : x + width] = patch.result()
            size, lossless = sum(map(len, files)), all(map(is_png, files))
            self.updates.append(Update(header, size, not lossless, time.monotonic()))
            self.after_drawing()
        self.send("ack", number=header["number"], milliseconds=1000 * (time.monotonic() - arrival))

    def resize(self, size: tuple[int, int], ratio: float = 1, visible: bool = True) -> None:
        self.send("layout", width=size[0], height=size[1], pixelRatio=ratio, visible=visible)

    def point(self, x: float, y: float, buttons: int = 0) -> None:
        height, width, _ = self.pixels.shape
        self.send("pointer", x=x / width, y=y / height, buttons=buttons)

    def press(self, *names: str) -> None:
        for name in names:
            for down in (True, False):
                self.send("key", name=name, down=down)

    def wait_for_size(self, size: tuple[int, int]) -> None:
        eventually(lambda: self.updates and self.pixels.shape[1::-1] == size)

    def screenshot(self) -> Pixels:
        self.downloads.clear()
        self.press("S")
        return decode_png(eventually(lambda: self.downloads)[0][1])
