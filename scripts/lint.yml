# Formatters and linters. scripts/lint installs this into .deps/lint.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=22.1
  - clang-22=22.1
  - shellcheck=0.11
