#!/usr/bin/env python3
"""Measures `tandem --serve` with a scripted page. It needs NumPy, and no browser.

The time from input to picture runs from sending a move of the pointer onto or off a button until
the decoded picture shows the button's new color.
"""

import argparse
import random
import statistics
import tempfile
import threading
import time
from pathlib import Path

from client import Page
from program import Program
from proxy import Proxy


def input_to_picture(page: Page, button: tuple[float, float], onto: bool) -> float:
    x, y = map(int, button)

    def brightness() -> float:
        return float(page.pixels[y - 8 : y + 8, x - 24 : x + 24, :3].mean())

    before = brightness()
    seen = threading.Event()
    times = []

    def look() -> None:
        if (brightness() - before) * (1 if onto else -1) > 8:
            times.append(time.monotonic())
            seen.set()

    page.after_drawing = look
    start = time.monotonic()
    page.point(x if onto else 2, y)
    if not seen.wait(30):
        raise TimeoutError("the button has not changed")
    return 1000 * (times[0] - start)


def measure(program: Program, port: int, size: tuple[int, int], seconds: float) -> list[str]:
    with Page(program, size, port) as page:
        page.wait_for_size(size)
        time.sleep(min(seconds, 3))
        button = program.control("Reset")
        first, start = len(page.updates), time.monotonic()
        delays: list[float] = []
        while time.monotonic() - start < seconds or len(delays) < 4:
            delays.append(input_to_picture(page, button, len(delays) % 2 == 0))
            time.sleep(random.uniform(0.03, 0.08))
        updates, elapsed = page.updates[first:], time.monotonic() - start
    moving = [update.header for update in updates if update.has_jpeg]
    if not moving:
        raise SystemExit("The scene's picture does not move, so there is nothing to measure.")
    divisor, quality = statistics.mode((each["divisor"], each["quality"]) for each in moving)
    quarter = len(delays) // 4
    return [
        f"{len(moving) / elapsed:.1f}",
        f"{statistics.median(delays):.0f}",
        f"{statistics.quantiles(delays, n=20, method='inclusive')[-1]:.0f}",
        f"{statistics.median(delays[:quarter]):.0f}, {statistics.median(delays[-quarter:]):.0f}",
        f"{8e-6 * sum(update.size for update in updates) / elapsed:.1f}",
        f"{quality} at 1/{divisor}",
    ]


def idle_share(program: Program) -> float:
    time.sleep(1)
    before = program.cpu_seconds()
    time.sleep(3)
    return (program.cpu_seconds() - before) / 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to tandem.")
    parser.add_argument("tandem", help="the program")
    parser.add_argument("--scenes", default="galaxy,fluid")
    parser.add_argument("--size", default="1920x1080", help="the page's size")
    parser.add_argument("--seconds", type=float, default=10, help="how long each row takes")
    parser.add_argument("--megabits", type=float, default=20, help="the slow link's rate")
    parser.add_argument("--round-trip", type=float, default=40, help="its round trip in ms")
    options, others = parser.parse_known_args()
    width, height = map(int, options.size.split("x"))

    def row(*cells: str) -> None:
        print("|", " | ".join(cells), "|", flush=True)

    headings = ["Scene", "Link", "Frames/s", "Input to picture, ms", "95th percentile"]
    headings += ["First and last quarter", "Mbit/s", "JPEG quality and size"]
    row(*headings)
    row(*["---"] * len(headings))
    idle = []
    for scene in options.scenes.split(","):
        with (
            tempfile.TemporaryDirectory() as folder,
            Program(options.tandem, Path(folder), "--serve", "0", "--scene", scene, *others) as app,
            Proxy(app.port, options.megabits, options.round_trip) as proxy,
        ):
            slow = f"{options.megabits:g} Mbit/s, {options.round_trip:g} ms"
            for link, port in (("loopback", app.port), (slow, proxy.port)):
                row(scene, link, *measure(app, port, (width, height), options.seconds))
            idle.append(f"{idle_share(app):.1%} of a core for {scene}")
    print("\nWith nobody connected:", ", ".join(idle))


if __name__ == "__main__":
    main()
