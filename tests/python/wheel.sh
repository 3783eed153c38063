#!/usr/bin/env bash
# wheel.sh PYTHON SOURCE
# A wheel must install into a new environment, and show an array with nothing from the checkout.
set -euo pipefail
python=$1 source=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
fail() { echo "$*" >&2; exit 1; }
unset PYTHONPATH TANDEM_PROGRAM VK_ADD_LAYER_PATH
export XDG_CACHE_HOME=$work/cache

"$python" -m pip wheel --quiet --no-index "$source"
"$python" -m venv --without-pip "new environment"
"$python" -m pip --python "new environment" install --quiet --no-index tandem-*-cp312-abi3-*.whl

"new environment/bin/tandem" --version
"new environment/bin/python" - <<'PYTHON'
import os
import tandem

image = memoryview(bytes(range(60))).cast("B", (4, 5, 3))
with tandem.Viewer(serve=True) as viewer:
    assert viewer.show(image)
    assert [[pixel[:3] for pixel in row] for row in viewer.snapshot().tolist()] == image.tolist()
    with open(f"/proc/{viewer.pid}/maps") as maps, open("loaded", "w") as loaded:
        loaded.write(maps.read())
assert tandem.__file__.startswith(os.getcwd())
PYTHON
grep -q "new environment/.*/libexec/tandem/tandem$" loaded || fail "the program is not the wheel's"
environment=$(realpath "$source/.deps/env")
! grep -F -e "$environment/" -e "$source/build/" loaded || fail "those were loaded from the build"

package=$(echo "new environment"/lib/python*/site-packages/tandem)
! env -u LD_LIBRARY_PATH ldd "$package"/_native.abi3.so | grep -e "$environment" -e 'not found' ||
  fail "the module needs those"
for file in py.typed _native.pyi program/share/tandem/licences/nanobind; do
  [[ -e $package/$file ]] || fail "the wheel has no $file"
done
