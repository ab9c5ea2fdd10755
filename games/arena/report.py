"""The arena's report. `--json` prints it as it is, and the workshop draws it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean, median_low

from msgspec import Raw, Struct

from games.arena import intervals
from games.arena.intervals import Interval
from games.arena.plan import keeps_partners
from games.arena.results import Deal, Forfeit, Played, Results
from games.rules.wire import Json

MAX_BARS = 16


class PlayerReport(Struct):
    name: str
    wins: float
    interval: Interval
    mean_score: float | None
    score_interval: Interval | None
    seconds_per_move: float | None
    slowest_move: float | None
    forfeits: int


class Bar(Struct):
    low: int
    high: int
    games: int


class Length(Struct):
    """In moves."""

    mean: float
    shortest: int
    median: int
    longest: int
    histogram: list[Bar]


class ActionReport(Struct):
    type: str
    offered: int
    chosen: int
    never_chosen: list[Raw]


class Report(Struct, kw_only=True):
    kind: str
    name: str
    options: Json
    seed: int
    games: int
    deals: int
    sides: Sequence[int]
    players: list[PlayerReport]
    verdict: str
    forfeits: list[Forfeit]
    unfinished: list[int]
    """The seed of each game that was stopped for its length."""
    actions: list[ActionReport]
    never_chosen: list[str]
    played_out: int
    """The games in deals with no forfeit and no unfinished game. Scores and the rest use these."""
    seats: list[float] = []
    seat_intervals: list[Interval] = []
    seat_verdict: str | None = None
    first_mover: float | None = None
    first_mover_interval: Interval | None = None
    first_mover_verdict: str | None = None
    ties: float | None = None
    length: Length | None = None


def report_on(results: Results) -> Report:
    """It needs at least one deal."""
    plan, setup, usage = results.plan, results.setup, results.usage
    deals = results.deals.copy()  # The run may go on, in another thread.
    games = [game for deal in deals for game in deal]
    # Whole deals, so that each player still has each seat equally often.
    whole = [deal for deal in deals if all(game.finished and not game.forfeits for game in deal)]
    actions = [
        ActionReport(
            name, usage.offered[name], usage.chosen[name], list(map(Raw, usage.never_chosen(name)))
        )
        for name in setup.action_types
    ]
    report = Report(
        kind=setup.kind,
        name=setup.name,
        options=setup.options,
        seed=plan.seed,
        games=len(games),
        deals=len(deals),
        sides=setup.sides,
        players=[_player(*player, deals, whole) for player in enumerate(plan.players)],
        verdict=_verdict(plan.players, setup.sides, deals),
        forfeits=[forfeit for game in games for forfeit in game.forfeits],
        unfinished=[game.seed for game in games if not game.finished],
        actions=actions,
        never_chosen=[action.type for action in actions if not action.chosen],
        played_out=sum(map(len, whole)),
    )
    if whole:
        _add_seats(report, whole)
        _add_first_mover(report, whole)
        games = [game for deal in whole for game in deal]
        report.ties = fmean(0 < max(game.wins) < 1 for game in games)
        report.length = _length([game.moves for game in games])
    return report


def _by_deal(deals: Sequence[Deal], value: Callable[[Played], float]) -> list[float]:
    return [fmean(map(value, deal)) for deal in deals]


def wins_of(players: Sequence[int], deals: Sequence[Deal]) -> list[float]:
    """For each deal, the mean share of wins of these players."""
    return _by_deal(deals, lambda game: fmean(game.wins[game.players.index(p)] for p in players))


def _player(player: int, name: str, deals: list[Deal], whole: list[Deal]) -> PlayerReport:
    wins = wins_of([player], deals)
    scores = _by_deal(whole, lambda game: game.scores[game.players.index(player)])
    games = [game for deal in deals for game in deal]
    timings = [game.timings[game.players.index(player)] for game in games]
    moves = sum(timing.moves for timing in timings)
    return PlayerReport(
        name=name,
        wins=fmean(wins),
        interval=intervals.of_share(wins),
        mean_score=fmean(scores) if scores else None,
        score_interval=intervals.of_mean(scores),
        seconds_per_move=sum(timing.seconds for timing in timings) / moves if moves else None,
        slowest_move=max(timing.slowest for timing in timings) if moves else None,
        forfeits=sum(forfeit.player == player for game in games for forfeit in game.forfeits),
    )


def _verdict(names: Sequence[str], sides: Sequence[int], deals: list[Deal]) -> str:
    if len(set(sides)) == 1:
        why = "There is one seat" if len(sides) == 1 else "The players win or lose together"
        return f"{why}, so there is no rival. To compare bots, run each with the same seed."
    rivals = defaultdict(list)
    for player, name in enumerate(names):
        partners = {names[other] for other, side in enumerate(sides) if side == sides[player]}
        rivals[" + ".join(sorted(partners)) if keeps_partners(sides) else name].append(player)
    if len(rivals) == 1:
        return "The same bot is on every side, so any difference between the players is luck."
    return _sentence({name: wins_of(players, deals) for name, players in rivals.items()})


def _sentence(shares: Mapping[str, Sequence[float]]) -> str:
    leader, beaten = intervals.lead(shares)
    close = [name for name in shares if name != leader and name not in beaten]
    if not beaten:
        return f"Any difference between {listed(list(shares))} could be luck."
    clear = f"{leader} won more than {listed(beaten)}, by more than luck."
    return f"{clear} Its lead over {listed(close)} could be luck." if close else clear


def listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]


def _add_seats(report: Report, deals: list[Deal]) -> None:
    def wins_in(seat: int) -> list[float]:
        return _by_deal(deals, lambda game: game.wins[seat])

    shares = [wins_in(seat) for seat in range(len(report.sides))]
    report.seats = [fmean(share) for share in shares]
    report.seat_intervals = [intervals.of_share(share) for share in shares]
    sides = defaultdict(list)
    for seat, side in enumerate(report.sides):
        sides[side].append(seat)
    if len(sides) > 1:
        named = {" + ".join(f"Seat {n}" for n in side): shares[side[0]] for side in sides.values()}
        report.seat_verdict = _sentence(named)


def _add_first_mover(report: Report, deals: list[Deal]) -> None:
    sides, first, later = report.sides, [], []
    for deal in deals:
        # The start depends only on the deal, so all of its games have the same first mover.
        if (mover := deal[0].first_mover) is not None and len(set(sides)) > 1:
            rivals = [seat for seat, side in enumerate(sides) if side != sides[mover]]
            first.append(fmean(game.wins[mover] for game in deal))
            later.append(fmean(game.wins[seat] for game in deal for seat in rivals))
    if not first:
        return
    report.first_mover, report.first_mover_interval = fmean(first), intervals.of_share(first)
    leader, beaten = intervals.lead({"an advantage": first, "a handicap": later})
    report.first_mover_verdict = (
        f"Moving first is {leader}, by more than luck."
        if beaten
        else "Any effect of moving first could be luck."
    )


def _length(moves: list[int]) -> Length:
    shortest, longest = min(moves), max(moves)
    width = math.ceil((longest - shortest + 1) / MAX_BARS)
    counts = Counter((length - shortest) // width for length in moves)
    lows = enumerate(range(shortest, longest + 1, width))
    histogram = [Bar(low, low + width - 1, counts[bar]) for bar, low in lows]
    return Length(fmean(moves), shortest, median_low(moves), longest, histogram)
