"""The build backend that pip calls. It runs scikit-build-core in the pinned environment.

So a wheel is built by the same tools whichever Python asks for it, and needs no package index.
"""

import os
import subprocess
import tempfile
from pathlib import Path

_IN_PINNED_PYTHON = """
. scripts/setup.sh
install_prefix env environment.yml
PATH=$deps/env/bin:$PATH exec python -c "$@"
"""
_RUN_HOOK = """
import pathlib, sys, scikit_build_core.build
hook, folder, result = sys.argv[1:]
pathlib.Path(result).write_text(getattr(scikit_build_core.build, hook)(folder))
"""


def _run(hook, folder):
    """Returns the name of the file that the hook has written into the folder."""
    # pip's PYTHONPATH would hide the pinned packages.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    with tempfile.NamedTemporaryFile() as result:
        command = ["bash", "-euc", _IN_PINNED_PYTHON, "bash", _RUN_HOOK, hook, folder, result.name]
        status = subprocess.run(command, env=environment, check=False).returncode
        if status != 0:
            raise SystemExit(status)
        return Path(result.name).read_text()


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    return _run("build_wheel", wheel_directory)


def build_sdist(sdist_directory, config_settings=None):
    return _run("build_sdist", sdist_directory)
