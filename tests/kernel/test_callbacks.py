"""An exception in Python that a kernel has called reaches the caller as it was raised."""

import pytest

import minebatch as mb
from minebatch.game.guess_log import GuessLog
from minebatch.player.solving.smallest_proofs import ProofFinder

RUN = {"size": "9x9", "mines": 20, "n": 20}


def fails(*_):
    raise RuntimeError("the model failed") from KeyError("weights")


@pytest.mark.parametrize(
    "run",
    [
        lambda: mb.simulate(**RUN, guess=fails),
        lambda: mb.simulate(**RUN, guess=mb.Policy(fails)),
        lambda: mb.simulate(**RUN, rules=mb.Rules("zero", mb.Rule(fails))),
        lambda: mb.solve([[1, -1], [-1, -1]], 1, rules=mb.Rules("zero", mb.Rule(fails))),
    ],
)
def test_a_users_exception_keeps_its_own_cause(run):
    with pytest.raises(RuntimeError, match="the model failed") as caught:
        run()
    assert isinstance(caught.value.__cause__, KeyError)
    assert caught.value.__notes__[0].startswith("raised by")


def test_a_failure_to_keep_a_view_or_a_picture_is_not_lost(monkeypatch):
    monkeypatch.setattr(GuessLog, "_keep_view", fails)
    monkeypatch.setattr(ProofFinder, "proofs", fails)
    with pytest.raises(RuntimeError, match="the model failed"):
        mb.guesses(mb.deal(**RUN), guess="safest", budget=123_456_789, views=True)  # a budget that no pooled one has
    with pytest.raises(RuntimeError, match="the model failed"):
        mb.patterns(**RUN, rules="overlap")
