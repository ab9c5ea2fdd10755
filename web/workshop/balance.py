"""Runs the arena on the author's game, in the background. Each tab has one run at a time."""

import threading
import time
from contextlib import closing

from games.arena import runs
from games.arena.plan import CannotPlay, Plan
from games.arena.report import report_on
from games.arena.results import Results
from games.bots.processes import NICENESS
from games.rules.sources import Source
from web.workshop.shapes import Balance, BalanceQuestion

UNWATCHED_SECONDS = 90
"""A run stops once no page has asked after it for this long. A hidden tab asks every minute."""


class Run:
    def __init__(self, source: Source, question: BalanceQuestion) -> None:
        self.question, self.wanted_until = question, time.monotonic() + UNWATCHED_SECONDS
        self.results: Results | None = None
        self.problem: str | None = None
        plan = Plan(source, [question.bot] * question.seats, question.options, question.games)
        self.thread = threading.Thread(target=self._play, args=[plan], daemon=True)
        self.thread.start()

    def _play(self, plan: Plan) -> None:
        try:
            with closing(runs.running(plan, niceness=NICENESS)) as running:
                for self.results in running:
                    if time.monotonic() > self.wanted_until:
                        return
        except CannotPlay as error:
            self.problem = str(error)


_runs: dict[str, Run] = {}
_lock = threading.Lock()


def ask(source: Source, tab: str, question: BalanceQuestion) -> Balance:
    """How the run of this question stands. A new question starts one, in place of the last."""
    with _lock:
        for name, run in _runs.copy().items():
            if run.wanted_until < time.monotonic() or (name == tab and run.question != question):
                stop(name)
        run = _runs[tab] = _runs.get(tab) or Run(source, question)
        run.wanted_until = time.monotonic() + UNWATCHED_SECONDS
    running, results = run.thread.is_alive(), run.results
    return Balance(running, report_on(results) if results and results.deals else None, run.problem)


def stop(tab: str) -> None:
    if run := _runs.pop(tab, None):
        run.wanted_until = 0
