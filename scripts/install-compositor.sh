#!/usr/bin/env bash
# Installs what the Wayland tests need and conda-forge lacks: the sway compositor, tools that type
# into it and read its screen, and a Mesa that can present to it. It needs apt, and root or sudo.
set -euo pipefail
packages=(sway wtype grim libegl-mesa0 libgl1-mesa-dri mesa-vulkan-drivers)

if ! type -P apt-get >/dev/null; then
  echo "tandem: this script needs apt; install your system's equivalents of: ${packages[*]}" >&2
  exit 1
fi
installed=$(dpkg-query --show --showformat '${Package} ${db:Status-Status}\n')
missing=()
for package in "${packages[@]}"; do
  grep -qx "$package installed" <<<"$installed" || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${missing[@]}"
