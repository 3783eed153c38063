"""Uses the page in Firefox, as a person would."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pytest
from firefox import Firefox
from pictures import Pixels, decode_png
from program import Program, eventually
from proxy import Proxy

RATIO = 1.5
SIDEBAR, STATUS = int(330 * RATIO), int(30 * RATIO)
CONTROL, ENTER = "\ue009", "\ue007"


@pytest.fixture
def firefox(tmp_path: Path) -> Iterator[Firefox]:
    default = Path(__file__).parents[2] / ".deps/browser"
    prefix = Path(os.environ.get("TANDEM_BROWSER_PREFIX", default))
    if not (prefix / "bin/geckodriver").exists():
        reason = f"there is no browser; run: micromamba create -p {prefix} -f scripts/browser.yml"
        if os.environ.get("TANDEM_REQUIRE_BROWSER") == "1":
            pytest.fail(reason)
        pytest.skip(reason)
    with Firefox(prefix, tmp_path / "firefox", RATIO) as browser:
        yield browser


def download(firefox: Firefox) -> Pixels:
    path = firefox.downloads / "tandem-galaxy.png"
    firefox.type("s")
    eventually(lambda: path.exists() and path.read_bytes()[-8:-4] == b"IEND")
    picture = decode_png(path.read_bytes())
    path.unlink()
    return picture[..., :3]


def shown(firefox: Firefox) -> Pixels:
    """Returns the scene's picture, once the screen has exactly that, pixel for pixel."""

    def matching() -> list[Pixels]:
        picture = download(firefox)
        firefox.run("document.getElementById('notes').style.display = 'none'")
        same = np.array_equal(firefox.screen()[:-STATUS, SIDEBAR:, :3], picture)
        return [picture] if same else []

    return eventually(matching)[0]


def wait_for_state(firefox: Firefox, state: str) -> None:
    eventually(lambda: firefox.run("return document.body.dataset.state") == state)


def type_value(firefox: Firefox, program: Program, name: str, text: str) -> None:
    """Holds Ctrl to click a slider, and types its value."""
    x, y = (round(value / RATIO) for value in program.control(name))
    firefox.act("key", {"type": "keyDown", "value": CONTROL})
    firefox.drag((x, y))
    firefox.act("key", {"type": "keyUp", "value": CONTROL})
    eventually(
        lambda: firefox.run("return document.querySelector('canvas').style.cursor") == "text"
    )
    firefox.type(text + ENTER)
    firefox.act("pointer", {"type": "pointerMove", "x": 1, "y": 200})  # This closes the tooltip.


def changed(firefox: Firefox, before: Pixels) -> Pixels:
    eventually(lambda: not np.array_equal(download(firefox), before))
    return shown(firefox)


def test_a_session(firefox: Firefox, start: Callable[..., Program]) -> None:
    scene = ("--set", "bodies=300", "--size", "64x64", "--backend", "gl-glsl")
    program = start("--serve", "0", *scene)
    with Proxy(program.port) as proxy:
        firefox.post("/window/rect", width=520, height=720)
        firefox.post("/url", url=f"http://127.0.0.1:{proxy.port}/?{program.query}")
        wait_for_state(firefox, "live")
        firefox.type("n")
        first = shown(firefox)
        assert first.max() > 50

        firefox.drag((380, 100), (400, 110), (440, 160))
        dragged = changed(firefox, first)
        firefox.act("wheel", {"type": "scroll", "x": 400, "y": 200, "deltaX": 0, "deltaY": -200})
        turned = changed(firefox, dragged)

        type_value(firefox, program, "exposure", "4.5")
        bright = changed(firefox, turned)
        assert bright.mean() > turned.mean()
        type_value(firefox, program, "exposure", "1")
        assert np.array_equal(changed(firefox, bright), turned)

        firefox.type("4")
        eventually(lambda: firefox.request("GET", "/title") == "Tandem: galaxy on vk-glsl")
        assert np.abs(shown(firefox).astype(int) - turned).mean() < 1

        firefox.post("/window/rect", width=560, height=400)
        wider = shown(firefox)
        assert wider.shape[0] < turned.shape[0] and wider.shape[1] > turned.shape[1]

        proxy.cut()
        wait_for_state(firefox, "retrying")
        assert firefox.text("h1") == "Reconnecting"
        proxy.refusing = False
        wait_for_state(firefox, "live")
        assert np.array_equal(shown(firefox), wider)
        firefox.post("/refresh")
        wait_for_state(firefox, "live")
        assert np.array_equal(shown(firefox), wider)

        # A dropped file's name stays text.
        firefox.run("""
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["1,2\\n2,4\\n3,9\\n"], "<img src=x>.csv"));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));""")
        eventually(lambda: "<img src=x>.csv" in firefox.request("GET", "/title"))
        assert firefox.run("return document.images.length") == 0

        firefox.type("q")
        wait_for_state(firefox, "ended")
        assert firefox.text("h1") == "Tandem has quit"
        assert program.process.wait(120) == 0, program.errors()
