import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from program import Program


@pytest.fixture(scope="session")
def tandem() -> str:
    return os.environ.get("TANDEM_PROGRAM", str(Path(__file__).parents[2] / "build/tandem"))


@pytest.fixture
def start(tandem: str, tmp_path: Path) -> Iterator[Callable[..., Program]]:
    """Starts the program with validation on. It is stopped after the test."""
    programs: list[Program] = []
    with ExitStack() as stack:

        def run(*arguments: str, **environment: str) -> Program:
            folder = tmp_path / f"run-{len(programs)}"
            program = Program(tandem, folder, *arguments, "--validate", environment=environment)
            programs.append(stack.enter_context(program))
            return program

        yield run
