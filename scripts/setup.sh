# shellcheck shell=bash
# Shared by ./run, ./check and scripts/lint: installs environments, builds, and picks drivers.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
preset=pinned
build_dir=$root/build

say() { echo "tandem: $*" >&2; }

# conda's compilers cannot be installed in a path with a space. For such a checkout, .deps is a link
# into the user's cache.
deps=$(realpath -m "$root/.deps")
if [[ $deps == *[[:space:]]* ]]; then
  deps=${XDG_CACHE_HOME:-$HOME/.cache}/tandem-deps/$(cksum <<<"$root" | cut -d ' ' -f 1)
  if [[ $deps == *[[:space:]]* || -e $root/.deps ]]; then
    say "conda's compilers cannot work in a path with a space; make '$root/.deps' a link to a folder whose path has none"
    exit 1
  fi
  say "this path has a space, so .deps will be a link to $deps"
  mkdir -p "$deps"
  ln -sfn "$deps" "$root/.deps"
fi

# install_prefix NAME SPEC: makes .deps/NAME match SPEC. A copy of the spec marks it complete.
install_prefix() {
  local prefix=$deps/$1 spec=$root/$2 tool
  cmp -s "$spec" "$prefix/.spec" && return
  tool=$(type -P micromamba || type -P mamba || type -P conda || echo "${MAMBA_EXE:-${CONDA_EXE:-}}")
  if [[ -z $tool ]]; then
    say "needs micromamba, mamba or conda; install micromamba as https://mamba.readthedocs.io describes (no root needed)"
    exit 1
  fi
  say "installing $2 into .deps/$1"
  rm -rf "$prefix"
  "$tool" env create --yes --quiet --prefix "$prefix" --file "$spec" >&2
  cp "$spec" "$prefix/.spec"
}

# build TARGET: quiet when there is nothing to do.
build() {
  install_prefix env environment.yml
  local PATH=$deps/env/bin:$PATH log=$build_dir/configure.log
  if [[ ! $build_dir/build.ninja -nt $deps/env/.spec ]]; then
    say "configuring"
    mkdir -p "$build_dir"
    cmake -S "$root" --preset "$preset" --fresh >"$log" 2>&1 || { cat "$log" >&2; exit 1; }
  fi
  ninja -C "$build_dir" "$1" | sed -u '/^ninja: \(Entering\|no work\)/d; /Re-checking globbed/d' >&2
}

use_software_gl() {
  export LD_LIBRARY_PATH=$deps/software/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  export __EGL_VENDOR_LIBRARY_FILENAMES=$deps/software/share/glvnd/egl_vendor.d/50_mesa.json
  # A vendor that the user has named, as for PRIME, yields only to TANDEM_SOFTWARE.
  if [[ ${TANDEM_SOFTWARE:-} == 1 || -z ${__GLX_VENDOR_LIBRARY_NAME:-} ]]; then
    export __GLX_VENDOR_LIBRARY_NAME=mesa
  fi
}

use_software_vk() {
  VK_DRIVER_FILES=$(echo "$deps"/software/share/vulkan/icd.d/lvp_icd.*.json)
  # The system's Mesa has a layer that chooses among GPUs, and here there is no choice.
  export VK_DRIVER_FILES NODEVICE_SELECT=1
}

has_gpu() { compgen -G '/dev/nvidia[0-9]*' || compgen -G '/dev/dri/renderD*'; } >/dev/null

# Prints a checksum of what decides which drivers the program gets, and whether it accepts them.
driver_key() {
  {
    cat /proc/sys/kernel/random/boot_id
    ls -lL --full-time "$build_dir/tandem" \
      {/etc,/usr/share,/usr/local/share}/{vulkan/icd.d,glvnd/egl_vendor.d} || true
    env | grep -E '^(VK_|__EGL|__NV_|__VK_|LIBGL_|MESA_|DRI_PRIME=|LD_LIBRARY_PATH=)' | sort || true
  } 2>/dev/null | cksum
}

# needs_software API: whether the machine has no driver for the API that Tandem can use. Starting a
# driver is slow, so a success is remembered. A failure never is, since it may pass.
needs_software() {
  local cache=$build_dir/working-$1-driver key reason status=0
  key=$(driver_key)
  [[ ! -f $cache || $(<"$cache") != "$key" ]] || return 1
  reason=$(timeout 60 "$build_dir/tandem" render --backend "$1-glsl" --scene galaxy --set bodies=1 \
    --size 16x16 --steps 0 2>&1 >/dev/null) || status=$?
  if [[ $status == 0 ]]; then
    echo "$key" >"$cache"
    return 1
  fi

  # Exit code 3 means that the backend cannot run here. A GPU that is only full or busy can cause
  # that too, so on a machine with a GPU the reason must be one of those that last.
  local lasting='driver is installed$|installed but does not load|stops loops|OpenGL 4\.5|Vulkan 1\.3|SPIR-V|cannot read storage'
  reason=${reason##*tandem: }
  if has_gpu && [[ $status != 3 || ! $reason =~ $lasting ]]; then
    say "$1-glsl failed a quick test (${reason:-exit code $status}); TANDEM_SOFTWARE=1 uses software drivers instead"
    return 1
  fi
  [[ $reason == *'driver is installed' ]] ||
    say "${reason:-$1-glsl failed a quick test with exit code $status}; using the pinned software driver"
}

choose_drivers() {
  export VK_ADD_LAYER_PATH=${VK_ADD_LAYER_PATH:-$deps/env/share/vulkan/explicit_layer.d}
  local api apis=()
  # Both are tested before either changes, since NVIDIA's Vulkan driver needs its EGL driver.
  for api in gl vk; do
    if [[ ${TANDEM_SOFTWARE:-} == 1 ]] || needs_software "$api"; then apis+=("$api"); fi
  done
  for api in "${apis[@]}"; do
    install_prefix software scripts/software.yml
    "use_software_$api"
  done
}
