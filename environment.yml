# Compiler and libraries. ./run and ./check install this into .deps/env.
channels: [conda-forge, nodefaults]
dependencies:
  - gxx=14.4
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - cuda-version=13.0
  - cuda-nvcc=13.0
  - cuda-cudart-dev=13.0
  - cuda-nvrtc-dev=13.0
  - cuda-nvtx-dev=13.0
  - glfw=3.5.1
  - glad=0.1.36
  - glm=1.0.3
  - imgui=1.92.3
  - implot=0.17
  - libvulkan-headers=1.4.341
  - libvulkan-loader=1.4.341
  - vulkan-validation-layers=1.4.341
  - shaderc=2026.3
  - libegl-devel=1.7
  - libgl-devel=1.7
  - libopengl-devel=1.7
  - cli11=2.7
  - nlohmann_json=3.12
  - libpng=1.6
  - zlib=1.3
  - gtest=1.18
  - font-ttf-ubuntu=0.83
