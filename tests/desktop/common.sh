# shellcheck shell=bash
# Shared by this folder's scripts: a scratch folder, and ways to check, fail and skip.
set -euo pipefail
# shellcheck disable=SC2034
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
export XDG_CONFIG_HOME=$scratch/config XDG_CACHE_HOME=$scratch/cache
cd "$scratch"

clean_up() {
  exec 2>/dev/null # The shell would report each job that it ends.
  jobs -p | xargs -r kill || true
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
  echo "FAILED: $*"
  tail -n 20 "$scratch"/*.log 2>/dev/null
  exit 1
}

skip() {
  echo "skipped: $*"
  exit 77
}

# expect FILE TEXT
expect() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"; }

# expect_no FILE TEXT
expect_no() { ! grep -qF -- "$2" "$1" || fail "$1 has '$2'"; }
