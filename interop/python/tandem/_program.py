"""Finds and runs the tandem program that belongs to this package."""

import os
import sys


def find() -> str:
    """Returns the program's path, or nothing if the viewer has to search for it."""
    if chosen := os.environ.get("TANDEM_PROGRAM"):
        return chosen
    package = os.path.dirname(os.path.realpath(__file__))
    installed = os.path.join(package, "program", "bin", "tandem")
    built = os.path.normpath(os.path.join(package, "..", "..", "tandem"))
    return next(filter(os.path.isfile, (installed, built)), "")


def main() -> None:
    """Replaces this process with the program."""
    program = find()
    if not program:
        sys.exit("tandem: this package has no program; install it again, or set TANDEM_PROGRAM")
    os.execv(program, [program, *sys.argv[1:]])
