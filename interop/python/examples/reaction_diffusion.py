"""The Gray-Scott model, steered by sliders. Needs CuPy."""

import cupy as xp

import tandem


def seed(side=512):
    spots = xp.kron(xp.random.rand(side // 8, side // 8) < 0.01, xp.ones((8, 8), dtype=bool))
    return xp.ones((side, side), dtype="float32"), 0.5 * spots.astype("float32")


def laplacian(field):
    return sum(xp.roll(field, shift, axis) for shift in (-1, 1) for axis in (0, 1)) - 4 * field


u, v = seed()
with tandem.Viewer("reaction and diffusion", vsync=True) as viewer:
    while viewer.show(v, "concentration", range=(0, 0.4)):
        feed = viewer.slider("feed", 0.037, 0.01, 0.08)
        kill = viewer.slider("kill", 0.06, 0.04, 0.07)
        if viewer.button("start again"):
            u, v = seed()
        for _ in range(20):
            reaction = u * v * v
            u += 0.2 * laplacian(u) - reaction + feed * (1 - u)
            v += 0.1 * laplacian(v) + reaction - (feed + kill) * v
