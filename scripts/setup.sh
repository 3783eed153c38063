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
  export __GLX_VENDOR_LIBRARY_NAME=mesa
}

use_software_vk() {
  VK_DRIVER_FILES=$(echo "$deps"/software/share/vulkan/icd.d/lvp_icd.*.json)
  export VK_DRIVER_FILES
}

# Prints the APIs that have no working driver. Starting a driver is slow, so the answer is kept
# until the drivers' manifests, their variables or the boot change.
apis_without_driver() {
  local cache=$build_dir/drivers key api status missing=()
  key=$({
    cat /proc/sys/kernel/random/boot_id
    ls -lL {/etc,/usr/share,/usr/local/share}/{vulkan/icd.d,glvnd/egl_vendor.d} || true
    env | grep -E '^(VK_|__EGL|LD_LIBRARY_PATH=)' | sort || true
  } 2>/dev/null | cksum)
  if [[ ! -f $cache || $(head -n 1 "$cache") != "$key" ]]; then
    for api in gl vk; do
      status=0
      timeout 60 "$build_dir/tandem" render --backend $api-glsl --scene galaxy --set bodies=1 \
        --size 16x16 --steps 0 >/dev/null 2>&1 || status=$?
      [[ $status == 0 ]] || missing+=("$api")
    done
    printf '%s\n' "$key" "${missing[*]}" >"$cache"
  fi
  tail -n 1 "$cache"
}

choose_drivers() {
  export VK_ADD_LAYER_PATH=${VK_ADD_LAYER_PATH:-$deps/env/share/vulkan/explicit_layer.d}
  local api apis="gl vk"
  [[ ${TANDEM_SOFTWARE:-} == 1 ]] || apis=$(apis_without_driver)
  for api in $apis; do
    install_prefix software scripts/software.yml
    "use_software_$api"
  done
}
