"""Runs the tandem program that belongs to this package."""

import os
import sys

PATH = os.path.join(os.path.dirname(os.path.realpath(__file__)), "program", "bin", "tandem")


def main() -> None:
    """Replaces this process with the program."""
    try:
        os.execv(PATH, [PATH, *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"tandem: cannot start '{PATH}': {error.strerror}")
