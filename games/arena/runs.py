"""Plays a plan on every core."""

import os
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, wait
from typing import Any

import pebble

from games.arena import referee
from games.arena.plan import CannotPlay, Plan
from games.arena.results import Results
from games.bots.processes import SPAWN

PULSE_SECONDS = 0.1


def run(plan: Plan, cores: int | None = None) -> Results:
    results = deque(running(plan, cores), maxlen=1).pop()
    assert results
    return results


def running(
    plan: Plan, cores: int | None = None, niceness: int = 0
) -> Generator[Results | None, None, None]:
    """Gives the results so far, several times a second, and None until the players are ready.

    Closing it stops the games. Deals are added in order, so the results of a run that is cut short
    do not favour short games. It raises CannotPlay.
    """
    deals = plan.deals()
    workers = min(cores or _cores(), len(deals))
    pool = pebble.ProcessPool(workers, 0, referee.start, (plan, niceness), SPAWN)
    try:
        setup = pool.schedule(referee.set_up)
        yield from _until_done(setup, None)
        results = Results(plan, setup.result())
        futures = deque(pool.schedule(referee.play_deal, [seed]) for seed in deals)
        while futures:
            yield from _until_done(futures[0], results)
            deal, usage = futures.popleft().result()
            results.usage.add(usage)
            results.deals.append(deal)
            yield results
    except pebble.ProcessExpired as ending:
        problem = f"The game's code ended its process, with status {ending.exitcode}."
        raise CannotPlay(problem) from None
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()


def _until_done(
    future: Future[Any], so_far: Results | None
) -> Generator[Results | None, None, None]:
    while not wait([future], PULSE_SECONDS).done:
        yield so_far


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
