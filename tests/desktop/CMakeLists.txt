# Tests for desktops unlike the usual test machine: Wayland, broken drivers and other GPUs.
