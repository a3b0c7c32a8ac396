"""The page, in a real headless browser: Chromium, or with PAGE_BROWSER=firefox a stock Firefox.

Firefox 153 can be driven by Playwright 1.62, but lacks a command that Playwright 1.66 sends.
"""

import os
import re
import shutil

import naive
import numpy as np
import pytest
from replay_samples import layout_of, rawvf
from samples import ROOT, WINDOWS, parse

import minebatch as mb
from minebatch.display.diagram import SAFE, WRONG_FLAG

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
FIREFOX = next(filter(None, map(shutil.which, ["firefox", "firefox-esr"])), None)
IN_FIREFOX = os.environ.get("PAGE_BROWSER") == "firefox"
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
EXAMPLE = ROOT / "docs/examples/position.mine"


def new_page(driver):
    if IN_FIREFOX:
        assert FIREFOX, "there is no firefox on the PATH"
        offline = {"network.dns.disabled": True}
        return driver.firefox.launch(
            channel="moz-firefox", executable_path=FIREFOX, firefox_user_prefs=offline
        ).new_page()
    if not CHROMIUM:
        pytest.skip("the page was not tested: there is no chromium on the PATH")
    return driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE).new_page(offline=True)


@pytest.fixture(scope="module")
def tab():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        page, faults = new_page(driver), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        yield page, faults


@pytest.fixture
def visit(tab):
    """Open a file. The test fails if the page reports an error or asks for anything else."""
    page, faults = tab
    faults.clear()

    def open_page(path, width=1280, height=720, ending="#0"):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(path.as_uri() + ending)
        page.reload()  # the same file may be open already
        return page

    yield open_page
    assert not faults


@pytest.fixture(scope="module")
def lost_game(tmp_path_factory):
    """An expert game with hard steps and several guesses, and its page."""
    boards, path = mb.deal(preset="expert", n=40), tmp_path_factory.mktemp("page") / "game.html"
    games = mb.play(boards, guess="safest")
    board = boards[int(games.query("not won and guesses > 2 and opened > 200").index[0])]
    return board, mb.play(board, guess="safest", explain=True, html=path)["steps"][0], path


@pytest.fixture(scope="module")
def long_game(tmp_path_factory):
    """A game of best that ends with four guesses close together and a long count."""
    path = tmp_path_factory.mktemp("page") / "game.html"
    return mb.play(preset="expert", board=0, guess="best", explain=True, html=path)["steps"][0], path


def is_inside(page, inner, outer):
    """Whether every element of the first kind lies within the box of the second."""
    boxes = "all => all.map(element => element.getBoundingClientRect().toJSON())"
    (frame,), found = page.eval_on_selector_all(outer, boxes), page.eval_on_selector_all(inner, boxes)
    return bool(found) and all(
        box[near] >= frame[near] - 1 and box[far] <= frame[far] + 1
        for box in found
        for near, far in [("left", "right"), ("top", "bottom")]
    )


def symbols(page):
    texts = page.eval_on_selector_all("#board .cell", "cells => cells.map(cell => cell.textContent).join()")
    return np.reshape(texts.split(","), (page.evaluate("board.children.length") - 1, -1))


def cells(page, selector):
    places = "[cell.parentNode, cell].map(node => [...node.parentNode.children].indexOf(node) - 1)"
    return set(map(tuple, page.eval_on_selector_all(f"#board .cell{selector}", f"all => all.map(cell => {places})")))


def place(page):
    return int(page.input_value("#slider"))


def test_the_slider_the_buttons_and_the_keys_move_through_a_game(visit, lost_game):
    _, steps, path = lost_game
    page = visit(path)
    assert page.is_disabled("#back")
    for move, expected in [
        ("ArrowRight", 1),
        ("ArrowRight", 2),
        ("ArrowLeft", 1),
        ("End", len(steps) + 1),
        ("Home", 0),
    ]:
        page.keyboard.press(move)
        assert place(page) == expected
    rules = [step.rule for step in steps]
    plain = next(number for number in range(30, len(steps)) if "zero" not in rules[number - 1 : number + 2])
    page.fill("#slider", str(plain))
    page.keyboard.press("ArrowRight")  # once, although the slider has the focus
    assert page.inner_text("#count") == f"Step {plain + 1} of {len(steps)}"
    for button, expected in [("#next", plain + 2), ("#back", plain + 1), ("#last", len(steps) + 1), ("#first", 0)]:
        page.click(button)
        assert place(page) == expected


