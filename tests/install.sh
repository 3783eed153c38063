#!/usr/bin/env bash
# install.sh CMAKE BUILD ENVIRONMENT
# A bundled installation must run after it is moved, and load nothing from where it was built.
set -euo pipefail
cmake=$1 build=$2 environment=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
fail() { echo "$*" >&2; exit 1; }

"$cmake" --install "$build" --prefix staged >/dev/null
prefix="$work/moved here"
mv staged "$prefix"
ln -s "$prefix/bin/tandem" tandem

# Without the libraries that come with the software drivers.
env -i PATH=/usr/bin:/bin LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded ./tandem --version

# An example opens by its name. That compiles it with NVRTC and shaderc, since the cache is empty.
for backend in gl-glsl vk-glsl; do
  env -u VK_ADD_LAYER_PATH XDG_CACHE_HOME="$work/cache" LD_DEBUG=libs LD_DEBUG_OUTPUT=loaded \
    ./tandem render --scene reaction-diffusion \
    --backend $backend --size 32x32 --steps 1 --output $backend.png 2>&1 | tee messages
  [[ -s $backend.png && ! -s messages ]] || fail "$backend did not render in silence"
done

# A native pass finds CUDA's headers in the installation; verify fails if it does not compile.
cp -r "$prefix/share/tandem/tests/scenes/native" native
sed -i '1i #include <cuda_fp16.h>\n#include <cooperative_groups.h>' native/settle.cu
env -u CUDA_HOME -u VK_ADD_LAYER_PATH XDG_CACHE_HOME="$work/cache" ./tandem verify --scene ./native

grep -h 'calling init:' loaded.* | sort -u -k 2 >libraries
grep -q "$prefix/.*libnvrtc-builtins" libraries || fail "NVRTC's builtins are not the bundled ones"
! grep -F -e "$environment/" -e "$build/" libraries || fail "those were loaded from the build"
! grep -rF -e "$environment" -e "$build" "$prefix"/lib*/cmake || fail "those lines name the build"

# Only what no driver needs may be forced on the process.
for library in "$prefix"/libexec/tandem/lib/*; do
  case ${library##*/} in libstdc++* | libgcc* | libGL* | libEGL* | libvulkan* | libX* | libxcb* | libcuda*)
    fail "$library would hide the system's"
    ;;
  esac
done
for package in cuda-nvrtc font-ttf-ubuntu imgui; do
  grep -q "^$package-" "$prefix/share/tandem/licences/README.txt" || fail "no notice for $package"
done
