#!/usr/bin/env bash
# drivers.sh TEST TANDEM UNLOADABLE LOADABLE: checks what the program says of unusual drivers. The
# last two are libraries that are no drivers, and the first of them lacks a dependency.
# shellcheck source=tests/desktop/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
tandem=$2 unloadable=$3 loadable=$4

# refused BACKEND VARIABLE=VALUE
refused() {
  local status=0
  env "$2" "$tandem" render --backend "$1" --steps 0 --size 16x16 >output.log 2>&1 || status=$?
  [[ $status == 3 ]] || fail "the exit code is $status"
}

# expect_of_each_api LIBRARY TEXT
expect_of_each_api() {
  printf '{"file_format_version": "1.0.0", "ICD": {"library_path": "%s", "api_version": "1.3.0"}}' \
    "$1" >driver.json
  refused vk-glsl "VK_DRIVER_FILES=$scratch/driver.json"
  expect output.log "a driver for Vulkan is installed but $2"
  expect output.log "tandem doctor"
  refused gl-glsl "__EGL_VENDOR_LIBRARY_FILENAMES=$scratch/driver.json"
  expect output.log "a driver for EGL is installed but $2"
  expect output.log "tandem doctor"
}

test_graphics_driver_does_not_load() {
  expect_of_each_api "$unloadable" "does not load (libstub_dependency.so"
  expect_of_each_api libgone.so "does not load (libgone.so"
}

test_graphics_driver_does_not_start() { expect_of_each_api libm.so.6 "does not start"; }

test_cuda_driver_does_not_load() {
  local path=LD_LIBRARY_PATH=$scratch${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  for library in "$unloadable" "$loadable" "$project/README.md"; do
    cp "$library" libcuda.so.1
    refused vk-cuda "$path"
    expect output.log "the NVIDIA driver is installed but does not load"
    expect output.log "tandem doctor"
  done
  env -u DISPLAY -u WAYLAND_DISPLAY "$path" "$tandem" doctor --timeout 120 >output.log
  expect output.log "does not load"
  expect_no output.log "no NVIDIA driver is installed"
}

# Mesa can give llvmpipe any name, and keeps its UUID.
test_one_device_with_two_names() {
  [[ ${TANDEM_SOFTWARE:-} == 1 ]] || skip "it needs the pinned drivers; set TANDEM_SOFTWARE=1"
  local name="Mesa Intel(R) Arc(tm) A770 Graphics (DG2)"
  export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 # Mesa leaks the name that this replaces.
  force_gl_renderer=$name "$tandem" bench --scene waves --size 16x16 --json >results.json 2>err.log
  expect results.json "\"gpu\": \"$name\""
  expect results.json '"backend": "gl-glsl"'
  expect results.json '"backend": "vk-glsl"'
}

"$1"
