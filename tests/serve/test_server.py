"""Tests the server through a scripted page."""

import http.client
import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from client import BINARY, Page, WebSocket, frame
from pictures import Pixels
from program import Program, eventually, headless_environment
from proxy import Proxy

Start = Callable[..., Program]
SIZE = (490, 150)
SIDEBAR, STATUS = 330, 30
GALAXY = ("--scene", "galaxy", "--set", "bodies=300", "--size", "160x120", "--backend", "gl-glsl")


def settled(page: Page) -> Pixels:
    """Returns the picture, once the page shows exactly that beside the sidebar."""

    def shown() -> list[Pixels]:
        picture = page.screenshot()
        same = np.array_equal(page.pixels[:-STATUS, SIDEBAR:, :3], picture[..., :3])
        return [picture] if same and page.updates[-1].header["exact"] else []

    return eventually(shown)[0]


def is_silent(page: Page, seconds: float = 0.5) -> bool:
    before = page.messages
    time.sleep(seconds)
    return page.messages == before


def request(port: int, path: str, method: str = "GET", **headers: str) -> http.client.HTTPResponse:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request(method, path, headers=headers)
    return connection.getresponse()


def run(tandem: str, folder: Path, *words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [tandem, *words],
        cwd=folder,
        env=headless_environment(folder),
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


def read_to_end(client: WebSocket) -> list[dict[str, str]]:
    messages = [each for each in iter(client.receive, None) if isinstance(each, dict)]
    client.close()
    return messages


class Paused:
    """A galaxy that stands still after a few steps, and the picture of its state."""

    def __init__(self, program: Program) -> None:
        self.program = program
        with Page(program, SIZE) as page:
            page.press("N")
            page.wait_for_size(SIZE)
            self.picture = settled(page)

    def check_state(self) -> None:
        with Page(self.program, SIZE) as page:
            page.wait_for_size(SIZE)
            assert np.array_equal(settled(page), self.picture)


@pytest.fixture(scope="module")
def paused(tandem: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Paused]:
    with Program(tandem, tmp_path_factory.mktemp("paused"), "--serve", "0", *GALAXY) as program:
        yield Paused(program)


def test_the_address_is_on_loopback_and_has_a_token(paused: Paused) -> None:
    program = paused.program
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}", program.url)
    assert f"ssh -N -L {program.port}:127.0.0.1:{program.port} " in program.errors()
    token = program.query.removeprefix("token=")
    assert token not in Path(f"/proc/{program.process.pid}/cmdline").read_text()
    assert not any(token in path.read_text() for path in program.folder.rglob("*.json"))
    tables = [path for path in map(Path, ("/proc/net/tcp", "/proc/net/tcp6")) if path.exists()]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1][-4:] == f"{program.port:04X}"]
    assert listening == [f"0100007F:{program.port:04X}"]


def test_every_request_needs_the_token(paused: Paused) -> None:
    port, query = paused.program.port, paused.program.query
    wrong = query[:-1] + ("0" if query[-1] != "0" else "1")
    for given in ("", "token=", wrong, query[:-1], query + "0"):
        for path in ("/", "/stream", "/favicon.ico"):
            assert request(port, f"{path}?{given}").status == 403
        assert WebSocket(port, given).status == 403
    for method in ("HEAD", "POST", "PUT", "DELETE", "OPTIONS"):
        assert request(port, "/", method).status == 403
    assert request(port, "/", Range="nonsense").status == 403


def test_only_the_page_is_served(paused: Paused) -> None:
    port, query = paused.program.port, paused.program.query
    page = request(port, f"/?{query}")
    assert page.status == 200
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert b"<canvas" in page.read()
    for path in ("/stderr.txt", "/../stderr.txt", "/page.js", "/font.ttf"):
        assert request(port, f"{path}?{query}").status == 404


def test_another_origin_is_refused_but_a_forwarded_port_is_not(paused: Paused) -> None:
    port, query = paused.program.port, paused.program.query
    for origin in ("http://example.test", f"http://127.0.0.1:{port + 1}", "null"):
        assert WebSocket(port, query, Origin=origin).status == 403
    forwarded = WebSocket(port, query, Origin="http://localhost:9999", Host="localhost:9999")
    forwarded.close()
    assert forwarded.status == 101


