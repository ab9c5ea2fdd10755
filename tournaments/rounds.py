"""Runs a tournament: starts it on time, pairs each round, and starts the games.

Each step is one short transaction that checks, under the tournament's lock, that it is still due.
So a kill loses nothing, racing workers repeat nothing, and no move waits for a whole round.
"""

from collections.abc import Sequence
from itertools import islice
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from core.db.batches import one_by_one
from games.models import Game, Origin
from games.rules import registry
from games.services import starting
from notifications import bulletins
from notifications.notices import NewsShape
from tournaments import formats
from tournaments.models import Entrant, Pairing, Tournament
from tournaments.record import points_of, secret_of_game

Status, Ending = Tournament.Status, Tournament.Ending

TABLES_AT_ONCE = 10


def due(limit: int) -> list[UUID]:
    undecided = Pairing.objects.filter(tournament=OuterRef("pk"), decided=False)
    has_work = ~Exists(undecided) | Exists(undecided.filter(game=None))
    installed = Q(pk__in=[])
    for rules in registry.every_version():
        installed |= Q(kind=rules.kind, rules_version=rules.version)
    found = Tournament.objects.filter(
        Q(status=Status.OPEN, starts_at__lte=timezone.now())
        | Q(has_work, installed, status=Status.RUNNING)
    )
    return list(found.order_by("created_at").values_list("pk", flat=True)[:limit])


def advance(tournament_id: UUID) -> bool:
    """Takes the next few steps, and says whether there may be more."""
    tournament = Tournament.objects.get(pk=tournament_id)
    if tournament.status == Status.OPEN:
        _start_on_time(tournament_id)
        tournament.refresh_from_db()
    elif tournament.status == Status.RUNNING and _round_is_over(tournament):
        _pair_next_round(tournament)
    start_games(tournament)
    # One that no longer fits its rules stays due, and must not keep the worker spinning.
    return tournament.terms is not None


def outdated(limit: int) -> list[UUID]:
    """Open tournaments that no longer fit their game's rules."""
    waiting = one_by_one(Tournament.objects.filter(status=Status.OPEN).order_by("pk"))
    return list(islice((each.pk for each in waiting if each.outdated), limit))


@transaction.atomic
def cancel_outdated(tournament_id: UUID) -> None:
    if (locked := lock(tournament_id)) and locked.outdated:
        end(locked, Ending.RULES_CHANGED)


def lock(tournament_id: UUID) -> Tournament | None:
    """Locks the tournament. Take this lock after any user's, and before any game's."""
    return Tournament.objects.filter(pk=tournament_id).select_for_update(no_key=True).first()


def begin(locked: Tournament) -> None:
    entrants = list(locked.entrants.all())
    locked.rules_version = locked.current_version
    locked.status = Status.RUNNING
    locked.rounds = formats.round_count(locked.format, len(entrants), locked.rounds)
    _open_round(locked, _tables(locked, entrants))


def end(locked: Tournament, reason: Tournament.Ending) -> None:
    played_out = reason in (Ending.COMPLETED, Ending.NO_PAIRING)
    locked.rules_version = locked.current_version
    locked.status = Status.FINISHED if played_out else Status.CANCELLED
    locked.end_reason = reason
    locked.save()
    locked.pairings.filter(decided=False, game=None).update(decided=True, points=[0.0, 0.0])
    if not played_out:
        _tell_of_cancellation(locked)


def start_games(tournament: Tournament) -> None:
    """Starts the round's next few games, unless its rules are missing or no longer fit it."""
    if not (terms := tournament.terms):
        return
    waiting = tournament.pairings.filter(decided=False, game=None).order_by("table")
    for pairing in waiting.select_related("first__user", "second__user")[:TABLES_AT_ONCE]:
        _start_a_game(tournament, pairing, terms)


def record_result(game: Game) -> None:
    """Saves a finished game's points. For a voided game, that takes them back."""
    events = game.log.get(seq=game.seq).events
    late = [e["seat"] for e in events if e["type"] == "withdrew" and e["reason"] == "timed_out"]
    Pairing.objects.filter(game=game).update(decided=True, points=points_of(game.match), late=late)


