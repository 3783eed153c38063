#!/usr/bin/env bash
# Runs a program that was built with ThreadSanitizer. Its runtime cannot start under the wide address
# randomization of recent kernels, so that is switched off wherever the system allows it.
set -euo pipefail
export TSAN_OPTIONS=halt_on_error=1
if setarch --addr-no-randomize true 2>/dev/null; then
  exec setarch --addr-no-randomize "$@"
fi
exec "$@"
