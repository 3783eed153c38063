# Formatters and linters. scripts/lint installs this into .deps/lint.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-tools=22.1
  - clang-22=22.1
  - shellcheck=0.11
  - ruff=0.16
  - mypy=2.3
  - biome=2.4
  - typescript=5.9
