#!/usr/bin/env bash
# Runs a command on an X server of its own, so that its clicks reach no real desktop.
set -euo pipefail
if ! type -P Xvfb xdotool >/dev/null; then
  echo "[  SKIPPED ] needs Xvfb and xdotool"
  exit 0
fi
exec 3< <(exec Xvfb -displayfd 1 -screen 0 1024x768x24 -nolisten tcp -noreset 2>/dev/null)
trap 'kill $!' EXIT
read -r -u 3 number
env -u WAYLAND_DISPLAY DISPLAY=":$number" "$@"