def test_the_address_follows_the_step(visit, long_game):
    page = visit(long_game[1], ending="#264")
    visited = page.evaluate("history.length")
    page.keyboard.press("ArrowRight")
    assert (page.evaluate("location.hash"), page.evaluate("history.length")) == ("#265", visited)
    page.reload()
    assert place(page) == 265
    for wrong in "#9999", "#-1", "#step":
        page.evaluate(f"location.hash = '{wrong}', onhashchange()")
        assert (page.evaluate("location.hash"), place(page)) == ("#265", 265)
    page.goto("about:blank")
    assert visit(long_game[1], ending="#9999").evaluate("location.hash") == "#0"


def test_a_click_is_drawn_open_and_its_flood_is_one_frame(visit, tmp_path):
    layout = np.array(parse("00000", "00000", "00000", "00001"), bool)
    steps = mb.play(layout, start=(2, 3), rules="zero", html=tmp_path / "a.html", explain=True)["steps"][0]
    assert len(steps) == 1 and symbols(visit(tmp_path / "a.html", ending="#1"))[2, 3] == "1"
    steps = mb.play(layout, start=(0, 0), html=tmp_path / "b.html", explain=True)["steps"][0]
    page = visit(tmp_path / "b.html", ending="#1")
    assert cells(page, ".m0") == {(0, 0)}
    page.keyboard.press("ArrowRight")
    zeros = sum(step.rule == "zero" for step in steps)
    assert zeros > 5 and page.inner_text("#count") == f"Steps 2 to {1 + zeros} of {len(steps)}"
    assert naive.cells_of(symbols(page) == "1") == {(2, 3), (2, 4), (3, 3)} and len(cells(page, ".m0")) == 16
    assert place(visit(tmp_path / "b.html", ending="#4")) == 2


def test_a_stuck_game_says_why_it_stopped(visit, tmp_path):
    mb.play(preset="expert", board=0, rules="zero", html=tmp_path / "a.html")
    page = visit(tmp_path / "a.html")
    page.keyboard.press("End")
    assert "no other cell safe, and this game makes no guesses; --rules saturation would go on" in page.inner_text(
        "#lines"
    )


def test_a_guess_stands_beside_its_rivals_and_their_win_chances(visit, tmp_path):
    steps = mb.play(preset="expert", board=3, guess="best", explain=True, html=tmp_path / "a.html")["steps"][0]
    lines = visit(tmp_path / "a.html", ending=f"#{len(steps)}").locator("#lines p").all_inner_texts()
    assert lines[2].startswith("This move: (14,18), at a risk of 50%; perfect play from there wins 34.62%.")
    assert lines[3] == "Safest cell: (10,1), at a risk of 7.692%; perfect play from there wins 34.62%."
    assert [line[:10] for line in lines[4:]] == ["Runner-up:"] * 2


def test_a_guess_of_best_that_the_advice_beats_says_why_and_names_each_rival_once(visit, long_game):
    lines = visit(long_game[1], ending="#263").locator("#lines p").all_inner_texts()
    assert "searches less far" in lines[2] and "rank is 4" in lines[3]
    assert lines[4].startswith("Recommended guess and safest cell: (13,3)") and "".join(lines).count("(13,3)") == 1
    assert "less far" not in visit(long_game[1], ending="#265").inner_text("#lines")


def test_the_arrows_step_wherever_the_focus_is_and_the_focus_is_never_lost(visit, long_game):
    page = visit(long_game[1], 390, 720, "#263")
    for _ in range(4):
        for key, expected in [("Tab", 263), ("ArrowRight", 264), ("ArrowLeft", 263)]:
            page.keyboard.press(key)
            assert place(page) == expected
    for holder, key in [("#lines b", "ArrowRight"), ("#more", "Home"), ("#last", "Enter"), ("#next", "Enter")]:
        page.focus(holder)
        page.keyboard.press(key)
        assert page.evaluate("document.activeElement.matches('aside, button:not([hidden], :disabled)')"), holder
    assert page.evaluate("document.activeElement.id") == "next" and place(page) == len(long_game[0]) + 1


def test_on_a_phone_a_long_step_keeps_its_conclusion_and_its_cells_in_sight(visit, long_game):
    page = visit(long_game[1], 390, 720, "#268")
    assert "Safe" in page.inner_text("#found") and is_inside(page, "#found p", "aside")
    assert is_inside(page, "#board [data-decided]", "main")
    assert not is_inside(page, "#lines p:last-child", "aside")
    for _ in range(20):
        if page.is_visible("#more"):
            page.evaluate("more.click(), aside.onscroll()")
    assert page.is_hidden("#more") and is_inside(page, "#lines p:last-child", "aside")


