#!/usr/bin/env bash
# verify.sh TANDEM SCENE: verifies the scene, and requires CUDA if the tests do.
set -euo pipefail
options=(--scene "$2")
[[ ${TANDEM_REQUIRE_CUDA:-} != 1 ]] || options+=(--require cuda)
exec "$1" verify "${options[@]}"
