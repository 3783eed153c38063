# The browser that the served page is tested in. .ci/run installs this into .deps/browser.
channels: [conda-forge, nodefaults]
dependencies:
  - firefox=157
  - geckodriver=0.37
  # Firefox's package expects these from the system, and a server has none of them.
  - gtk3=3.24
  - alsa-lib=1.2
  - dbus=1.16
