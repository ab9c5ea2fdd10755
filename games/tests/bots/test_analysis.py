"""The luck report adds up, in seeded games of random moves that end in every way."""

import random

import pytest

from games.bots import analysis, roster
from games.rules import Chance, registry, wire
from games.rules.engine import Match
from games.rules.record import Entry

TABLES = [
    ("pig", 2, {"bust": "any_one", "winning_score": 30}),
    ("pig", 2, {"bust": "double_six", "winning_score": 30, "casual": True}),
    ("yahtzee", 1, {}),
    ("yahtzee", 2, {}),
    ("yahtzee", 3, {}),
]
ENDINGS = ["played", "resigned", "timed_out", "all_timed_out", "abandoned", "voided", "end"]


def play(game, options, seats, ending, rng):
    chance = Chance(rng.randbytes(32).hex(), [""] * seats)
    history = [(Entry(0, None, None, []), Match.start(game, options, seats, chance).match)]
    cut = rng.choice([1, rng.randrange(2, 9), rng.randrange(2, 25)])

    def log(progress, seat=None, action=None):
        history.append((Entry(len(history), seat, action, progress.events), progress.match))

    while not (match := history[-1][1]).over:
        seat, due = rng.choice(match.awaited), len(history) == cut
        if due and ending in ("resigned", "timed_out"):
            leaver = rng.choice(match.still_in)
            log(match.withdraw([leaver], ending, chance), leaver)
        elif due and ending == "all_timed_out":
            log(match.withdraw(match.still_in, "timed_out", chance))
        elif due and ending in ("abandoned", "voided"):
            log(match.halt(ending))
        else:
            legal = [action.canonical() for action in match.legal_actions(seat)]
            ends = [action for action in legal if wire.dump(action)["type"] == "end"]
            moves = [action for action in legal if action not in ends]
            action = rng.choice(ends if due and ending == "end" and ends else moves)
            log(match.play(seat, action, chance), seat, wire.dump(action))
    if ending == "voided" and match.end_reason != "voided":
        log(match.halt("voided"))
    return history


@pytest.mark.parametrize(("kind", "seats", "terms"), TABLES)
def test_the_report_adds_up_however_a_game_ends(solved, kind, seats, terms):
    game, bots, table = registry.get(kind), roster.bots_of(kind), solved(kind, **terms)
    options, reasons = wire.parse_options(game, terms), set()
    for seed in range(len(ENDINGS) * (20 if kind == "pig" else 3)):
        history = play(game, options, seats, ENDINGS[seed % len(ENDINGS)], random.Random(seed))
        reports = analysis.analyse(bots.solution, table, options, history, bots.unit)
        match = history[-1][1]
        reasons.add(match.end_reason)
        for own in reports:
            total = own.expected + own.luck - own.loss + own.others_luck + own.others_loss
            assert total + own.ending == pytest.approx(own.result, abs=1e-6), seed
            assert (own.course[0].value, own.course[-1].value) == (own.expected, own.result)
            seqs = [point.seq for point in own.course]
            assert seqs == sorted(set(seqs))
            if match.placings:
                rank, score, _ = match.placings[own.seat]
                assert own.result == (rank == 1 if kind == "pig" else score)
            # `ending` may not hide an error in the other terms.
            played_out = match.end_reason == "completed" and own.seat in match.still_in
            if played_out or not match.placings:
                assert own.ending == 0, seed
            other = reports[own.seat - 1]
            mirrored = (-other.luck, other.loss) if kind == "pig" else (0, 0)
            assert (own.others_luck, own.others_loss) == pytest.approx(mirrored, abs=1e-6)
    assert reasons >= {"completed", "abandoned", "voided"}
    assert seats != 2 or reasons >= {"resigned", "timed_out"}
    assert ("ended_early" in reasons) == ("casual" in terms)
