"""A slow link between two loopback ports."""

import contextlib
import queue
import socket
import threading
import time
from typing import Self


class Proxy:
    """Forwards `port` to the target, at a rate and with a delay.

    Its queue has no bound, like that of a bad router, so a sender that is too fast sees the delay
    grow.
    """

    def __init__(self, target: int, megabits: float = 10_000, round_trip_ms: float = 0) -> None:
        self.target = target
        self.bytes_per_second = megabits * 1e6 / 8
        self.delay = round_trip_ms / 2000
        self.refusing = False
        self.sockets: list[socket.socket] = []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = self.listener.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.sockets.append(self.listener)
        self.cut()

    def cut(self) -> None:
        """Drops every connection, and takes no more until `refusing` is cleared."""
        self.refusing = True
        while self.sockets:
            with self.sockets.pop() as each, contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                self.join(self.listener.accept()[0])

    def join(self, near: socket.socket) -> None:
        far = socket.socket()
        if self.refusing or far.connect_ex(("127.0.0.1", self.target)) != 0:
            near.close()
            far.close()
            return
        self.sockets += [near, far]
        for source, sink in ((near, far), (far, near)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            packets: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
            threading.Thread(target=self.take, args=(source, packets), daemon=True).start()
            threading.Thread(target=self.deliver, args=(sink, packets), daemon=True).start()

    def take(self, source: socket.socket, packets: queue.SimpleQueue[tuple[float, bytes]]) -> None:
        free_at = 0.0
        with contextlib.suppress(OSError):
            while data := source.recv(8192):
                free_at = max(free_at, time.monotonic()) + len(data) / self.bytes_per_second
                packets.put((free_at + self.delay, data))
        packets.put((0, b""))

    @staticmethod
    def deliver(sink: socket.socket, packets: queue.SimpleQueue[tuple[float, bytes]]) -> None:
        with contextlib.suppress(OSError):
            for due, data in iter(packets.get, (0, b"")):
                time.sleep(max(due - time.monotonic(), 0))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
