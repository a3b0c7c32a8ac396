import pytest

from minebatch.errors import naming_flags


@pytest.fixture(autouse=True)
def worded_as_by_the_command():
    """A flag is easier to find in a message than a keyword, which is an ordinary word."""
    with naming_flags():
        yield
