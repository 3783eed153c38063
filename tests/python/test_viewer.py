"""A viewer's controls, and what becomes of it and of the job when either ends."""

import base64
import gc
import os
import re
import signal
import subprocess
import sys
import textwrap
import time
import urllib.parse
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import tandem
from support import FIELD, assert_gray, assert_shows


def run_job(source):
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    command = [sys.executable, "-c", textwrap.dedent(source)]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=200, check=False
    )


def wait_until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_controls(viewer):
    assert viewer.slider("rate", 0.1, 0, 1) == 0.1
    assert viewer.slider("rate", 0.7, 0, 1) == 0.1
    assert viewer.button("reset") is False
    assert viewer.plot("loss", np.float32(0.25)) is True
    with pytest.raises(ValueError, match="between them"):
        viewer.slider("outside", 2, 0, 1)
    with pytest.raises(TypeError, match="one number"):
        viewer.plot("loss", FIELD)
    with pytest.raises(ValueError, match="unknown"):
        viewer.snapshot("unknown")


def test_threads_share_a_viewer(viewer):
    def watch(index):
        for step in range(50):
            field = np.full((6, 8), index + step)
            viewer.show(field, f"thread {index}", range=(0, 100), colormap="gray")
        assert_gray(viewer.snapshot(f"thread {index}"), field)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(watch, [0, 20, 40]))


def test_nothing_leaks(viewer):
    def usage():
        gc.collect()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return np.array([pages, len(os.listdir("/proc/self/fd")), sys.getallocatedblocks()])

    class Exported:
        __dlpack__, __dlpack_device__ = FIELD.__dlpack__, FIELD.__dlpack_device__

    def show(count):
        for _ in range(count // 2):
            viewer.show(FIELD[1:], "field", range=(0, 1))
            viewer.show(Exported(), "field")

    show(1000)
    before = usage()
    show(100_000)
    assert (usage() - before <= [256, 0, 1000]).all()


def test_a_signal_ends_a_wait(viewer):
    viewer.show(FIELD, "field")
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            viewer.wait()
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert_shows(viewer, FIELD, FIELD)


def test_the_job_outlives_a_killed_viewer():
    with tandem.Viewer(serve=True, size=(64, 64)) as viewer:
        os.kill(viewer.pid, signal.SIGSTOP)
        assert all(viewer.show(FIELD) for _ in range(1000))
        os.kill(viewer.pid, signal.SIGKILL)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            wait_until(lambda: not viewer.show(FIELD))
            assert not viewer.plot("loss", 1) and not viewer.is_open
            viewer.wait()
        assert [(w.category, w.filename) for w in caught] == [(RuntimeWarning, __file__)]
        assert "signal 9" in str(caught[0].message)
        assert viewer.slider("rate", 0.5) == 0.5
        with pytest.raises(tandem.Error, match="closed"):
            viewer.snapshot()


def test_a_missing_program_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("TANDEM_PROGRAM", str(tmp_path / "absent"))
    with pytest.raises(tandem.Error, match=r"absent.*TANDEM_PROGRAM"):
        tandem.Viewer()


def test_a_script_with_a_worker_and_a_daemon_thread():
    job = run_job("""
        import os, sys, threading, tandem
        assert not {"numpy", "torch", "cupy", "jax"} & set(sys.modules)
        field = [[0, 1], [2, 3]]
        assert tandem.show(field)
        if os.fork() == 0:
            sys.exit(tandem.show(field) or tandem.plot("loss", 1))
        assert os.wait()[1] == 0
        assert tandem.show(field) and tandem.snapshot().shape == (2, 2, 4)
        assert "libcuda" not in open("/proc/self/maps").read()

        def keep_showing():
            while True:
                tandem.show(field)

        threading.Thread(target=keep_showing, daemon=True).start()
        print(tandem.default_viewer().pid, tandem.default_viewer().url)
    """)
    assert job.returncode == 0, job.stderr
    pid, url = job.stdout.split()
    port = urllib.parse.urlsplit(url).port
    assert url in job.stderr and f"ssh -L {port}:127.0.0.1:{port} " in job.stderr
    assert "Traceback" not in job.stderr
    assert not Path(f"/proc/{pid}").exists()


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        ("pass", "close"),
        ("sys.exit(3)", "close"),
        ("del viewer; os._exit(0)", "close"),
        ("1 / 0", "detach"),
        ("signal.raise_signal(signal.SIGINT)", "detach"),
        ("with viewer: pass", "close"),
        ("with viewer: sys.exit()", "close"),
        ("with viewer: 1 / 0", "detach"),
    ],
)
def test_only_an_exception_leaves_the_viewer_up(ending, outcome):
    job = run_job(f"""
        import os, signal, sys, tandem
        signal.signal(signal.SIGINT, signal.default_int_handler)

        class Client:
            def __init__(self, *options): pass
            def url(self): return ""
            def close(self): print("close", flush=True)
            def detach(self): print("detach", flush=True)

        tandem._native.Viewer = Client
        viewer = tandem.Viewer()
        {ending}
    """)
    assert job.stdout.split()[0] == outcome, job.stderr


def test_a_notebook_gets_a_link_and_a_picture(monkeypatch):
    displayed, hooks = [], []
    events = SimpleNamespace(
        register=lambda event, hook: hooks.append(hook),
        unregister=lambda event, hook: hooks.remove(hook),
    )
    shell = SimpleNamespace(kernel=None, events=events)
    display = SimpleNamespace(display=lambda data, raw: displayed.append(data["text/html"]))
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", display)

    viewer = tandem.Viewer("<b>", serve=True, size=(64, 64))
    assert f'href="{viewer.url}"' in displayed[0] and "<b>" not in displayed[0]
    viewer.show(FIELD, range=(0, 100), colormap="gray")
    for _ in range(2):
        hooks[0](None)
    assert len(displayed) == 2
    png = base64.b64decode(re.search('base64,(.*)"', displayed[1])[1])
    rows = np.frombuffer(zlib.decompress(png[png.index(b"IDAT") + 4 :]), "uint8").reshape(6, -1)
    assert_gray(rows[:, 1:].reshape(6, 8, 4), FIELD)

    pid = viewer.pid
    del viewer
    assert not hooks and not Path(f"/proc/{pid}").exists()
