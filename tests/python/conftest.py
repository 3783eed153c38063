import pytest

import tandem


@pytest.fixture(scope="session")
def viewer():
    """A viewer that the tests share, since to start one takes most of their time."""
    with tandem.Viewer("tests", size=(160, 120), serve=True) as shared:
        yield shared
