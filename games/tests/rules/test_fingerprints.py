import sys
import threading
from dataclasses import replace
from importlib import import_module

import pytest

from games.catalog.pig import rules as pig
from games.rules import Outcome, Step, fingerprints, registry, wire
from games.rules.digests import digest_of
from games.rules.fingerprints import fingerprint_of
from games.tests.rules import buggy


def of_pig(terms=None, **changes):
    game = replace(pig.GAME, **changes)
    return fingerprint_of(game, wire.parse_options(game, terms), 2)


@pytest.mark.parametrize(
    ("kind", "options", "seats", "stored"),
    [
        ("pig", {}, 2, "e5d2b6874c027ad1"),
        ("pig", {"winning_score": 10_000}, 2, "44e6835d59cfce6d"),
        ("yahtzee", {}, 3, "4bf113734d8a7579"),
        ("cucumbers", {}, 4, "2f3d4a6eb9072568"),
    ],
)
def test_stored_fingerprints_still_hold(kind, options, seats, stored):
    """If this fails, an upgrade would hold every live game. Never change these values."""
    game = registry.get(kind, 1)
    assert fingerprint_of(game, wire.parse_options(game, options), seats) == stored


class MoreOptions(pig.PigOptions, frozen=True):
    colour: str = "red"


@pytest.mark.parametrize(
    "harmless",
    [
        {"legal_actions": lambda state, seat: [*pig.legal_actions(state, seat)][::-1]},
        {"options": MoreOptions},
        {"version": 2, "name": "Hog", "view": lambda state, seat: state},
    ],
)
def test_what_alters_no_log_alters_no_fingerprint(harmless):
    assert of_pig(**harmless) == of_pig()


@pytest.mark.parametrize("target", [100, 10_000])
def test_the_final_scoring_counts_even_where_no_sample_ends(target):
    def doubled(state):
        return replace(pig.outcome(state), scores=[2 * score for score in state.scores])

    options = {"winning_score": target}
    assert of_pig(options, outcome=doubled) != of_pig(options)


def test_what_follows_a_resignation_counts():
    assert of_pig(withdraw=lambda state, *_: Step(state.but(scores=(0, 0)))) != of_pig()


def test_who_may_see_an_action_counts():
    def secretly(state, seat, action, chance):
        return replace(pig.apply(state, seat, action, chance), action_audience=[seat])

    assert of_pig(apply=secretly) != of_pig()


def test_rules_that_raise_or_never_end_have_a_fingerprint_too():
    moves = []

    def endless(state, *_):
        moves.append(1)
        return Step(state)

    found = {of_pig(), of_pig(apply=endless), of_pig(outcome=lambda state: Outcome([1 / 0]))}
    assert (len(found - {fingerprints.UNKNOWN}), len(moves)) == (3, fingerprints.MOVES)


def test_rules_that_get_stuck_have_none(monkeypatch):
    monkeypatch.setattr(fingerprints, "PATIENCE_SECONDS", 0.01)
    release = threading.Event()
    game = replace(buggy.GAME, apply=lambda *_: release.wait())
    assert fingerprint_of(game, game.options(), 2) == fingerprints.UNKNOWN
    release.set()


@pytest.mark.parametrize(
    ("entry", "file", "counts"),
    [
        ("alone", "alone.py", True),
        ("boxed.rules", "boxed/scoring/table.py", True),
        ("boxed.rules", "boxed/static/map.json", True),
        ("boxed.rules", "boxed/static/board.js", False),
        ("boxed.rules", "boxed/locale/fr.po", False),
        ("boxed.rules", "boxed/how-to-play.md", False),
        ("boxed.rules", "alone.py", False),
    ],
)
def test_the_digest_covers_what_can_alter_the_rules(tmp_path, monkeypatch, entry, file, counts):
    def append(name):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        with (tmp_path / name).open("a") as stream:
            stream.write("#\n")

    for name in ("alone.py", "boxed/__init__.py", "boxed/rules.py"):
        append(name)
    monkeypatch.syspath_prepend(tmp_path)
    module = import_module(entry)
    before = digest_of(pig.GAME, module)
    append(file)
    after = digest_of(pig.GAME, module)
    for name in ("alone", "boxed", "boxed.rules"):
        sys.modules.pop(name, None)
    assert (before != after) == counts
