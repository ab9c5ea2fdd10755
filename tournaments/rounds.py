"""Runs a tournament: starts it on time, makes the draw, pairs each round, and ends it.

Each step is one short transaction that checks, under the tournament's lock, that it is still due.
So a kill loses nothing, racing workers repeat nothing, and no move waits for a whole round.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import chain, islice
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from core.db.batches import one_by_one
from tournaments import formats, holds, news, pairings, results
from tournaments.models import UNDECIDED, Entrant, Pairing, Tournament, lock

Status, Ending = Tournament.Status, Tournament.Ending

TABLES_AT_ONCE = 10
LONGEST_PAUSE = timedelta(days=7)


def due(limit: int) -> list[UUID]:
    now, own = timezone.now(), Pairing.objects.filter(tournament=OuterRef("pk"))
    unpaused = Q(paused_until=None) | Q(paused_until__lte=now)
    needs_a_round = ~Exists(own.filter(status__in=UNDECIDED)) & unpaused
    needs_a_game = Exists(own.filter(status=Pairing.Status.WAITING))
    found = Tournament.objects.filter(
        Q(status=Status.OPEN, starts_at__lte=now)
        | Q(needs_a_round | needs_a_game, status=Status.RUNNING)
    ).order_by("created_at")
    ready = (each.pk for each in one_by_one(found) if not each.held or holds.own_terms(each))
    return list(islice(ready, limit))


def advance(tournament_id: UUID) -> bool:
    """Takes the next few steps. There may always be more, so it answers True."""
    tournament = Tournament.objects.get(pk=tournament_id)
    if tournament.status == Status.OPEN:
        _start_on_time(tournament_id)
        tournament.refresh_from_db()
    elif tournament.status == Status.RUNNING and round_is_over(tournament):
        _close_round(tournament)
    pairings.start_waiting(tournament, TABLES_AT_ONCE)
    return True


def outdated(limit: int) -> list[UUID]:
    """Open tournaments that no longer fit their game's rules."""
    waiting = one_by_one(Tournament.objects.filter(status=Status.OPEN).order_by("pk"))
    return list(islice((each.pk for each in waiting if each.outdated), limit))


@transaction.atomic
def cancel_outdated(tournament_id: UUID) -> None:
    if (locked := lock(tournament_id)) and locked.outdated:
        cancel(locked, Ending.RULES_CHANGED)


def begin(locked: Tournament) -> None:
    """Makes the draw, and pairs the first round."""
    joined = list(locked.entrants.all())
    drawn = [joined[n] for n in formats.draw_order(locked.secret, [e.nonce for e in joined])]
    for number, entrant in enumerate(drawn):
        entrant.number = number
    Entrant.objects.bulk_update(drawn, ["number"])
    locked.rules_version = locked.current_version
    locked.status = Status.RUNNING
    locked.rounds = locked.system.round_count(len(drawn), locked.rounds)
    _open_round(locked, locked.system.tables([formats.Player()] * len(drawn), []))


def round_is_over(tournament: Tournament) -> bool:
    return not tournament.pairings.filter(status__in=UNDECIDED).exists()


def end_pause(locked: Tournament) -> None:
    locked.paused_until = timezone.now()
    locked.save()


def cancel(locked: Tournament, reason: Tournament.Ending, by: str = "") -> None:
    """Games that have started are played out. `by` is a `Canceller`, unless the server did it."""
    for pairing in pairings.lock_round(locked):
        if pairing.status == Pairing.Status.WAITING:
            pairings.call_off(pairing)
            pairing.save()
    locked.rules_version, locked.cancelled_by = locked.current_version, by
    _end(locked, Status.CANCELLED, reason)
    news.cancelled(locked, by=by or None)


@transaction.atomic
def _start_on_time(tournament_id: UUID) -> None:
    locked = lock(tournament_id)
    if not (locked and locked.status == Status.OPEN):
        return
    if locked.starts_at and locked.starts_at <= timezone.now():
        if locked.outdated:
            cancel(locked, Ending.RULES_CHANGED)
        elif locked.entrants.count() in locked.system.sizes:
            begin(locked)
        else:
            cancel(locked, Ending.TOO_FEW)


def _close_round(seen: Tournament) -> None:
    """Opens the next round, or pauses before it. Pairing can be slow, so it precedes the lock."""
    if seen.paused_until and seen.paused_until > timezone.now():
        return
    past, last = results.history(seen), seen.round == seen.rounds
    basis = _basis(past.entrants, [p.points for p in past.pairings if p.round == seen.round])
    # In format 1, the last round withdrew nobody.
    late = [] if last and seen.record_format == 1 else _timed_out_twice(past)
    for entrant in late:
        entrant.withdrawn = Entrant.Withdrawal.TIMED_OUT
    tables = None if last else seen.system.tables(past.players, past.pairings)
    with transaction.atomic():
        locked = lock(seen.pk)
        if not locked or (locked.status, locked.round) != (Status.RUNNING, seen.round):
            return
        points = [formats.exact(pairing.points) for pairing in pairings.lock_round(locked)]
        if not all(points) or basis != _basis(locked.entrants.order_by("number"), points):
            return
        if late:
            Entrant.objects.bulk_update(late, ["withdrawn"])
            news.removed(locked, [entrant.user_id for entrant in late], by="clock")
        if tables and _waits_for_organiser(locked):
            locked.paused_until = locked.paused_until or timezone.now() + LONGEST_PAUSE
            locked.save()
            news.changed(locked.pk)
        else:
            _open_round(locked, tables)


def _basis(entrants: Iterable[Entrant], points: Sequence[formats.Points | None]) -> object:
    """What the next round's tables rest on, and can change while they are worked out."""
    return [(entrant.pk, entrant.withdrawn) for entrant in entrants], points


def _waits_for_organiser(locked: Tournament) -> bool:
    over = locked.paused_until and locked.paused_until <= timezone.now()
    return locked.pause and not over and locked.organiser.is_active


def _timed_out_twice(past: results.History) -> list[Entrant]:
    """Those still in who timed out in each of their last two games."""
    running = Counter[int]()
    for game in chain.from_iterable(pairing.outcomes for pairing in past.pairings):
        for player in game.players:
            running[player] = running[player] + 1 if player in game.late else 0
    return [e for n, e in enumerate(past.entrants) if running[n] >= 2 and not e.withdrawn]


def _open_round(locked: Tournament, tables: Sequence[formats.Table] | None) -> None:
    if tables is None:
        _finish(locked)
        return
    locked.round, locked.paused_until = locked.round + 1, None
    locked.save()
    rows = [
        Pairing(tournament=locked, round=locked.round, table=number, players=list(players))
        for number, players in enumerate(tables, 1)
    ]
    byes = [row for row in rows if len(row.players) == 1]
    for row in byes:
        row.status, row.points = Pairing.Status.BYE, [float(locked.system.bye_points)]
    Pairing.objects.bulk_create(rows)
    resting = locked.entrants.filter(number__in=[row.players[0] for row in byes], withdrawn="")
    news.byes(locked, list(resting.values_list("user", flat=True)))


def _finish(locked: Tournament) -> None:
    played_out = locked.round == locked.rounds
    _end(locked, Status.FINISHED, Ending.COMPLETED if played_out else Ending.NO_PAIRING)
    users = dict(locked.entrants.values_list("pk", "user"))
    news.finished(locked, {users[row.player]: row.rank for row in results.standings(locked)})


def _end(locked: Tournament, status: Tournament.Status, reason: Tournament.Ending) -> None:
    locked.status, locked.end_reason = status, reason
    locked.paused_until, locked.held = None, False
    locked.save()
