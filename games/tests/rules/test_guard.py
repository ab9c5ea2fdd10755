"""Calls into a game's code are stopped when they overrun, and cannot end the process."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace

import pytest

from games.rules import Event, Step, conformance, guard
from games.rules.engine import MAX_BYTES, Match
from games.rules.guard import Guard, RulesFailed, TookTooLong
from games.rules.samples import Nonconforming, SeededChance
from games.tests.rules import buggy

CHANCE = SeededChance(0)


def under_watch(work):
    """The work's result, with ticks that come as fast as they can."""
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(work)
        while not wait([done], 0.01).done:
            guard.tick()
    return done.result()


def play(terms):
    match = Match.start(buggy.GAME, terms, 2, CHANCE).match
    return match.play(0, buggy.Go(), CHANCE).match.withdraw([0], "resigned", CHANCE)


@pytest.mark.parametrize("where", ["start", "legal_actions", "apply", "withdraw"])
def test_a_loop_is_stopped_and_its_place_is_named(where):
    with pytest.raises(TookTooLong, match=r"after 2 s in meet_bug, line \d+ of buggy.py"):
        under_watch(lambda: play(buggy.Terms(where)))


@pytest.mark.parametrize("error", [SystemExit, KeyboardInterrupt, asyncio.CancelledError])
def test_what_would_end_a_thread_becomes_an_ordinary_error(error):
    def leave():
        raise error

    with pytest.raises(RulesFailed, match=f"{error.__name__} in leave"):
        under_watch(lambda: Guard().run(leave))


def test_a_call_that_swallows_the_stop_still_fails():
    def stubborn():
        with suppress(BaseException):
            buggy.meet_bug(buggy.Terms("here"), "here")

    with pytest.raises(TookTooLong):
        under_watch(lambda: Guard().run(stubborn))


def test_a_sleeping_call_is_reported_after_three_seconds_of_ticks_and_spoils_no_later_work():
    asleep, wake = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(Guard().run, lambda: (asleep.set(), wake.wait()))
        asleep.wait()
        wait([done], 0.05)
        stuck = [len(guard.tick()) for _ in range(13)]
        wake.set()
        assert (stuck, type(done.exception())) == ([0] * 12 + [1], TookTooLong)
        assert pool.submit(Guard().run, sum, range(5)).result() == 10
    assert guard.tick() == {}


def test_a_stop_that_comes_as_a_call_ends_never_arrives_outside_it():
    def many_calls():
        stopped = 0
        while stopped < 20:
            try:
                Guard().run(sum, range(20), seconds=0)
            except TookTooLong:
                stopped += 1
        return stopped

    assert under_watch(many_calls) == 20


def test_the_events_of_a_step_have_a_size_limit():
    class Said(Event, frozen=True):
        text: str

    game = replace(buggy.GAME, apply=lambda state, *_: Step(state, [Said("x" * MAX_BYTES)]))
    with pytest.raises(RulesFailed, match="events takes 262,171 bytes"):
        Match.start(game, buggy.Terms(), 2, CHANCE).match.play(0, buggy.Go(), CHANCE)


def test_a_stored_game_that_is_over_the_limit_can_be_ended():
    match = Match(buggy.GAME, 2, buggy.State(buggy.Terms(), 2, ballast="x" * MAX_BYTES))
    assert match.halt("voided").match.over


@pytest.mark.parametrize(
    ("bug", "problem"),
    [
        ("loop", "Still running after 2 s in meet_bug"),
        ("exit", "SystemExit in meet_bug"),
        ("grow", "The state takes 20,000,0.. bytes as JSON, and the limit is 262,144"),
    ],
)
def test_the_conformance_check_fails_on_each(bug, problem, monkeypatch):
    monkeypatch.setattr(conformance, "TICK_SECONDS", 0.05)
    terms = buggy.Terms("apply", bug)
    game = replace(buggy.GAME, start=lambda _, *rest: buggy.start(terms, *rest))
    with pytest.raises(Nonconforming, match=problem):
        conformance.check(game)


def test_the_conformance_check_does_not_wait_for_a_rule_that_sleeps(monkeypatch):
    monkeypatch.setattr(conformance, "TICK_SECONDS", 0.02)
    wake = threading.Event()
    with pytest.raises(Nonconforming, match="Still running after 2 s"):
        conformance.check(replace(buggy.GAME, disguise=lambda *_: wake.wait()))
    wake.set()