def test_the_keyboard_moves_the_board_and_reaches_the_names_of_cells(visit, long_game):
    page = visit(long_game[1], 390, 720, "#1")
    start = page.evaluate("pane.scrollLeft")
    page.keyboard.press("Shift+ArrowRight")
    assert (page.evaluate("pane.scrollLeft") - start, place(page)) == (56, 1)
    page.focus("#lines b")
    assert cells(page, "[data-pointed]") == {long_game[0][0].cell} and is_inside(page, "[data-pointed]", "main")
    page.keyboard.press("Tab")
    assert not cells(page, "[data-pointed]")
    page.click("main")
    page.keyboard.press("ArrowRight")
    assert place(page) == 2


def test_each_mark_above_the_slider_leads_to_its_own_step(visit, long_game):
    steps, path = long_game
    page, reached = visit(path, 390, 720), []
    for tick in page.locator("#ticks .guess").all():
        tick.click()
        reached.append(place(page))
    assert reached == [number for number, step in enumerate(steps, 1) if step.rule == "guess"]
    lefts = page.eval_on_selector_all("#ticks .hard", "all => all.map(tick => tick.getBoundingClientRect().left)")
    assert len(lefts) > 2 and np.diff(lefts).min() > 11.9


@pytest.mark.skipif(IN_FIREFOX, reason="Playwright cannot switch the theme of a stock Firefox")
def test_the_dark_theme_turns_the_words_and_the_board_over(visit, long_game):
    page, shades = visit(long_game[1], ending="#261"), {}
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        colours = (
            "all => all.map(element => getComputedStyle(element)).map(style => [style.backgroundColor, style.color])"
        )
        found = page.eval_on_selector_all("body, aside, #board .m1, #board .small", colours)
        shades[scheme] = np.array([[sum(map(int, re.findall(r"\d+", colour))) for colour in pair] for pair in found])
    assert (shades["dark"][:, 0] + 150 < shades["dark"][:, 1]).all()
    assert (shades["light"][:, 0] > shades["light"][:, 1] + 150).all()


@pytest.mark.parametrize("scheme", ["light"] if IN_FIREFOX else ["light", "dark"])
def test_every_mark_and_every_ringed_clue_has_a_contrast_of_at_least_4_5(visit, long_game, scheme):
    page = visit(long_game[1])
    page.emulate_media(color_scheme=scheme)
    colours = page.evaluate("""[...looks.keys()].flatMap(mark => [false, mark < 9].map(isRinged => {
        const cell = add(aside, "span");
        paint(cell, mark);
        if (isRinged) cell.dataset.outline = "clue used";
        return looks[mark].symbol ? [getComputedStyle(cell).color, getComputedStyle(cell).backgroundColor] : null;
    })).filter(Boolean)""")
    page.emulate_media(color_scheme="light")
    parts = np.array([[re.findall(r"\d+", colour) for colour in pair] for pair in colours], float) / 255
    light = np.where(parts < 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722] + 0.05
    assert len(light) > 200 and (light.max(axis=1) / light.min(axis=1)).min() >= 4.5


def test_the_jumps_reach_each_guess_and_each_hard_step(visit, lost_game):
    _, steps, path = lost_game
    page = visit(path)
    for kind, rules in [("guess", ["guess"]), ("hard", ["subtraction", "overlap", "exact"])]:
        page.keyboard.press("Home")
        wanted, reached = [number for number, step in enumerate(steps, 1) if step.rule in rules], []
        for _ in wanted:
            page.keyboard.press(kind[0])
            reached.append(place(page))
        assert reached == wanted and page.is_disabled(f"#next-{kind}")
        page.click(f"#back-{kind}")
        assert place(page) == wanted[-2]


def test_a_step_lights_its_clues_and_what_it_decides_beside_its_sentence(visit, lost_game):
    board, steps, path = lost_game
    page, layout = visit(path), np.asarray(board)[0]
    numbers = {step.rule: number for number, step in enumerate(steps, 1) if not step.cell and step.rule != "zero"}
    for number in sorted(numbers.values(), reverse=True):  # backwards, so that what was shown must be taken back
        page.fill("#slider", str(number))
        step, before, shown = steps[number - 1], steps[: number - 1], symbols(page)
        assert cells(page, '[data-outline="clue used"]') == set(step.clues)
        assert cells(page, "[data-decided]") == {*step.safe, *step.mines}
        assert (naive.cells_of(shown == "✓"), naive.cells_of(shown == "✹")) == (set(step.safe), set(step.mines))
        assert naive.cells_of(shown == "⚑") == {cell for earlier in before for cell in earlier.mines}
        opened = [cell for earlier in before for cell in earlier.safe or [earlier.cell] if cell]
        clues = {cell: str(clue) for cell in opened if (clue := naive.clue(layout, cell))}
        assert {cell: shown[cell] for cell in naive.cells_of(np.char.isdigit(shown))} == clues
        assert step.reason[1:] in " ".join(page.inner_text("#lines").replace("\u2060", "").split())


