#!/usr/bin/env bash
# run.sh TEST: checks which drivers ./run chooses, with a stub in the place of the program.
# shellcheck source=tests/desktop/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
unset TANDEM_SOFTWARE VK_DRIVER_FILES __EGL_VENDOR_LIBRARY_FILENAMES __GLX_VENDOR_LIBRARY_NAME

mkdir scripts build
cp "$project/run" .
cat "$project/scripts/setup.sh" - >scripts/setup.sh <<'END'
build() { :; }
install_prefix() { :; }
has_gpu() { [[ -e $root/gpu ]]; }
END
cat >build/tandem <<'END'
#!/usr/bin/env bash
[[ ${1:-} == render ]] || exec env
echo "$3" >>probes.log
[[ -f $3 ]] || exit 0
read -r status reason <"$3"
echo "tandem: $3 cannot run here: $reason" >&2
exit "$status"
END
chmod +x build/tandem

# run_with GL VULKAN: each is empty for a driver that works, or else an exit code and a reason.
run_with() {
  rm -f gl-glsl vk-glsl
  : >probes.log
  [[ -z $1 ]] || echo "$1" >gl-glsl
  [[ -z $2 ]] || echo "$2" >vk-glsl
  ./run 2>messages.log | grep -E '^(VK_DRIVER|__EGL|__GLX|__NV)' >variables.log || true
}

expect_own_drivers() {
  expect_no variables.log 50_mesa.json
  expect_no variables.log lvp_icd
}

test_remembers_only_success() {
  run_with "" "3 no Vulkan driver is installed"
  expect variables.log lvp_icd
  expect_no variables.log 50_mesa.json
  run_with "" ""
  expect_own_drivers
  [[ $(<probes.log) == vk-glsl ]] || fail "only Vulkan should have been probed again"
  run_with "" ""
  [[ ! -s probes.log ]] || fail "a working driver was probed again"
  DRI_PRIME=1 run_with "" ""
  expect probes.log gl-glsl
}

test_keeps_a_gpu_driver_that_may_recover() {
  touch gpu
  for failure in "1 out of memory" "139 Segmentation fault" "124 " "3 createDevice: -2" \
    "3 a driver for EGL is installed but does not start, and another does not load (gone)"; do
    run_with "$failure" "$failure"
    expect_own_drivers
    expect messages.log "${failure#* }"
  done
}

test_replaces_a_driver_that_cannot_work() {
  touch gpu
  for reason in "the driver (Mesa 22.3) stops loops after 65535 iterations" \
    "a driver for EGL is installed but does not load (gone); run 'tandem doctor'" \
    "the driver has no OpenGL 4.5"; do
    run_with "3 $reason" ""
    expect variables.log 50_mesa.json
    expect_no variables.log lvp_icd
    expect messages.log "$reason"
  done
}

test_uses_software_without_a_gpu() {
  run_with "139 Segmentation fault" "3 a driver for Vulkan is installed but does not start"
  expect variables.log 50_mesa.json
  expect variables.log lvp_icd
}

test_keeps_the_prime_variables() {
  touch gpu
  export __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia
  run_with "3 no EGL driver is installed" ""
  expect variables.log 50_mesa.json
  expect variables.log __GLX_VENDOR_LIBRARY_NAME=nvidia
  expect variables.log __NV_PRIME_RENDER_OFFLOAD=1
  TANDEM_SOFTWARE=1 run_with "" ""
  expect variables.log __GLX_VENDOR_LIBRARY_NAME=mesa
}

"$1"
