"""Measures what a PyTorch job pays for tandem.show, beside the routes through the host.

    PYTHONPATH=build/python python tests/python/benchmark.py

Run it on a display: a page that nobody has opened is not drawn. Without a GPU it measures the path
through shared host memory, to which the targets do not apply.
"""

import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import time

import torch

import tandem

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"
synchronize = torch.cuda.synchronize if ON_GPU else lambda: None

FIRST_PICTURE = f"""
import time, torch
image = torch.rand(1080, 1920, 3, device="{DEVICE}")
image.sum().item()
start = time.perf_counter()
import tandem
tandem.show(image)
tandem.snapshot()
print(time.perf_counter() - start)
"""


def report(label, value, unit, target=""):
    print(f"  {label:<44}{value:>12,.2f} {unit:<3}{target and 'target: ' + target}", flush=True)


def microseconds(action, calls, finish=synchronize):
    """Returns the median time of one call, over batches that each end with `finish`."""
    times = []
    for _ in range(9):
        synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            action()
        finish()
        times.append((time.perf_counter() - start) / calls * 1e6)
    return statistics.median(times[2:])


def large_image(viewer):
    print("A 4K float RGB image, until the job's GPU has finished")
    image = torch.rand(2160, 3840, 3, device=DEVICE)
    shown = microseconds(lambda: viewer.show(image), 50 if ON_GPU else 2)
    route = "through the host" if viewer.copies_through_host else "on the device"
    report(f"show, {route}", shown, "µs", "150 µs")
    copy = torch.empty_like(image)
    report("a plain copy in the same memory", microseconds(lambda: copy.copy_(image), 10), "µs")
    if ON_GPU:
        pinned = torch.empty(image.shape, pin_memory=True)
        through_pinned = microseconds(lambda: pinned.copy_(image, non_blocking=True), 10)
        report("a copy to pinned memory", through_pinned, "µs")
        report("  as a multiple of show", through_pinned / shown, "x", "12 x")
        report(".cpu()", microseconds(image.cpu, 2), "µs")


def small_arrays(viewer):
    print("A 64 x 64 array, in host time")
    tensor = torch.rand(64, 64, device=DEVICE)
    arrays = {"PyTorch": tensor, "NumPy": tensor.cpu().numpy()}
    for label, name in ("CuPy", "cupy"), ("JAX", "jax.numpy"):
        if importlib.util.find_spec(name.split(".")[0]):
            arrays[label] = importlib.import_module(name).array(arrays["NumPy"])
    for label, array in arrays.items():
        taken = microseconds(lambda array=array: viewer.show(array), 200, finish=lambda: None)
        report(f"show, from {label}", taken, "µs", "40 µs")
    if ON_GPU:
        report(".cpu()", microseconds(tensor.cpu, 200), "µs")


def slowdown():
    print("A job that fills the device, with a 1080p image 30 times a second")
    load = torch.rand((4096, 4096) if ON_GPU else (256, 256), device=DEVICE)
    image = torch.rand(1080, 1920, 3, device=DEVICE)

    def rate(look):
        start = due = time.perf_counter()
        steps = 0
        while (now := time.perf_counter()) < start + 2:
            load @ load
            if now >= due:
                look(image)
                due += 1 / 30
            # Otherwise the host would run far ahead, and queue the frames in bursts.
            synchronize()
            steps += 1
        return steps / (time.perf_counter() - start)

    watched, copied = [], []
    for _ in range(3):
        alone = rate(lambda image: None)
        copied.append(rate(torch.Tensor.cpu) / alone)
        with tandem.Viewer("benchmark") as viewer:
            viewer.show(image)
            viewer.snapshot()
            watched.append(rate(viewer.show) / alone)
    report("slower with show", 100 - 100 * statistics.median(watched), "%", "4 %")
    if ON_GPU:
        report("slower with .cpu(), and no viewer", 100 - 100 * statistics.median(copied), "%")


def first_picture():
    print("From `import tandem` to the first picture")
    with tempfile.TemporaryDirectory() as cache:
        for label in "with no cached kernels", "with cached kernels":
            output = subprocess.check_output(
                [sys.executable, "-c", FIRST_PICTURE], env=os.environ | {"XDG_CACHE_HOME": cache}
            )
            report(label, float(output), "s", "1 s")


def main():
    with tandem.Viewer("benchmark") as viewer:
        hardware = torch.cuda.get_device_name() if ON_GPU else "No GPU"
        print(f"{hardware}, PyTorch {torch.__version__}, {'served' if viewer.url else 'a window'}")
        large_image(viewer)
        small_arrays(viewer)
    slowdown()
    first_picture()


if __name__ == "__main__":
    main()
