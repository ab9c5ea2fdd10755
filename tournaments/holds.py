"""A tournament is played to its end by the rules that it began with, or it is held.

A version's number does not show an edit in place, so it keeps its rules' fingerprints too.
"""

from collections.abc import Iterable

from django.db import transaction

from core.api.refusals import Conflict
from games.models import Game
from games.rules.fingerprints import differ, fingerprint_of
from games.services.starting import Terms
from tournaments import news
from tournaments.models import Tournament


def own_terms(tournament: Tournament) -> Terms | None:
    """Its terms, if the installed rules are those that it began with. Ask with no lock held."""
    if not (terms := tournament.terms):
        return None
    pinned = _pinned(tournament).items()
    changed = any(differ(was, fingerprint_of(*terms, int(seats))) for seats, was in pinned)
    return None if changed else terms


def check(tournament: Tournament, table_sizes: Iterable[int]) -> Terms | None:
    """The terms for its next games, at tables of these sizes. With none, it is held."""
    terms, pinned = own_terms(tournament), _pinned(tournament)
    if terms:
        pinned = pinned | {str(seats): fingerprint_of(*terms, seats) for seats in table_sizes}
    if (not terms, pinned) != (tournament.held, tournament.fingerprints):
        with transaction.atomic():
            # The staff may have accepted the new rules meanwhile.
            as_seen = {"status": Tournament.Status.RUNNING, "held": tournament.held}
            row = Tournament.objects.filter(pk=tournament.pk, **as_seen)
            row.update(held=not terms, fingerprints=pinned)
            news.changed(tournament.pk)
    return terms


def accept_new_rules(locked: Tournament) -> None:
    if not (locked.held and locked.terms):
        raise Conflict("It is not held, or the installed rules do not fit it.", "not_held")
    # An unknown fingerprint differs from none, and the next games replace it.
    locked.fingerprints = dict.fromkeys(locked.fingerprints, "")
    locked.held = locked.ranked = False
    locked.save()
    news.changed(locked.pk)


def _pinned(tournament: Tournament) -> dict[str, str]:
    """One that began before there were fingerprints goes by its games, which have gained them."""
    if tournament.fingerprints or tournament.record_format > 1:
        return dict(tournament.fingerprints)
    games = Game.objects.filter(pairing__tournament=tournament).exclude(fingerprint="")
    return {"2": games.values_list("fingerprint", flat=True).last() or ""}
