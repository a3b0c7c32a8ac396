"""The encoding of a file is a guess, so a wrong guess must never give a wrong board."""

import random

import numpy as np
import pytest
from format_samples import parse, random_boards

from minebatch.errors import InputError
from minebatch.files import decode

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("José Müller", "cp1252"), ("Françoise", "cp1252"), ("扫雷高手", "gbk"), ("Zoë 🚩", "utf-8"),
     ("Zoë 🚩", "utf-8-sig"), ("Zoë 🚩", "utf-16"), ("Zoë", "utf-16-be"), ("Zoë 🚩", "utf-32")],
)  # fmt: skip
def test_a_name_keeps_its_letters(name, encoding):
    text = f"Player: {name}\n....*\n.....\n..**.\n"
    assert decode(text.encode(encoding)) == text


def test_the_end_of_a_long_file_counts_too():
    text = "....*\n" * 50_000 + "··✱··\n"
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("encoding", "marks"), [("gbk", "．＊"), ("gbk", "·×"), ("gbk", "。*"), ("cp1252", "·×"), ("shift_jis", "．＊")]
)
def test_a_wrongly_decoded_cell_is_refused(encoding, marks):
    rng, wrongly_decoded = random.Random(0), 0
    for seed in range(60):
        boards = random_boards(1, rng.randint(2, 12), rng.randint(1, 5), 0.2, seed)
        # Where only some rows have such cells, the others would still make a board.
        rows = [np.array([*rng.choice([marks, ".*"])])[row * 1] for row in np.asarray(boards)[0]]
        text = "".join("".join(row) + "\n" for row in rows)
        if decode(data := text.encode(encoding)) == text:
            assert np.array_equal(parse(data, "layout"), boards)
        else:
            wrongly_decoded += 1
            with pytest.raises(InputError):
                parse(data, "layout")
    assert wrongly_decoded
