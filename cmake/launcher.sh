#!/bin/sh
# Starts Tandem. Graphics drivers load into its process and need the system's own C++ runtime, GL and
# Vulkan loaders and X libraries. So a spare copy of one is used only where the system's is missing
# or too old.
home=$(dirname "$(readlink -f "$0")")/@TANDEM_HOME_FROM_BIN@

# Drivers open some only later, so the loader is asked for all of them.
names=
for spare in "$home"/spare/*; do names="$names ${spare##*/}"; done
while :; do
  lacking=$(LD_PRELOAD=$names LD_TRACE_LOADED_OBJECTS=1 "$home/tandem" 2>&1 |
    grep -e 'not found' -e 'cannot be preloaded') || break
  before=${LD_LIBRARY_PATH:-}
  for spare in "$home"/spare/*; do
    case :${LD_LIBRARY_PATH:-}: in *":$spare:"*) continue ;; esac
    case $lacking in *"${spare##*/} => "* | *"/${spare##*/}: version "* | *"'${spare##*/}' "*)
      export LD_LIBRARY_PATH="$spare${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
      ;;
    esac
  done
  # A spare may need further spares.
  [ "${LD_LIBRARY_PATH:-}" != "$before" ] || break
done
exec "$home/tandem" "$@"
