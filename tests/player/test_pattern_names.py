"""What is named after a built-in pattern is what that pattern finds."""

import numpy as np

import minebatch as mb


def test_a_named_picture_adds_nothing_to_the_pattern_of_its_name():
    found = mb.patterns(preset="expert", rules="overlap", n=300, quiet=True).set_index("picture")["name"]
    assert found.dropna().index[:2].tolist() == ["???\n11.", "????\n.12."]
    assert {"???\n12.", "???\n?11"} <= set(found.index[found.isna()])
    boards = mb.deal(preset="intermediate", n=200)

    def ends(*additions):
        return mb.end_views(boards, rules=mb.Rules("saturation", *additions), engine="clue", flags=True)

    assert not np.array_equal(ends("1-2"), ends("1-2", "???/12."))
    for picture, name in found.dropna().items():
        assert np.array_equal(ends(name), ends(name, mb.Pattern(picture)))


def test_the_pattern_that_a_step_names_decides_its_cells():
    """A review takes its names from such steps."""
    boards, named = mb.deal(preset="intermediate", n=12), set()
    for layout, steps in zip(boards, mb.play(boards, rules="subtraction+triple", explain=True)["steps"], strict=True):
        whole = mb.Games(layout)
        whole.open(~np.asarray(layout))
        view = np.full((16, 16), -1)
        for step in steps:
            if step.pattern:
                found = mb.solve(view, rules=f"zero+{step.pattern}", trust_flags=True)
                assert all(found.safe[cell] for cell in step.safe) and all(found.mines[cell] for cell in step.mines)
                named.add(step.pattern)
            for cell in [*step.safe, *step.mines, *[step.cell] * bool(step.cell)]:
                view[cell] = -2 if cell in step.mines else whole.views[0][cell]
    assert {"1-1", "1-2", "hole"} <= named
