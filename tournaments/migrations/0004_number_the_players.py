"""Tournaments that have started keep the order of joining as their draw, and format 1.

It is apart from its neighbours because PostgreSQL alters no table that has pending writes.
"""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F

from accounts import names


def convert(apps: Apps, schema_editor: object) -> None:
    tournaments = apps.get_model("tournaments", "Tournament").objects
    tournaments.exclude(status="open").update(record_format=1)
    for key in list(tournaments.values_list("pk", flat=True)):
        tournament = tournaments.get(pk=key)
        tournaments.filter(pk=key).update(name_key=names.fold(tournament.name))
        if tournament.round:
            convert_pairings(tournament, convert_entrants(tournament))


def convert_entrants(tournament: Any) -> dict[int, int]:
    """Gives each entrant's number, by their key."""
    entrants = list(tournament.entrants.select_related("user").order_by("pk"))
    for number, entrant in enumerate(entrants):
        user = entrant.user
        entrant.number, entrant.banned = number, not (user.is_active or user.deleted_at)
        if entrant.withdrawn == "removed":
            unable = user.deleted_at or (tournament.ranked and user.is_bot)
            otherwise = "left" if unable else "banned" if entrant.banned else ""
            tournament.removals.create(user=user, otherwise=otherwise)
    tournament.entrants.bulk_update(entrants, ["number", "banned"])
    return {entrant.pk: entrant.number for entrant in entrants}


def convert_pairings(tournament: Any, numbers: dict[int, int]) -> None:
    pairings = list(tournament.pairings.annotate(ending=F("game__end_reason")))
    for each in pairings:
        each.players = [numbers[key] for key in (each.first_id, each.second_id) if key]
        each.status = status_of(each, tournament)
        if each.status == "forfeit":
            each.absent = [n for n, won in zip(each.players, each.points, strict=True) if not won]
        if each.game_id:
            outcome = {
                "game": str(each.game_id),
                "players": each.players,
                "points": each.points if each.decided else None,
                "late": [each.players[seat] for seat in each.late],
                "voided": each.status == "voided",
            }
            each.stored_outcomes = [outcome]
    fields = ["players", "status", "absent", "stored_outcomes"]
    tournament.pairings.bulk_update(pairings, fields, batch_size=100)


def status_of(pairing: Any, tournament: Any) -> str:
    if not pairing.decided:
        return "playing" if pairing.game_id else "waiting"
    if pairing.game_id:
        return "voided" if pairing.ending == "voided" else "played"
    if not pairing.second_id:
        return "bye"
    cut_short = tournament.status == "cancelled" and pairing.round == tournament.round
    return "cancelled" if cut_short and not any(pairing.points) else "forfeit"


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0003_draw_and_matches")]

    operations = [migrations.RunPython(convert)]
