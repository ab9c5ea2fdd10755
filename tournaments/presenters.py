"""Fills in the shapes from the rows."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Count
from django.utils import timezone

from accounts.models import User
from accounts.serializers import present_user
from games.models import Seat
from games.rules import registry
from tournaments import formats, results
from tournaments.models import UNDECIDED, Entrant, Outcome, Pairing, Removal, Tournament
from tournaments.shapes import (
    EntrantShape,
    OutcomeShape,
    PairingShape,
    StandingShape,
    TournamentFairnessShape,
    TournamentShape,
)


def present_tournaments(
    tournaments: Sequence[Tournament], viewer: User | None, site: str
) -> list[TournamentShape]:
    entrants = Entrant.objects.filter(tournament__in=tournaments).order_by()
    counts = dict(entrants.values_list("tournament").annotate(Count("pk")))
    undecided = Pairing.objects.filter(tournament__in=tournaments, status__in=UNDECIDED)
    playing = dict(undecided.values_list("tournament").annotate(Count("pk")))
    with_held_games = set(undecided.filter(game__held__gt="").values_list("tournament", flat=True))
    own = {e.tournament_id: e for e in entrants.filter(user=viewer)} if viewer else {}
    removals = Removal.objects.filter(tournament__in=tournaments, user=viewer)
    removed_from = set(removals.values_list("tournament", flat=True)) if viewer else set()
    live = Seat.objects.filter(user=viewer, live=True, game__tournament_key__in=list(own))
    games = dict(live.values_list("game__tournament_key", "game"))

    def present(each: Tournament) -> TournamentShape:
        players, sizes, version = counts.get(each.pk, 0), each.system.sizes, each.current_version
        paused = each.paused_until and each.paused_until > timezone.now()
        return TournamentShape(
            id=each.pk,
            name=each.name,
            status=each.status,
            end_reason=each.end_reason or None,
            cancelled_by=each.cancelled_by or None,
            organiser=present_user(each.organiser),
            kind=each.kind,
            rules_version=version,
            options=registry.with_defaults(each.kind, each.options, version),
            format=each.format,
            games=each.games,
            table_size=each.table_size,
            pause=each.pause,
            paused_until=each.paused_until if paused else None,
            waiting=_why_held(each) if each.held or each.pk in with_held_games else None,
            round=each.round,
            rounds=each.rounds,
            planned_rounds=_planned_rounds(each, players),
            turn_seconds=each.turn_seconds,
            starts_at=each.starts_at,
            created_at=each.created_at,
            public=each.public,
            ranked=each.ranked,
            url=f"{site}/tournaments/{each.pk}",
            fairness=TournamentFairnessShape(
                each.commitment, each.secret if each.over and each.pk not in playing else None
            ),
            players=players,
            min_players=sizes[0],
            max_players=sizes[-1],
            joinable=each.takes_entries and players < sizes[-1],
            games_left=playing.get(each.pk, 0),
            you=_you(own[each.pk], games.get(each.pk)) if each.pk in own else None,
            you_were_removed=each.pk in removed_from,
        )

    return [present(each) for each in tournaments]


def present_standing(standing: formats.Standing, entrant: Entrant) -> StandingShape:
    return StandingShape(
        rank=standing.rank,
        user=present_user(entrant.user),
        status=standing.status,
        draw=None if entrant.number is None else entrant.number + 1,
        points=float(standing.points),
        tiebreak=float(standing.tiebreak),
        by_tiebreak=standing.by_tiebreak,
        played=standing.played,
        late=entrant.late,
        counted=not standing.annulled,
        withdrawn=entrant.withdrawn or None,
    )


def present_pairings(tournament: Tournament, pairings: Sequence[Pairing]) -> list[PairingShape]:
    numbers = {player for pairing in pairings for player in pairing.players}
    seated = tournament.entrants.filter(number__in=numbers).select_related("user")
    users = {entrant.number: present_user(entrant.user) for entrant in seated}
    struck_out = results.struck_out(tournament)
    lines = formats.bracket(tournament.rounds or 0) if tournament.system.eliminates else None
    return [
        PairingShape(
            round=each.round,
            table=each.table,
            status=each.status,
            players=[users[player] for player in each.players],
            points=list(each.points) if each.decided else None,
            game=each.game_id,
            games=[outcome.game for outcome in each.outcomes],
            outcomes=[_outcome(outcome, each.players) for outcome in each.outcomes],
            wins=results.wins(each),
            absent=[player in each.absent for player in each.players],
            counted=struck_out.isdisjoint(each.players),
            slot=lines.index(each.players[0]) // 2**each.round if lines else None,
            by_draw=each.by_draw,
        )
        for each in pairings
    ]


def _outcome(outcome: Outcome, players: Sequence[int]) -> OutcomeShape:
    won = dict(zip(outcome.players, outcome.points or (), strict=False))
    if not won:
        status = "playing"
    elif outcome.voided:
        status = "voided"
    else:
        status = "played" if any(won.values()) else "abandoned"
    return OutcomeShape(
        game=outcome.game,
        status=status,
        points=[won.get(player, 0.0) for player in players] if status == "played" else None,
        timed_out=[player in outcome.late for player in players],
    )


def _you(entrant: Entrant, game: UUID | None) -> EntrantShape:
    return EntrantShape(entrant.nonce, entrant.joined_at, entrant.withdrawn or None, game)


def _why_held(tournament: Tournament) -> str:
    installed = registry.has(tournament.kind, tournament.rules_version)
    return "rules_changed" if installed else "not_installed"


def _planned_rounds(tournament: Tournament, players: int) -> int | None:
    if tournament.round:
        return tournament.rounds
    system = tournament.system
    return system.round_count(players, tournament.rounds) if players in system.sizes else None