def test_a_guess_shows_the_chances_and_a_lost_game_its_fatal_cell(visit, lost_game):
    board, steps, path = lost_game
    page = visit(path, ending=f"#{len(steps)}")
    chances, shown = mb.solve(mb.end_views(board, guess="safest")[0], 99).probability, symbols(page)
    between = (chances > 0.01) & (chances < 0.99) & (shown != "✕")
    assert between.sum() > 1 and np.allclose(
        [int(text[:-1]) for text in shown[between]], 100 * chances[between], atol=0.501
    )
    assert cells(page, '[data-outline="fatal cell"]') == naive.cells_of(shown == "✕") == {steps[-1].cell}
    looks = page.eval_on_selector_all('[data-outline="fatal cell"]', "all => all.map(cell => cell.outerHTML)")
    assert len(looks) == 2 and looks[0] == looks[1]  # on the board and in the key
    page.click("#next")
    shown = symbols(page)
    assert naive.cells_of(shown == "✕") == {steps[-1].cell}
    assert np.array_equal(np.isin(shown, ["✕", "✹", "⚑"]), np.asarray(board)[0])


def test_on_a_phone_the_step_is_in_view_and_legible(visit, lost_game):
    page = visit(lost_game[2], 360, 640)
    pane = page.locator("main").bounding_box()
    for _ in range(5):
        page.keyboard.press("h")
        for cell in page.locator("#board [data-outline], #board [data-decided]").all():
            box = cell.bounding_box()
            assert box["width"] >= 28
            assert 0 < box["x"] <= 360 - box["width"] and 0 < box["y"] - pane["y"] <= pane["height"] - box["height"]
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [360, 640]
    page.click("#zoom")
    assert page.locator("#board").bounding_box()["width"] <= 360


def test_an_explanation_ends_in_its_answer_and_a_hint_gives_away_no_more(visit, tmp_path):
    found = mb.solve(EXAMPLE, html=tmp_path / "all.html")
    page = visit(tmp_path / "all.html")
    page.click("#last")
    assert naive.cells_of(symbols(page) == "✓") == naive.cells_of(found.safe)
    assert symbols(page)[0, 2] == "50%" and page.is_hidden("#next-guess")
    steps = mb.hint(EXAMPLE, html=tmp_path / "hint.html")
    shown = symbols(visit(tmp_path / "hint.html", ending=f"#{len(steps) + 1}"))
    assert naive.cells_of(shown == "✓") == set(steps[-1].safe) and "%" not in "".join(shown.flat)


def test_a_step_on_a_torus_reaches_round_the_edges(visit, tmp_path):
    mb.solve(parse("0...", "....", "....", "...."), topology="torus", html=tmp_path / "torus.html")
    page = visit(tmp_path / "torus.html", ending="#1")
    assert cells(page, "[data-decided]") == naive.around((4, 4), (0, 0), wraps=True)
    assert "torus" in page.inner_text("#subtitle")


def test_on_a_phone_a_step_across_the_seam_of_a_torus_is_whole(visit, tmp_path):
    view = np.full((30, 30), -1)
    view[0, 29], view[15, 15] = 0, 8
    mb.solve(view, topology="torus", html=tmp_path / "torus.html")
    page = visit(tmp_path / "torus.html", 390, 720)
    for _ in range(2):
        page.keyboard.press("ArrowRight")
        assert len(cells(page, "[data-decided]")) == 8 and is_inside(page, "#board [data-decided]", "main")


def test_on_a_phone_a_position_opens_on_its_clues_and_ends_on_its_safe_cells_and_flags(visit, tmp_path):
    view = np.full((30, 30), -1)
    view[25, 25], view[3, 20], view[2, 20] = 0, 1, -2
    mb.solve(view, 99, html=tmp_path / "position.html")
    page = visit(tmp_path / "position.html", 390, 720, "")
    assert is_inside(page, "#board .m0", "main")
    page.evaluate("pane.scrollTo(0, 0)")
    page.keyboard.press("End")
    assert len(cells(page, f".m{SAFE}")) == 8 and is_inside(page, f"#board .m{SAFE}", "main")
    assert cells(page, "[data-flag]") == {(2, 20)} and symbols(page)[2, 20] == "13%"
    assert "⚑" in page.evaluate("getComputedStyle(cells[80], '::before').content")


