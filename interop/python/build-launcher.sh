#!/usr/bin/env bash
# Starts the program for the package in a build folder. In the pinned environment, a machine with no
# GPU gets the software drivers that ./run would give it.
set -euo pipefail
build=$(dirname "$0")/../../../..
if [[ $build -ef $build/../build && -d $build/../.deps/env ]]; then
  # shellcheck source=scripts/setup.sh
  . "$build/../scripts/setup.sh"
  if [[ ${TANDEM_SOFTWARE:-} == 1 ]] || ! has_gpu; then choose_drivers; fi
fi
exec "$build/tandem" "$@"
