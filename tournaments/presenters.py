"""Tournaments as `/api/v1` shows them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count

from accounts.models import User
from accounts.serializers import present_user
from core.api.refusals import Conflict
from core.db.batches import one_by_one
from games.api.presenters import present_fairness
from games.models import Seat
from games.rules import registry
from tournaments import formats, record
from tournaments.models import Entrant, Pairing, Tournament

Json = dict[str, Any]


def present_tournaments(
    tournaments: Sequence[Tournament], viewer: User | None, site: str
) -> list[Json]:
    entrants = Entrant.objects.filter(tournament__in=tournaments).order_by()
    counts = dict(entrants.values_list("tournament").annotate(Count("pk")))
    undecided = Pairing.objects.filter(tournament__in=tournaments, decided=False)
    playing = dict(undecided.values_list("tournament").annotate(Count("pk")))
    own = {e.tournament_id: e for e in entrants.filter(user=viewer)} if viewer else {}
    live = Seat.objects.filter(user=viewer, live=True, game__tournament_key__in=list(own))
    games = dict(live.values_list("game__tournament_key", "game"))
    return [
        _tournament(each, site, revealed=each.over and each.pk not in playing)
        | {
            "players": counts.get(each.pk, 0),
            "games_left": playing.get(each.pk, 0),
            "you": _you(own[each.pk], games.get(each.pk)) if each.pk in own else None,
        }
        for each in tournaments
    ]


def present_standing(standing: formats.Standing, entrant: Entrant) -> Json:
    return {
        "rank": standing.rank,
        "user": present_user(entrant.user),
        "points": standing.points,
        "tiebreak": standing.tiebreak,
        "played": standing.played,
        "withdrawn": entrant.withdrawn or None,
    }


def present_pairing(pairing: Pairing) -> Json:
    return _pairing(pairing) | {"players": [present_user(e.user) for e in pairing.entrants]}


def lazy_record(tournament: Tournament, site: str) -> Json:
    [shown] = present_tournaments([tournament], None, site)
    if not shown["fairness"]["secret"]:
        advice = "This is only given once the tournament and all its games are over."
        raise Conflict(advice, "tournament_not_over")
    entrants = list(tournament.entrants.select_related("user"))
    number = {entrant.pk: index for index, entrant in enumerate(entrants)}
    pairings = tournament.pairings.select_related("game").defer("game__stored_match")
    return {
        "format": record.FORMAT,
        "tournament": shown,
        "players": [{"user": present_user(e.user), "nonce": e.nonce} for e in entrants],
        "pairings": (
            _pairing(pairing)
            | {
                "players": [number[key] for key in (pairing.first_id, pairing.second_id) if key],
                "fairness": pairing.game and present_fairness(pairing.game),
            }
            for pairing in one_by_one(pairings.order_by("round", "table"))
        ),
    }


def _tournament(tournament: Tournament, site: str, *, revealed: bool) -> Json:
    return {
        "id": tournament.pk,
        "name": tournament.name,
        "status": tournament.status,
        "end_reason": tournament.end_reason or None,
        "organiser": present_user(tournament.organiser),
        "kind": tournament.kind,
        "options": registry.with_defaults(tournament.kind, tournament.options),
        "format": tournament.format,
        "round": tournament.round,
        "rounds": tournament.rounds,
        "turn_seconds": tournament.turn_seconds,
        "starts_at": tournament.starts_at,
        "created_at": tournament.created_at,
        "public": tournament.public,
        "ranked": tournament.ranked,
        "url": f"{site}/tournaments/{tournament.pk}",
        "fairness": {
            "commitment": tournament.commitment,
            "secret": tournament.secret if revealed else None,
        },
    }


def _you(entrant: Entrant, game: object) -> Json:
    return {
        "nonce": entrant.nonce,
        "joined_at": entrant.joined_at,
        "withdrawn": entrant.withdrawn or None,
        "game": game,
    }


def _pairing(pairing: Pairing) -> Json:
    return {
        "round": pairing.round,
        "table": pairing.table,
        "game": pairing.game_id,
        "points": pairing.points if pairing.decided else None,
    }
