"""Drives a headless Firefox through geckodriver's WebDriver protocol."""

import base64
import http.client
import json
import os
import re
import socket
import subprocess
from pathlib import Path
from typing import Any, Self

import numpy as np
from pictures import Pixels
from program import eventually, headless_environment


def preferences(downloads: Path, closed_port: int) -> dict[str, object]:
    # Loopback addresses bypass a proxy, and all others end at this one, which does not listen.
    proxy = {"network.proxy.type": 1, "network.proxy.failover_direct": False}
    for scheme in ("http", "ssl", "socks"):
        proxy |= {f"network.proxy.{scheme}_port": closed_port}
    return {
        **proxy,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl", "socks")},
        "network.proxy.allow_bypass": False,
        "network.dns.disabled": True,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "dom.ipc.processPrelaunch.enabled": False,
        "fission.autostart": False,
        # The page's turning symbol would keep a processor busy.
        "ui.prefersReducedMotion": 1,
    }


class Firefox:
    def __init__(self, prefix: Path, folder: Path, pixel_ratio: float = 1) -> None:
        self.downloads = folder / "downloads"
        self.downloads.mkdir(parents=True)
        self.unheard = socket.socket()
        self.unheard.bind(("127.0.0.1", 0))
        environment = headless_environment(folder) | {
            "HOME": str(folder),
            "LD_LIBRARY_PATH": str(prefix / "lib"),
            # With this, Firefox stops before it connects to any address that is not local.
            "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1",
        }
        log = folder / "geckodriver.txt"
        with log.open("w") as output:
            self.driver = subprocess.Popen(
                [prefix / "bin/geckodriver", "--port", "0", "--websocket-port", "0"],
                env=environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self.session = "/session"
        try:
            self.port = int(eventually(lambda: re.search(r"on [\d.]+:(\d+)", log.read_text()))[1])
            options = {
                "binary": str(prefix / "bin/FirefoxApp/firefox"),
                "args": ["-headless"],
                "prefs": preferences(self.downloads, self.unheard.getsockname()[1])
                | {"layout.css.devPixelsPerPx": str(pixel_ratio)},
            }
            made = self.post("", capabilities={"alwaysMatch": {"moz:firefoxOptions": options}})
        except BaseException:
            self.stop()
            raise
        self.session += "/" + made["sessionId"]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        os.killpg(self.driver.pid, 9)
        self.driver.wait()
        self.unheard.close()

    def request(self, method: str, path: str, body: object = None) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        try:
            text = None if body is None else json.dumps(body)
            connection.request(
                method, self.session + path, text, {"Content-Type": "application/json"}
            )
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        if response.status != 200:
            raise RuntimeError(f"{method} {path} failed: {value}")
        return value

    def post(self, path: str, **body: object) -> Any:
        return self.request("POST", path, body)

    def run(self, script: str, *arguments: object) -> Any:
        return self.post("/execute/sync", script=script, args=arguments)

    def text(self, selector: str) -> str:
        return str(self.run("return document.querySelector(arguments[0]).textContent", selector))

    def act(self, kind: str, *actions: dict[str, object]) -> None:
        self.post("/actions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def type(self, keys: str) -> None:
        self.act(
            "key", *({"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp"))
        )

    def drag(self, *places: tuple[int, int]) -> None:
        """Holds the left button from the first place to the last. One place makes a click."""
        moves: list[dict[str, object]] = [
            {"type": "pointerMove", "x": x, "y": y} for x, y in places
        ]
        down, up = ({"type": way, "button": 0} for way in ("pointerDown", "pointerUp"))
        self.act("pointer", moves[0], down, *moves[1:], up)

    def screen(self) -> Pixels:
        """Returns what the browser shows, which it also decodes for this."""
        script = """
            const bytes = Uint8Array.fromBase64(arguments[0]);
            return createImageBitmap(new Blob([bytes])).then((picture) => {
                const { width, height } = picture;
                const context = new OffscreenCanvas(width, height).getContext("2d");
                context.drawImage(picture, 0, 0);
                const { data } = context.getImageData(0, 0, width, height);
                return [width, new Uint8Array(data.buffer).toBase64()];
            });"""
        width, data = self.run(script, self.request("GET", "/screenshot"))
        return np.frombuffer(base64.b64decode(data), np.uint8).reshape(-1, width, 4)