def test_a_malformed_message_ends_only_its_connection(paused: Paused) -> None:
    texts = [b"", b"{", b"[]", b'{"type":7}', b'{"type":"nonsense"}', b'{"type":"pointer"}']
    texts += [b"[" * 60_000, b'{"type":"ack","number":99,"milliseconds":0}']
    for data in [*map(frame, texts), frame(b"stray", BINARY)]:
        client = WebSocket(paused.program.port, paused.program.query)
        client.write(data)
        assert "refused" in [message["type"] for message in read_to_end(client)]
    too_long = frame(bytes(70_000))[:20]
    for data in (too_long, frame(b"\xff"), b"\xff" * 20):
        client = WebSocket(paused.program.port, paused.program.query)
        client.write(data)
        read_to_end(client)
    paused.check_state()


def test_messages_may_arrive_in_any_pieces(paused: Paused) -> None:
    client = WebSocket(paused.program.port, paused.program.query)
    client.write(frame(b'{"type": "leave"}') * 1000)
    for byte in frame(b'{"type": "ping"}'):
        client.write(bytes([byte]))
        time.sleep(0.001)
    assert any(message["type"] == "pong" for message in iter(client.receive, None))
    client.close()


def test_connections_are_bounded(paused: Paused) -> None:
    port, query = paused.program.port, paused.program.query
    with ExitStack() as stack:
        pages = [stack.enter_context(Page(paused.program, SIZE)) for _ in range(9)]
        eventually(lambda: any("other tabs" in page.texts.get("refused", "") for page in pages))
        assert sum("refused" not in page.texts for page in pages) <= 8
    tasks = f"/proc/{paused.program.process.pid}/task"
    threads = len(os.listdir(tasks))
    with ExitStack() as stack:
        for _ in range(100):
            stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            time.sleep(0.002)

        def is_served() -> bool:
            try:
                return request(port, f"/?{query}").status == 200
            except ConnectionError:
                return False

        eventually(is_served)
        assert len(os.listdir(tasks)) <= threads + 64
    paused.check_state()


def test_a_second_tab_shares_the_window_and_a_deaf_one_holds_nobody_up(paused: Paused) -> None:
    deaf = WebSocket(paused.program.port, paused.program.query)
    deaf.send("layout", width=SIZE[0], height=SIZE[1], pixelRatio=1, visible=True)
    assert any(message["type"] == "role" for message in iter(deaf.receive, None))
    with Page(paused.program, SIZE) as first:
        first.wait_for_size(SIZE)
        with Page(paused.program, (500, 170)) as second:
            first.wait_for_size((500, 170))
            eventually(lambda: first.texts["role"] == "follower")
            first.press("LeftShift")  # Any key takes the lead.
            first.wait_for_size(SIZE)
            assert np.array_equal(settled(first), paused.picture)
            second.wait_for_size(SIZE)
            eventually(lambda: np.array_equal(first.pixels, second.pixels))
            assert not second.downloads
    deaf.close()


def test_nothing_is_sent_while_idle(paused: Paused) -> None:
    with Page(paused.program, SIZE) as page:
        page.wait_for_size(SIZE)
        eventually(lambda: page.updates[-1].header["exact"] and is_silent(page))


def test_the_scene_runs_only_while_somebody_looks(start: Start) -> None:
    program = start("--serve", "0", *GALAXY)

    def is_asleep() -> bool:
        before = program.cpu_seconds()
        time.sleep(0.4)
        return program.cpu_seconds() == before

    eventually(is_asleep)
    with Proxy(program.port) as proxy, Page(program, SIZE, proxy.port) as page:
        eventually(lambda: sum(update.has_jpeg for update in page.updates) > 3)
        page.resize(SIZE, visible=False)
        eventually(is_asleep)
        page.updates.clear()
        page.resize(SIZE)
        eventually(lambda: len(page.updates) > 3)
        proxy.cut()
    eventually(is_asleep)


