"""Whether a game that other code stored can go on under the installed rules. Nothing here writes.

A game's row names the code that last checked it. Under any other code its stored state means
nothing, and its log is the truth.
"""

import threading
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from django.db import Error, models

from core.db.batches import one_by_one
from games.overruns import SetAside
from games.rules import fingerprints, record, wire
from games.rules.engine import Match
from games.rules.guard import TookTooLong

if TYPE_CHECKING:
    from games.models import Game

MAX_REMEMBERED = 1000
UNDECIDED = (SetAside, TookTooLong)
"""Raised while a game is set aside. A replay that ran too long proves nothing, so it is retried."""


class Hold(models.TextChoices):
    """Why a game waits."""

    MISSING = "missing", "Its rules are not installed"
    LOG = "log", "It no longer replays"
    FINGERPRINT = "fingerprint", "It replays, but its rules have changed"


class Verdict(NamedTuple):
    match: Match | None
    """The game as its log gives it, if it replays."""
    hold: Hold | None = None
    fingerprint: str = fingerprints.UNKNOWN
    """Of the installed rules, if it was asked for and the game replays."""
    seq: int | None = None
    """The first entry that differs."""
    problem: str = ""
    """How it differs. This can show what is hidden from the players."""


_remembered: dict[tuple[object, ...], Verdict] = {}
_lock = threading.Lock()


def verdict_on(game: "Game") -> Verdict:
    """Remembered, so that asking before the game is locked spares a replay under the lock."""
    if not game.installed:
        return Verdict(None, Hold.MISSING)
    key = game.pk, game.seq, game.fingerprint, game.installed_code
    if (verdict := _remembered.get(key)) is None:
        verdict = judge(game, with_fingerprint=not game.over)
        with _lock:
            _remembered[key] = verdict
            if len(_remembered) > MAX_REMEMBERED:
                del _remembered[next(iter(_remembered))]
    return verdict


def judge(game: "Game", *, with_fingerprint: bool) -> Verdict:
    """Replays the game. Only one that has moves to come needs the same fingerprint as well."""
    log = game.log.filter(seq__lte=game.seq).order_by("seq")
    entries = one_by_one(log.values("seq", "seat", "action", "events"))
    seq, seats = 0, len(game.places)
    try:
        options = game.guard.run(wire.parse_options, game.rules, game.options)
        history = record.replay(game.rules, options, seats, game.chance, entries, game.guard)
        for entry, reached in history:
            seq, match = min(entry.seq + 1, game.seq), reached
        _require_as_stored(match, game)
    except (Error, *UNDECIDED):
        raise
    except record.Tampered as difference:
        return Verdict(None, Hold.LOG, seq=seq, problem=difference.problem)
    except Exception as error:
        return Verdict(None, Hold.LOG, seq=seq, problem=f"{type(error).__name__}: {error}")
    if not with_fingerprint:
        return Verdict(match)
    fingerprint = fingerprints.fingerprint_of(game.rules, options, seats)
    changed = fingerprints.differ(game.fingerprint, fingerprint)
    return Verdict(match, Hold.FINGERPRINT if changed else None, fingerprint)


def stored_ending(game: "Game") -> Match | None:
    """A finished game's stored state, if it still fits the rules and gives the logged result.

    Finished games are too many to replay after each upgrade, or even for each list.
    """
    with suppress(Exception):
        match = Match.load(game.rules, game.stored_match, game.guard)
        _require_as_stored(match, game)
        logged = [game.result.get(key) or [] for key in ("ranks", "scores")]
        given = [[p.rank for p in match.placings], [p.score for p in match.placings]]
        same_result = given == logged and match.table_lost == game.result.get("lost", False)
        if same_result and match.dump() == game.stored_match and not _has_other_rules(game):
            return match
    return None


def _has_other_rules(game: "Game") -> bool:
    terms = game.rules, game.parsed_options, len(game.places)
    return bool(game.fingerprint) and fingerprints.differ(
        game.fingerprint, fingerprints.fingerprint_of(*terms)
    )


def _require_as_stored(match: Match, game: "Game") -> None:
    """Checks what the log does not show: who is in, on which side and awaited, and their views."""
    stored = game.bare_match
    if (match.left, list(match.sides)) != (stored.left, list(stored.sides)):
        raise record.Tampered("Other seats are out of the game, or on other sides.")
    if sum(1 << seat for seat in match.awaited) != game.awaiting:
        raise record.Tampered(f"After it, the rules now wait for the seats {match.awaited}.")
    match.view(None)
    for seat in range(match.seats):
        match.view(seat)
        match.legal_actions(seat)
