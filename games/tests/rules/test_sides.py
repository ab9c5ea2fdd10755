from dataclasses import replace

import pytest

from games.rules import Action, Chance, Data, Game, Options, Outcome, Step
from games.rules.engine import Match

CHANCE = Chance("00" * 32, [])


class Points(Data, frozen=True):
    points: tuple[int, ...]
    over: bool = False


class Stop(Action, frozen=True):
    out: tuple[int, ...] = ()


def table(sides, points, **changes):
    game = Game(
        kind="points",
        name="Points",
        summary="",
        seats=range(1, 7),
        options=Options,
        state=Points,
        actions=[Stop],
        events=[],
        start=lambda options, seats, chance: Step(Points(points)),
        legal_actions=lambda state, seat: [] if state.over else [Stop()],
        apply=lambda state, seat, stop, chance: Step(state.but(over=not stop.out), out=stop.out),
        view=lambda state, seat: state,
        outcome=lambda state: Outcome(state.points),
        sides=lambda options, seats: sides,
    )
    return Match.start(replace(game, **changes), Options(), len(sides), CHANCE).match


def result(match):
    ranks = [placing.rank for placing in match.placings]
    return match.end_reason, ranks, [seat for seat in range(match.seats) if match.has_won(seat)]


def test_a_side_shares_the_rank_of_its_best_seat():
    match, _ = table((0, 1, 0, 1), (-9, -3, -1, -2)).play(0, Stop(), CHANCE)
    assert result(match) == ("completed", [1, 3, 1, 3], [0, 2])
    assert Match.load(match.game, match.dump()) == match


def test_a_seat_that_withdraws_takes_its_side_with_it():
    match, _ = table((0, 1, 2, 0, 1, 2), (9, 0, 0, 9, 0, 0)).withdraw([3], "resigned", CHANCE)
    assert (match.over, match.still_in) == (False, [1, 2, 4, 5])
    match, _ = match.withdraw([1], "timed_out", CHANCE)
    assert result(match) == ("timed_out", [5, 3, 1, 5, 3, 1], [2, 5])


def test_a_side_plays_on_until_its_last_seat_is_knocked_out():
    match, _ = table((0, 1, 0, 1), (0,) * 4).play(0, Stop(out=(1,)), CHANCE)
    assert not match.over
    assert result(match.play(0, Stop(out=(3,)), CHANCE).match) == (
        "completed",
        [1, 3, 1, 3],
        [0, 2],
    )


@pytest.mark.parametrize(("won", "winners"), [(True, [0, 1]), (False, [])])
def test_a_co_operative_table_wins_or_loses_together(won, winners):
    start = table((0, 0), (1, 2), outcome=lambda state: Outcome(state.points, won=won))
    match, [finished] = start.play(0, Stop(), CHANCE)
    assert (result(match), finished.get("lost", False)) == (("completed", [1, 1], winners), not won)


def test_a_withdrawal_loses_a_co_operative_game_for_all():
    match, _ = table((0, 0, 0), (1, 2, 3)).withdraw([1], "resigned", CHANCE)
    assert result(match) == ("resigned", [1, 1, 1], [])