def test_every_backend_and_view_is_shown(start: Start, tandem: str, tmp_path: Path) -> None:
    backends = json.loads(run(tandem, tmp_path, "list", "--json").stdout)["backends"]
    if os.environ.get("TANDEM_REQUIRE_CUDA") == "1":
        assert all(backend["available"] for backend in backends)
    program = start("--serve", "0", *GALAXY)
    with Page(program, SIZE) as page:
        page.press("N")
        page.wait_for_size(SIZE)
        first = settled(page)
        assert first[..., :3].max() > 50
        for key, backend in enumerate(backends, 1):
            if not backend["available"]:
                continue
            title = f"Tandem: galaxy on {backend['name']}"
            page.press(str(key))
            eventually(lambda title=title: page.texts["title"] == title)
            assert np.abs(settled(page).astype(int) - first).mean() < 1
            for letter, view in (("I", "Data"), ("C", "Split")):
                page.press(letter)
                eventually(lambda view=view: page.texts["title"].endswith(view))
            page.press("Escape", "V")
            size = (SIZE[0] + key, SIZE[1] + 7)
            page.resize(size)
            page.wait_for_size(size)
            page.resize(SIZE)
            page.wait_for_size(SIZE)
        page.press("Q")
        eventually(lambda: "quit" in page.texts)
    assert program.process.wait(120) == 0, program.errors()
    assert not list(program.folder.glob("*.png"))


def test_files_are_viewed_and_dropped_and_a_taken_port_is_passed_over(
    start: Start, tmp_path: Path
) -> None:
    name = '<b>"%s\udcff.npy'
    np.save(tmp_path / name, np.arange(12, dtype=np.float32).reshape(3, 4))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        program = start("view", "--serve", str(port), str(tmp_path / name), "--size", "160x120")
    assert program.port != port
    assert f"port {port} is taken" in program.errors()

    with Page(program, SIZE) as page:
        page.wait_for_size(SIZE)
        eventually(lambda: '<b>"%s\ufffd.npy' in page.texts["title"])
        for dropped in ("../outside.npy", "inside.npy"):
            page.send("upload", name=dropped)
            page.socket.write(frame((tmp_path / name).read_bytes(), BINARY))
            page.send("drop", complete=True)
        eventually(lambda: "inside.npy" in page.texts["title"])
        assert "no folder" in page.texts["problem"]
        assert not list(tmp_path.rglob("outside.npy"))
        program.process.terminate()
        eventually(lambda: "quit" in page.texts)
    program.process.wait(120)
    assert not list(tmp_path.rglob("inside.npy"))


def test_wrong_options_are_refused(tandem: str, tmp_path: Path) -> None:
    for words, reason in (
        ("--serve 65536", "up to 65535"),
        ("--serve 99999999999999999999", "up to 65535"),
        ("--serve=web", "a port is a number"),
        ("--serve view a.npy --output a.png", "excludes --output"),
        ("view --serve missing.npy", "missing.npy"),
        ("--serve render --steps 1", "takes no --serve"),
    ):
        result = run(tandem, tmp_path, *words.split())
        assert (result.returncode, result.stdout) == (2, ""), words
        assert reason in result.stderr


def test_with_no_display_the_picture_is_saved_and_serving_is_suggested(
    tandem: str, tmp_path: Path
) -> None:
    result = run(tandem, tmp_path, *GALAXY)
    assert (result.returncode, result.stdout) == (0, "")
    assert "--serve" in result.stderr
    assert (tmp_path / "tandem-galaxy.png").exists()


def test_the_address_outlives_a_lost_device(start: Start, tmp_path: Path) -> None:
    if "FAILING_VULKAN" not in os.environ:
        pytest.skip("FAILING_VULKAN does not name the library that injects faults, as under ctest")
    # It goes through a link in the working directory, since LD_PRELOAD cannot hold a space.
    (tmp_path / "failing.so").symlink_to(os.environ["FAILING_VULKAN"])
    program = start(
        *("--serve", "0", "--scene", "waves", "--size", "160x120", "--backend", "vk-glsl"),
        LD_PRELOAD="../failing.so",
        ASAN_OPTIONS=os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    )
    with Page(program, SIZE) as page:
        page.wait_for_size(SIZE)
        (program.folder / "device-lost").touch()
        page.reader.join(120)

    def reconnect() -> Page | None:
        try:
            return Page(program, SIZE)
        except (ConnectionError, IndexError, StopIteration):
            return None

    with eventually(reconnect) as page:
        page.wait_for_size(SIZE)
        assert "waves on gl-" in page.texts["title"]
