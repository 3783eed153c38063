"""Runs `tandem --serve` with no display, and with settings of its own."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit


def eventually[T](find: Callable[[], T | None], seconds: float = 120) -> T:
    """Returns the first true result. The limit is long, since a test machine may be busy."""
    end = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > end:
            raise TimeoutError(f"nothing came of {find} in {seconds} s")
        time.sleep(0.03)
    return found


def headless_environment(folder: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
    return kept | {
        "XDG_CONFIG_HOME": str(folder),
        "TMPDIR": str(folder),
        "TANDEM_CONTROL_MAP": str(folder / "controls.json"),
    }


class Program:
    """It has printed its address by the time this is made. It runs in `folder`."""

    def __init__(
        self, tandem: str, folder: Path, *arguments: str, environment: Mapping[str, str] = {}
    ) -> None:
        self.folder = folder
        folder.mkdir(exist_ok=True)
        with (folder / "stderr.txt").open("w") as errors:
            self.process = subprocess.Popen(
                [Path(tandem).resolve(), *arguments],
                cwd=folder,
                env=headless_environment(folder) | dict(environment),
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        assert self.process.stdout
        self.url = self.process.stdout.readline().strip()
        if not self.url:
            raise RuntimeError(f"tandem exited with {self.process.wait()}: {self.errors()}")
        self.port = urlsplit(self.url).port or 0
        self.query = urlsplit(self.url).query

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate()

    def errors(self) -> str:
        return (self.folder / "stderr.txt").read_text(errors="replace")

    def control(self, name: str) -> Any:
        """Returns the center of a button or slider, in the picture's pixels."""
        path = self.folder / "controls.json"
        return eventually(lambda: path.exists() and json.loads(path.read_text()).get(name))

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def library(self, name: str) -> str:
        """Returns the path of a shared library that the program has loaded."""
        lines = Path(f"/proc/{self.process.pid}/maps").read_text().splitlines()
        return next(line[line.index("/") :] for line in lines if f"/{name}." in line)
