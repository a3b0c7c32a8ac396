"""The game loop: run the rules until they are stuck, guess where that is allowed, and go on.

Games come in blocks. Where the boards fit in vector lanes, the rules' sweeps take a whole block together; all else
takes one game at a time, on an engine. Each part is behind a `Routine`, so that a run compiles only what it needs.
building.py puts a loop together, and after that nothing in it is changed from outside.
"""

from minebatch.board.layout import FIXED, has_mine
from minebatch.game.bitboard.windows import Windows
from minebatch.game.clue_engine import ClueEngine
from minebatch.game.rounds import NO_TURN
from minebatch.game.states import GameStates, is_cleared, note_cells
from minebatch.kernel.basics import Int8s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.calls import Routine, Routines, call, call_nth
from minebatch.kernel.monitor import Monitor, halted, lap
from minebatch.player.knowledge import NO_CELL, NO_TOTAL
from minebatch.player.rules.deduction import Deduction, start_afresh
from minebatch.player.stages import COUNTING, GUESSING, SETTING_UP

Engine = Windows | ClueEngine


class Loop(Struct):
    monitor: Monitor
    together: Routine  # (games, first, end), which sweeps the games in lanes; or nothing
    alone: Routine  # (games, board), which plays one game on an engine; or nothing
    board: int  # the place of the game that was last played alone
    use_total: bool
    keeps_cells: bool  # whether anyone reads a game's cells afterwards, or only its counts
    is_exact: bool
    # The rules that the engine does not run by itself. They are tried in turn whenever the engine is stuck.
    turns: Routines  # one for each such rule, which gives whether it has found anything
    turns_after_win: int  # the number of those rules that go on proving mines once the game is won
    on_clues: Int8s  # by turn: whether the rule needs the player's knowledge, and leaves a deduction
    stages: Int64s  # by turn: its stage in a profile
    show: Routine  # brings the player's knowledge up to date, or nothing
    count_round: Routine  # (board, turn, opened, flagged), or nothing
    trace_round: Routine  # (games, board, turn), or nothing
    has_player: bool
    deduction: Deduction  # where a turn leaves what it has found; not set without a player
    choose: Routine  # (games, board), or nothing: it gives a cell to guess, or NO_CELL


class OnWindows(Struct):
    loop: Loop
    engine: Windows


class OnClues(Struct):
    loop: Loop
    engine: ClueEngine


@kernel
def advance(loop: Loop, games: GameStates, first: int, end: int) -> None:
    """Take each game that has moved to the fixpoint of the rules, and with a strategy to its end."""
    call(loop.together, games, first, end)
    if loop.alone.code:
        for board in short_range(first, end):
            if games.moved[board] and not halted(loop.monitor):
                loop.board, began = board, loop.monitor.effort
                call(loop.alone, games, board)
                games.work[board] += loop.monitor.effort - began
    for board in range(first, end):
        games.moved[board] = games.at_start[board] = False


@kernel
def play_alone(on: OnWindows | OnClues, games: GameStates, board: int) -> int:
    loop, engine, layouts = on.loop, on.engine, games.layouts
    engine.resume(games, board, loop.together.code != 0, layouts.mines[board] if loop.use_total else NO_TOTAL)
    if loop.has_player and not loop.use_total:
        known = loop.deduction.known
        known.density = (
            layouts.mines[board] / layouts.real_cells if layouts.mine_chance == FIXED else layouts.mine_chance
        )
    lap(loop.monitor, SETTING_UP, 0)
    while not _reach_fixpoint(loop, engine, games, board) and _guess(loop, engine, games, board):
        pass
    note_cells(games, board, engine.opened, engine.count_flagged())
    if loop.keeps_cells:
        engine.pause(games, board)
    if loop.is_exact and loop.use_total and games.won[board]:  # The total shows that all the cells left are mines.
        games.flagged[board] = layouts.mines[board]
        for word in range(board * layouts.pitch, (board + 1) * layouts.pitch):
            games.hidden[word] = 0
    lap(loop.monitor, SETTING_UP, 0)
    return 0


@kernel
def pause_alone(on: OnWindows | OnClues, games: GameStates, board: int) -> int:
    on.engine.pause(games, board)
    return 0


@inline
def _reach_fixpoint(loop: Loop, engine: Engine, games: GameStates, board: int) -> bool:
    """Alternate the engine with the first other rule that finds anything, until all are stuck. True if that wins."""
    turn = NO_TURN
    while True:
        engine.settle()
        if loop.count_round.code:
            call(loop.count_round, board, turn, engine.opened, engine.count_flagged())
            call(loop.trace_round, games, board, turn)
        won = is_cleared(games, board, engine.opened)
        turns, turn = loop.turns_after_win if won else loop.turns.count, 0
        while turn < turns and not (
            _try_on_clues(loop, engine, games, board, turn) if loop.on_clues[turn] else call_nth(loop.turns, turn)
        ):
            turn += 1
        if turn == turns or halted(loop.monitor):
            return won


@inline
def _try_on_clues(loop: Loop, engine: Engine, games: GameStates, board: int, turn: int) -> int:
    """Decide all that one rule finds, and give whether that is anything."""
    deduction = loop.deduction
    call(loop.show)
    start_afresh(deduction)
    deduction.counting_steps, deduction.over_budget = 0, False
    found = call_nth(loop.turns, turn)
    games.over_budget[board] |= deduction.over_budget
    games.counting_steps[board] += deduction.counting_steps
    for place in short_range(0, deduction.count):
        row, col = divmod(deduction.proofs[place] >> 1, games.layouts.width)
        engine.decide(row, col, deduction.proofs[place] & 1 != 0)
    lap(loop.monitor, loop.stages[turn], deduction.counting_steps if loop.stages[turn] == COUNTING else 1)
    return found


@inline
def _guess(loop: Loop, engine: Engine, games: GameStates, board: int) -> bool:
    """Make a guess if there is a way to choose one, and give whether the game goes on."""
    if not loop.choose.code or halted(loop.monitor):
        return False
    cell = call(loop.choose, games, board)
    lap(loop.monitor, GUESSING, int(cell != NO_CELL))
    if cell == NO_CELL:
        return False
    games.guesses[board] += 1
    row, col = divmod(cell, games.layouts.width)
    if has_mine(games.layouts, board, row, col):
        games.lost[board] = True
        return False
    engine.decide(row, col, False)
    return True
