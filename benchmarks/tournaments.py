"""Whether tournaments are fair, find the best player, and start fast: `make bench-tournaments`."""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial

from benchmarks import harness, large_swiss
from benchmarks import tournament_odds as odds
from benchmarks.tournament_odds import KNOCKOUT, ROUND_ROBIN, SWISS, Event
from tournaments import formats

OLD = formats.LEGACY_FORMATS
AMONG_EQUALS = (
    Event("Swiss of 11 at tables of four", SWISS(table_size=4), 11),
    Event("Swiss of 7", SWISS(), 7),
    Event("Swiss of 7, matches of two", SWISS(games=2), 7),
    Event("Round robin of 5", ROUND_ROBIN(), 5),
    Event("Round robin of 6", ROUND_ROBIN(), 6),
    Event("Knockout of 6", KNOCKOUT(), 6),
    Event("Knockout of 6, matches of three", KNOCKOUT(games=3), 6),
    # These must fail, which shows that the test can.
    Event("Swiss of 7, with no draw", OLD[formats.SWISS](), 7, drawn=False),
    Event("Round robin of 6, with no draw", OLD[formats.ROUND_ROBIN](), 6, drawn=False),
)
FIELD, ELO_APART = 8, 50
AMONG_UNEQUALS = (
    *(
        Event(f"{format.label}, games={games}", format(games=games), FIELD)
        for format in formats.FORMATS.values()
        for games in (1, 3, 7)
    ),
    Event("Swiss, table_size=4", SWISS(table_size=4), FIELD),
)
TARGET_SECONDS = 5


def fairness(options: argparse.Namespace) -> Iterator[str]:
    times = options.events
    print(f"Among equal players, the share of {times:,} tournaments that a place wins")
    simulate = partial(odds.among_equals, times=times, seed=options.seed)
    with ProcessPoolExecutor() as pool:
        for event, winners in zip(AMONG_EQUALS, pool.map(simulate, AMONG_EQUALS), strict=True):
            joined = odds.counts((winner.joined for winner in winners), event.players)
            drawn = odds.counts((winner.draw for winner in winners), event.players)
            allowed = odds.most_by_chance(times, event.players)
            fair = max(joined) <= allowed
            print(
                f"  {event.name}: by joining {min(joined) / times:.1%} to {max(joined) / times:.1%}"
                f", and chance allows {allowed / times:.1%}: {'fair' if fair else 'FAVOURED'}"
                + f". By draw {min(drawn) / times:.1%} to {max(drawn) / times:.1%}"
                * event.drawn,
                flush=True,
            )
            if fair != event.drawn:
                yield f"{event.name} {'passed for fair' if fair else 'favours a place'}"


def skill(options: argparse.Namespace) -> Iterator[str]:
    times = max(options.events // 4, 1)
    print(f"Among {FIELD} players {ELO_APART} Elo apart, in {times:,} tournaments")
    simulate = partial(odds.among_unequals, times=times, seed=options.seed, elo_apart=ELO_APART)
    with ProcessPoolExecutor() as pool:
        for event, winners in zip(AMONG_UNEQUALS, pool.map(simulate, AMONG_UNEQUALS), strict=True):
            best = sum(winner.joined == 0 for winner in winners) / times
            games = sum(winner.games for winner in winners) / times
            print(f"  {event.name}: the best wins {best:.0%}, in {games:.0f} games", flush=True)
    return iter(())


def speed(options: argparse.Namespace) -> Iterator[str]:
    with harness.own_postgres() if options.postgresql else nullcontext() as postgres:
        for table_size in (2, 4):
            with harness.installation(postgres.url if postgres else "") as site:
                seconds = large_swiss.measure(site, table_size)
            if seconds > TARGET_SECONDS:
                yield f"a round at tables of {table_size} took more than {TARGET_SECONDS} s"


def main() -> None:
    parts = {"fairness": fairness, "skill": skill, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--events", type=int, default=20_000, help="a quarter of them for `skill`")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--postgresql", action="store_true", help="for `speed`")
    options = parser.parse_args()
    if problems := [problem for name in options.only for problem in parts[name](options)]:
        raise SystemExit(f"FAILED: {'; '.join(problems)}.")


if __name__ == "__main__":
    main()
