import pytest

from minebatch.wording import named


@pytest.fixture(autouse=True)
def worded_as_by_the_command(monkeypatch):
    """A flag is easier to find in a message than a keyword, which is an ordinary word."""
    monkeypatch.setattr(named, "as_flags", True)