def test_an_answer_names_each_guess_once(visit, tmp_path):
    mb.solve(ROOT / "docs/examples/guess.mine", move=(0, 1), html=tmp_path / "a.html")
    lines = visit(tmp_path / "a.html", ending="#1").locator("#lines p").all_inner_texts()
    assert [line.partition(", at")[0] for line in lines[1:-1]] == [
        *["Your move: (0,1)", "Recommended guess: (0,2)", "Safest cell: (0,0)", "Runner-up: (2,2)"]
    ]


def test_a_review_shows_the_players_own_moves_under_their_numbers(visit, tmp_path):
    layout = layout_of("...*... ....... *...*.. *.*.... ......* .....*.")
    clicks = [("open", 0, 0), ("open", 2, 2), ("open", 1, 3), ("flag", 0, 3), ("chord", 1, 2)]
    clicks += [("flag", 5, 0), ("flag", 5, 0), ("flag", 3, 3), ("chord", 2, 2)]
    (tmp_path / "game.rawvf").write_bytes(rawvf(layout, clicks))
    mb.review(tmp_path / "game.rawvf", html=tmp_path / "game.html")
    page = visit(tmp_path / "game.html", ending="")

    def after(key):
        page.keyboard.press(key)
        meanings = ["your move", "opened", "risked", "fatal cell"]
        marked = {meaning: found for meaning in meanings if (found := cells(page, f'[data-outline="{meaning}"]'))}
        number = page.evaluate("location.hash")
        assert page.inner_text("#count") == f"Move {number[1]} of 4"
        return number, page.inner_text("#heading"), marked

    assert after("h") == ("#1", "A safe move", {"opened": {(2, 2)}}) and "pattern 1-1" in page.inner_text("#lines")
    assert after("g") == ("#2", "An avoidable guess", {"your move": {(1, 3)}}) and symbols(page)[1, 3] == "2"
    assert after("ArrowRight") == ("#2.1", "Missed: two clues, subtraction", {"your move": {(1, 3)}})
    page.reload()
    assert symbols(page)[1, 3] == "•" and page.inner_text("#heading").startswith("Missed")
    assert after("ArrowRight") == ("#2.2", "The outcome", {"opened": {(1, 3)}})
    assert after("ArrowRight") == ("#3", "A safe move", {"your move": {(1, 2)}, "opened": {(2, 1), (2, 3)}})
    assert naive.cells_of(symbols(page) == "⚑") == {(0, 3)}
    chord = {"your move": {(2, 2)}, "risked": {(3, 1)}, "fatal cell": {(3, 2)}}
    assert after("g")[2] == chord and cells(page, f".m{WRONG_FLAG}") == {(3, 3)}
    assert "1 wrong flag: (3,3)" in page.inner_text("#lines") and symbols(page)[5, 0] != "⚑"


def test_a_users_text_stays_text(visit, tmp_path):
    name = '</script><img src="x"> <!-- $data &amp; \u2028é'
    file = tmp_path / ("$script&lt;.txt" if WINDOWS else "<b>$script&lt;.txt")  # Windows allows no < in a name.
    shutil.copy(ROOT / "docs/examples/layout.txt", file)
    mb.play(file, start=(8, 8), guess=mb.Strategy(lambda turn: (0, 0), name), html=tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.title() == page.inner_text("h1") == file.name
    assert name in page.text_content("#subtitle")
    assert page.locator("img, h1 b").count() == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("play --size 201x200 --mines 9 --html a.html", "40,000 cells"),
        ("play --board 0 --html a.txt", "end the name with .html"),
        ("play --board 0 --image a.txt", "tell the format"),
    ],
)
def test_a_page_that_cannot_be_made_is_refused(cli, tmp_path, line, message):
    status, out, error = cli(line)
    assert (status, out) == (2, "") and message in error
    assert not list(tmp_path.iterdir())


def test_a_large_position_and_a_batch_are_refused(tmp_path):
    with pytest.raises(ValueError, match="40,000 cells"):
        mb.solve(np.full((200, 201), -1), html=tmp_path / "a.html")
    with pytest.raises(ValueError, match="take one board"):
        mb.play(mb.deal(n=2), html=tmp_path / "a.html")
