"""Describing in numbers the position after a candidate shows one of its clues, and the moves that could follow."""

import math

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import inline, kernel, short_range
from minebatch.player.guessing.features import RISKY_LIST, SAFE_LIST, SHORTLIST, Features, sum_forced_risks, sum_threats
from minebatch.player.guessing.network import GUESS_FEATURES, NEXT_GUESSES, Input
from minebatch.player.guessing.prospects import (
    DEAD,
    FRESH,
    PROSPECT_WORTH,
    chance_of,
    note_chance,
    note_fresh,
    prospect,
)
from minebatch.player.guessing.terrain import KINDS, SHORE
from minebatch.player.knowledge import is_beside


@kernel
def describe_outcome(features: Features, chance_if_safe: float) -> None:
    """Describe the outcome that `weigh` has just counted, and leave its chances in the survey."""
    survey, values, clue = features.terrain.traps.survey, features.values, 0.0
    _scan(features)
    for direction in range(8):
        clue += survey.chances[survey.known.neighbours[8 * features.cell + direction]]
    values[Input.SURPRISE] = min(-math.log(chance_if_safe), 5.0)
    values[Input.ENTROPY_LEFT] = 1 / max(features.entropy + math.log(chance_if_safe), 1.0)
    values[Input.CLUE], values[Input.IS_ZERO] = clue, clue == 0
    values[Input.SAFE_AROUND] = survey.room[features.cell] - clue
    denser = survey.interior_chance - features.interior_chance
    values[Input.INTERIOR_MINES] = _within(survey.join.interior * denser, 3.0)
    strict, loose, values[Input.WORST_THREAT] = sum_threats(features)
    values[Input.STRICT_THREATS] = _within(strict - features.strict_threats, 1.0)
    values[Input.LOOSE_THREATS] = _within(loose - features.loose_threats, 1.0)
    sealed, nearly_sealed, alike, nearly_alike = sum_forced_risks(features)
    values[Input.SEALED] = _within(sealed - features.sealed, 2.0)
    values[Input.NEARLY_SEALED] = _within(nearly_sealed - features.nearly_sealed, 2.0)
    values[Input.ALIKE] = _within(alike - features.alike, 2.0)
    values[Input.NEARLY_ALIKE] = _within(nearly_alike - features.nearly_alike, 2.0)
    _describe_guesses(features, _describe_safe_cells(features))


@inline
def _within(value: float, bound: float) -> float:
    return min(max(value, -bound), bound)


@inline
def _scan(features: Features) -> None:
    """Sum up the frontier, and make the shortlists."""
    terrain, survey = features.terrain, features.terrain.traps.survey
    join, parts, groups = survey.join, survey.join.parts, survey.join.parts.groups
    island, values = terrain.island[features.cell], features.values
    safe = safe_elsewhere = mines = uncertain = inner_halves = outer_halves = 0
    nearly_safe = gained = lost = 0.0
    for kind in range(KINDS):
        features.spreads[kind] = 0.0
    for place in range(2 * RISKY_LIST):
        features.moves[place], features.keys[place], features.prospects[place] = -1, 2.0, DEAD
    note_chance(survey, features.cell, 0.0)
    note_fresh(survey, join.interior_chance)
    for member in short_range(0, join.member_count):
        part = join.members[member]
        for group in short_range(parts.first_group[part], parts.first_group[part + 1]):
            chance = groups.chance[group]
            for place in short_range(8 * group, 8 * group + groups.size[group]):
                cell = groups.cells[place]
                before, kind = terrain.chances[cell], terrain.kind[cell]
                note_chance(survey, cell, chance)
                features.spreads[kind] += chance * (1 - chance) - before * (1 - before)
                halves = int(abs(chance - 0.5) < 1e-9) - int(abs(before - 0.5) < 1e-9)
                inner_halves += halves * (kind < SHORE)
                outer_halves += halves * (kind >= SHORE)
                if terrain.island[cell] != island:
                    safe_elsewhere += chance == 0
                elif chance == 1:
                    mines += 1
                else:
                    safe, uncertain = safe + (chance == 0), uncertain + (chance > 0)
                    nearly_safe += max(0.1 - chance, 0.0) * (chance > 0)
                    gained += max(min(before, 0.25) - chance, 0.0) * (chance > 0)
                    lost += max(chance - max(before, 0.6), 0.0)
                    _offer(features, cell, chance)
    if features.fresh_move >= 0 and join.interior_chance < 1:
        _offer(features, features.fresh_move, join.interior_chance)
    for kind in range(KINDS):
        values[Input.SPREAD + kind] = _within(features.spreads[kind], 2.0)
    values[Input.PROVED_SAFE], values[Input.SAFE_ELSEWHERE] = min(safe, 8), min(safe_elsewhere, 2)
    values[Input.PROVED_MINES], values[Input.UNCERTAIN_RUN_OUT] = min(mines, 5), 1 / (1 + uncertain)
    values[Input.INNER_HALVES] = _within(1.0 * inner_halves, 8.0)
    values[Input.OUTER_HALVES] = _within(1.0 * outer_halves, 8.0)
    values[Input.NEARLY_SAFE] = min(nearly_safe, 0.5)
    values[Input.SAFETY_GAINED], values[Input.SAFETY_LOST] = min(gained, 1.0), min(lost, 1.0)


