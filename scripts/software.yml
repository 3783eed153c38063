# Software drivers and the test display. They have a prefix of their own, .deps/software,
# because in .deps/env they would hide the machine's real Mesa driver.
channels: [conda-forge, nodefaults]
dependencies:
  - mesa-llvmpipe=26.2
  - mesa-lavapipe=26.2
  - xorg-xvfb-server=21.1
  - xdotool=4
