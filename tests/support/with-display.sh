#!/usr/bin/env bash
# with-display.sh [COMMAND...]
# Runs the command on an X display where its clicks reach no real desktop. Without a command, it
# prints the display's name and holds the display until it is terminated.
set -euo pipefail
started=()
trap 'kill "${started[@]}" 2>/dev/null || true' EXIT

# A local X display with no window manager is nobody's desktop.
display_is_spare() {
  [[ ${DISPLAY:-} == :* && -z ${WAYLAND_DISPLAY:-} ]] &&
    xdotool getdisplaygeometry &>/dev/null && ! xdotool get_num_desktops &>/dev/null
}

if type -P Xvfb xdotool >/dev/null; then
  exec 3< <(exec Xvfb -displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset 2>/dev/null)
  started+=($!)
  read -r -u 3 number
  export DISPLAY=:$number
elif display_is_spare; then
  # Tests take turns, since the display has one pointer and one keyboard focus.
  exec 3>>"${XDG_RUNTIME_DIR:-/tmp}/tandem-tests-$UID-display$DISPLAY.lock"
  flock 3
  xdotool mousemove 640 400
else
  echo "needs xdotool, and either Xvfb or a DISPLAY that has no window manager"
  [[ ${TANDEM_REQUIRE_CUDA:-} == 1 ]] || exit 77
  exit 1
fi

unset WAYLAND_DISPLAY
if (($# > 0)); then
  "$@" 3>&-
else
  sleep infinity 3>&- &
  started+=($!)
  echo "$DISPLAY"
  wait $!
fi
