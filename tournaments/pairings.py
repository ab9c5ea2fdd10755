"""The life of one pairing: its games start one after another, until it is decided.

A pairing's row is locked after its tournament's, and after its game's when that ends. So the end
of a game never waits for a whole tournament.
"""

from collections.abc import Sequence

from django.db import transaction

from games.models import Game, Origin
from games.services import starting
from tournaments import formats, holds, news, results
from tournaments.models import Entrant, Outcome, Pairing, Tournament, lock
from tournaments.record import secret_of_game

Status = Pairing.Status


def start_waiting(tournament: Tournament, limit: int) -> None:
    """Starts that many of the games that are due, unless the tournament is held."""
    waiting = list(tournament.pairings.filter(status=Status.WAITING).order_by("table")[:limit])
    if waiting and (terms := holds.check(tournament, {len(each.players) for each in waiting})):
        for pairing in waiting:
            _go_on(pairing, terms)


def record_result(game: Game) -> None:
    """Adds a finished game to its pairing. For a voided game, that takes its points back."""
    if not (pairing := _lock_pairing_of(game)):
        return
    pairing.outcomes = [
        _outcome_of(game, each.players) if each.game == game.pk else each
        for each in pairing.outcomes
    ]
    if pairing.outcomes[-1].points is not None:
        # Read only now: whoever ends a round or the tournament holds its pairings' locks.
        _settle(Tournament.objects.get(pk=pairing.tournament_id), pairing)
    pairing.save()


def lock_round(locked: Tournament) -> list[Pairing]:
    """Keeps any game's end or void from changing the current round until the commit."""
    current = locked.pairings.filter(round=locked.round).order_by("table")
    return list(current.select_for_update(no_key=True))


def call_off(pairing: Pairing) -> None:
    pairing.status, pairing.points = Status.CANCELLED, [0.0] * len(pairing.players)


@transaction.atomic
def _go_on(seen: Pairing, terms: starting.Terms) -> None:
    """Starts a pairing's next game, or awards a forfeit if a player has withdrawn."""
    tournament = lock(seen.tournament_id)
    row = Pairing.objects.filter(pk=seen.pk, status=Status.WAITING)
    pairing = row.select_for_update(no_key=True).first()
    if not (tournament and pairing):
        return
    seated = tournament.entrants.filter(number__in=pairing.players).select_related("user")
    entrants = {entrant.number: entrant for entrant in seated}
    pairing.absent = [player for player in pairing.players if entrants[player].withdrawn]
    _settle(tournament, pairing)
    news.changed(tournament.pk)
    if pairing.decided:
        pairing.save()
        return
    number = len(pairing.outcomes) + 1
    players = tournament.system.seats(tuple(pairing.players), number, pairing.absent)
    game = _start_game(tournament, pairing, number, [entrants[n] for n in players], terms)
    pairing.status, pairing.game = Status.PLAYING, game
    pairing.outcomes = [*pairing.outcomes, Outcome(game.pk, list(players))]
    pairing.save()
    if game.over:
        # Some rules let the deal alone decide, and that was before this row named the game.
        record_result(game)
    if tournament.paused_until:
        # A void has reopened the round. The pause begins afresh when that is over.
        tournament.paused_until = None
        tournament.save()


def _start_game(
    tournament: Tournament,
    pairing: Pairing,
    number: int,
    entrants: Sequence[Entrant],
    terms: starting.Terms,
) -> Game:
    return starting.start(
        rules=terms.rules,
        options=terms.options,
        sitters=[starting.Sitter(entrant.user, nonce=entrant.nonce) for entrant in entrants],
        secret=secret_of_game(tournament.secret, pairing.round, pairing.table, number),
        public=tournament.public,
        turn_seconds=tournament.turn_seconds,
        tournament_key=tournament.pk,
        friendly=not tournament.ranked,
        origin=Origin.TOURNAMENT,
    )


def _lock_pairing_of(game: Game) -> Pairing | None:
    rows = Pairing.objects.select_for_update(no_key=True)
    if (latest := rows.filter(game=game).first()) or game.end_reason != "voided":
        return latest
    # An earlier game of a match is named only in the JSON.
    own = rows.filter(tournament=game.tournament_key)
    return own.filter(stored_outcomes__icontains=str(game.pk)).first()


def _outcome_of(game: Game, players: list[int]) -> Outcome:
    ranks = None if game.result.get("lost") else game.result["ranks"]
    voided = game.end_reason == "voided"
    # At a larger table a seat can time out long before the end.
    between_moves = game.log.filter(move=None).values_list("events", flat=True)
    late = [
        players[event["seat"]]
        for events in ([] if voided else between_moves)
        for event in events
        if event["type"] == "withdrew" and event["reason"] == "timed_out"
    ]
    return Outcome(
        game=game.pk,
        players=players,
        points=[float(share) for share in formats.shares(ranks)] if ranks else [0.0] * len(players),
        late=late,
        moved=[player for player, place in zip(players, game.places, strict=True) if place.moves],
        voided=voided,
    )


def _settle(tournament: Tournament, pairing: Pairing) -> None:
    """Gives a pairing with no game in play its status and its points."""
    system, outcomes = tournament.system, results.ended(pairing.outcomes)
    superseded = pairing.round < tournament.round
    # In a knockout, the points of such a round say who went on, and that stands.
    if not (superseded and system.eliminates):
        closed = superseded or tournament.status == Tournament.Status.FINISHED
        points = system.points(tuple(pairing.players), outcomes, pairing.absent, closed=closed)
        pairing.points = [float(share) for share in points or ()]
        pairing.by_draw = bool(points) and system.eliminates and _is_level(pairing)
    if pairing.points:
        pairing.status = Status.PLAYED if outcomes else Status.FORFEIT
    elif tournament.over:
        call_off(pairing)
    else:
        pairing.status = Status.WAITING
    if pairing.decided and outcomes and all(game.voided for game in outcomes):
        pairing.status = Status.VOIDED


def _is_level(pairing: Pairing) -> bool:
    """Whether neither wins nor a forfeit tell its two players apart."""
    gone = set(pairing.absent).union(*(outcome.late for outcome in pairing.outcomes))
    return len(set(results.wins(pairing))) == 1 and len(gone) != 1