@transaction.atomic
def _start_on_time(tournament_id: UUID) -> None:
    locked = lock(tournament_id)
    if not (locked and locked.status == Status.OPEN):
        return
    if locked.starts_at and locked.starts_at <= timezone.now():
        if locked.outdated:
            end(locked, Ending.RULES_CHANGED)
        elif locked.entrants.count() in formats.SIZES[locked.format]:
            begin(locked)
        else:
            end(locked, Ending.TOO_FEW)


def _tell_of_cancellation(tournament: Tournament) -> None:
    users = set(tournament.entrants.filter(withdrawn="").values_list("user", flat=True))
    if tournament.end_reason != Ending.CALLED_OFF:
        users.add(tournament.organiser_id)
    news = NewsShape(
        "tournament",
        tournament=tournament.pk,
        kind=tournament.kind,
        event="cancelled",
        end_reason=tournament.end_reason,
    )
    bulletins.post(users, news)


def _round_is_over(tournament: Tournament) -> bool:
    return not tournament.pairings.filter(decided=False).exists()


def _pair_next_round(seen: Tournament) -> None:
    """Opens the next round. A Swiss pairing can be slow, so it is made before taking the lock."""
    entrants, last = list(seen.entrants.all()), seen.round == seen.rounds
    still_in = [entrant.pk for entrant in entrants if not entrant.withdrawn]
    late = set() if last else _timed_out_twice(seen) & set(still_in)
    for entrant in entrants:
        if entrant.pk in late:
            entrant.withdrawn = Entrant.Withdrawal.TIMED_OUT
    tables = None if last else _tables(seen, entrants)
    with transaction.atomic():
        locked = lock(seen.pk)
        if not locked or (locked.status, locked.round) != (Status.RUNNING, seen.round):
            return
        # Nobody comes back, so the same count means the same players.
        if locked.entrants.filter(withdrawn="").count() == len(still_in):
            locked.entrants.filter(pk__in=late).update(withdrawn=Entrant.Withdrawal.TIMED_OUT)
            _open_round(locked, tables)


def _timed_out_twice(tournament: Tournament) -> set[int]:
    """Those who timed out in each of their last two games."""
    running: dict[int, int] = {}
    games = tournament.pairings.exclude(game=None).order_by("round")
    for *players, late in games.values_list("first", "second", "late"):
        for seat, player in enumerate(players):
            running[player] = running.get(player, 0) + 1 if seat in late else 0
    return {player for player, count in running.items() if count >= 2}


def _tables(tournament: Tournament, entrants: Sequence[Entrant]) -> list[formats.Table] | None:
    if tournament.format == formats.ROUND_ROBIN:
        return formats.round_robin([entrant.pk for entrant in entrants], tournament.round + 1)
    return formats.swiss([e.pk for e in entrants if not e.withdrawn], tournament.results())


def _open_round(locked: Tournament, tables: Sequence[formats.Table] | None) -> None:
    if tables is None:
        end(locked, Ending.COMPLETED if locked.round == locked.rounds else Ending.NO_PAIRING)
        return
    locked.round += 1
    locked.save()
    Pairing.objects.bulk_create(
        Pairing(
            tournament=locked,
            round=locked.round,
            table=number,
            first_id=first,
            second_id=second[0] if second else None,
            decided=not second,
            points=[] if second else [formats.BYE_POINTS[locked.format]],
        )
        for number, (first, *second) in enumerate(tables, 1)
    )


@transaction.atomic
def _start_a_game(tournament: Tournament, pairing: Pairing, terms: starting.Terms) -> None:
    """Starts a pairing's game, or awards a forfeit if a player has withdrawn."""
    lock(tournament.pk)
    row = Pairing.objects.filter(pk=pairing.pk, decided=False, game=None)
    withdrawn = row.values_list("first__withdrawn", "second__withdrawn").first()
    if withdrawn is None:
        return
    if any(withdrawn):
        row.update(decided=True, points=[float(not gone) for gone in withdrawn])
        return
    game = starting.start(
        rules=terms.rules,
        options=terms.options,
        sitters=[
            starting.Sitter(entrant.user, nonce=entrant.nonce) for entrant in pairing.entrants
        ],
        secret=secret_of_game(tournament.secret, pairing.round, pairing.table),
        public=tournament.public,
        turn_seconds=tournament.turn_seconds,
        tournament_key=tournament.pk,
        friendly=not tournament.ranked,
        origin=Origin.TOURNAMENT,
    )
    row.update(game=game)
    if game.over:
        # Some rules let the deal alone decide, and that was before this row named the game.
        record_result(game)