@inline
def _offer(features: Features, cell: int, chance: float) -> None:
    terrain, first = features.terrain, RISKY_LIST if chance else SAFE_LIST
    key = chance - terrain.traps.inside[cell] - 0.08 * terrain.prospects[cell]
    place = first + SHORTLIST
    # Ties go by reading order, so that the order of the components cannot affect the result.
    while place > first and features.keys[place - 1] + (1e-9 if cell < features.moves[place - 1] else -1e-9) > key:
        features.moves[place], features.keys[place] = features.moves[place - 1], features.keys[place - 1]
        place -= 1
    features.moves[place], features.keys[place] = cell, key


@inline
def _describe_safe_cells(features: Features) -> bool:
    """Describe the shortlist of safe cells, and give whether any of them could teach something."""
    survey, values = features.terrain.traps.survey, features.values
    live = fresh_sum = touching = most_fresh = beside = 0
    all_fail, best, second, sharpness, inward, inward_sum, outward = 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    for place in short_range(SAFE_LIST, SAFE_LIST + SHORTLIST):
        cell = features.moves[place]
        chance = prospect(survey, cell) if cell >= 0 else DEAD
        if chance != DEAD:
            fresh, variance, safe = _look_round(features, cell)
            live, fresh_sum, touching = live + 1, fresh_sum + fresh, touching + safe
            all_fail *= 1 - min(chance, 1.0)
            best, second = max(best, chance), max(second, min(best, chance))
            whole = variance + fresh * survey.interior_chance * (1 - survey.interior_chance)
            sharpness, inward = max(sharpness, 1 / (0.3 + whole)), max(inward, variance / (0.01 + whole))
            inward_sum, outward = inward_sum + variance, outward + chance * (fresh > 0)
            most_fresh, beside = max(most_fresh, fresh), beside + is_beside(survey.known, cell, features.cell)
    values[Input.LIVE], values[Input.NONE_LIVE] = live, live == 0
    values[Input.ONE_LIVE], values[Input.TWO_LIVE] = live == 1, live == 2
    values[Input.LIVE_FRESH], values[Input.LIVE_TOUCHING] = min(fresh_sum, 12), min(touching, 12)
    values[Input.MOST_FRESH], values[Input.LIVE_BESIDE], values[Input.SHARPNESS] = most_fresh, beside, sharpness
    values[Input.ANY_PROSPECT], values[Input.BEST_PROSPECT], values[Input.SECOND_PROSPECT] = 1 - all_fail, best, second
    values[Input.INWARD], values[Input.INWARD_SUM], values[Input.OUTWARD] = inward, inward_sum, outward
    return live > 0


@inline
def _describe_guesses(features: Features, has_safe_cell: bool) -> None:
    """Describe the best few of the risky shortlist, now by their prospects in the outcome."""
    traps, survey, keys = features.terrain.traps, features.terrain.traps.survey, features.keys
    for place in short_range(RISKY_LIST, RISKY_LIST + SHORTLIST):
        cell, keys[place] = features.moves[place], 0.0
        if cell >= 0:
            features.prospects[place] = prospect(survey, cell)
            safety = 1 - chance_of(survey, cell) + traps.inside[cell]
            keys[place] = safety * (1 + PROSPECT_WORTH * features.prospects[place])
    for rank in short_range(0, NEXT_GUESSES):
        chosen, values, shift = RISKY_LIST, features.values, rank * GUESS_FEATURES
        for place in range(RISKY_LIST + 1, RISKY_LIST + SHORTLIST):
            chosen = place if keys[place] > keys[chosen] + 1e-9 else chosen
        cell, keys[chosen] = features.moves[chosen], -1.0
        risk = min(chance_of(survey, cell), 0.5) if cell >= 0 else 0.0
        fresh, variance, _ = _look_round(features, cell) if cell >= 0 else (0, 0.0, 0)
        values[Input.NEXT_RISK + shift], values[Input.NEXT_FORCED_RISK + shift] = risk, 0.0 if has_safe_cell else risk
        values[Input.NEXT_PROSPECT + shift] = features.prospects[chosen]
        values[Input.NEXT_FRESH + shift], values[Input.NEXT_VARIANCE + shift] = fresh, variance
        values[Input.NEXT_EXPOSURE + shift] = min(traps.exposure[cell], 1.0) if cell >= 0 else 0.0
        values[Input.NEXT_GAIN + shift] = min(features.terrain.chances[cell], 0.5) - risk if cell >= 0 else 0.0
        values[Input.NEXT_TRAPS + shift] = min(traps.inside[cell], 0.3) if cell >= 0 else 0.0


@kernel
def _look_round(features: Features, cell: int) -> tuple[int, float, int]:
    """Count a cell's fresh neighbours, sum the variances of the others, and count those that are proved safe."""
    survey, fresh, variance, safe = features.terrain.traps.survey, 0, 0.0, 0
    for direction in range(8):
        neighbour = survey.known.neighbours[8 * cell + direction]
        chance = survey.chances[neighbour]
        fresh, variance = fresh + (chance == FRESH), variance + max(chance * (1 - chance), 0.0)
        safe += (chance == 0) & (survey.known.seen[neighbour] == HIDDEN)
    return fresh, variance, safe
