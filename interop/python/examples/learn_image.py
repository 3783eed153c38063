"""A network learns an image, pixel by pixel. Needs PyTorch, and runs on a GPU if there is one."""

import torch
from torch import nn

import tandem

device = "cuda" if torch.cuda.is_available() else "cpu"
side = 512 if device == "cuda" else 160
axis = torch.linspace(-0.9, 0.9, side, device=device)
points = torch.stack(torch.meshgrid(axis, axis, indexing="xy"), dim=-1)

# The image is a Julia set, colored by how soon each point escapes.
z = torch.view_as_complex(points)
depth = torch.zeros(side, side, device=device)
for _ in range(48):
    z = torch.where(z.abs() < 100, z * z + (-0.4 + 0.6j), z)
    depth += torch.exp(-z.abs())
target = 0.5 - 0.5 * torch.cos(depth[..., None] * torch.tensor([0.09, 0.075, 0.25], device=device))

phases = points @ (16 * torch.randn(2, 64, device=device))
features = torch.cat([phases.sin(), phases.cos()], dim=-1)
network = nn.Sequential(
    nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 3), nn.Sigmoid()
).to(device)
optimizer = torch.optim.Adam(network.parameters())

with tandem.Viewer("learning an image", size=(1280, 400)) as viewer:
    viewer.show(target, "target", camera="image")
    while viewer.is_open:
        optimizer.param_groups[0]["lr"] = 10 ** viewer.slider("log10 of the rate", -2.3, -5, -1)
        image = network(features)
        error = image - target
        loss = error.square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

        viewer.show(image, "network", camera="image")
        viewer.show(error.abs(), "error", range=(0, 0.5), camera="image")
        viewer.plot("PSNR", -10 * loss.log10())
