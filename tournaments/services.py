"""What organisers and players ask of a tournament."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from rest_framework.exceptions import NotFound, PermissionDenied, ValidationError

from accounts import blocks, names, programs
from accounts import services as accounts
from accounts.models import User
from core.api.refusals import Conflict, require_room
from core.i18n import gettext as _
from core.i18n import gettext_lazy, ngettext
from games.models import RulesGone, Seat
from games.rules import Options, registry, wire
from games.rules.chance import commitment_to, new_secret
from games.rules.interface import AnyGame
from games.services import playing, starting
from games.services.starting import Sitter
from games.translations import name_of
from tournaments import formats, rounds
from tournaments.models import UNFINISHED, Entrant, Tournament

Status, Withdrawal = Tournament.Status, Entrant.Withdrawal

TURN_SECONDS = 3 * 24 * 3600


class NoSuchTournament(NotFound):
    default_detail = gettext_lazy("There is no such tournament.")


def find(tournament_id: UUID) -> Tournament:
    found = Tournament.objects.filter(pk=tournament_id).select_related("organiser").first()
    if found is None:
        raise NoSuchTournament
    return found


def listed(*, user: User | None, box: str) -> QuerySet[Tournament]:
    """The user's own tournaments, or the public ones of a status, newest first."""
    if box == "mine" and user:
        which = Q(organiser=user) | Q(pk__in=user.tournament_entries.values("tournament"))
    else:
        which = Q(public=True, status=box)
    found = Tournament.objects.filter(which).select_related("organiser")
    return found.order_by("-created_at", "-id")


@transaction.atomic
def create(
    *,
    organiser: User,
    name: str,
    rules: AnyGame,
    options: Options,
    format: str,
    rounds: int | None = None,
    turn_seconds: int = TURN_SECONDS,
    starts_at: datetime | None = None,
    public: bool = False,
    ranked: bool = False,
) -> Tournament:
    programs.require_full(organiser)
    starting.require_open(rules)
    starting.require_seat_count(rules, 2, field="kind")
    if len(set(rules.sides_of(options, 2))) == 1:
        advice = _("In {game} the two players are on one side.", game=name_of(rules.kind))
        raise ValidationError({"kind": advice})
    if rounds and format != formats.SWISS:
        advice = _("A round robin has as many rounds as its players need.")
        raise ValidationError({"rounds": advice})
    if ranked and (reason := starting.why_unranked(rules, options, [Sitter(), Sitter()])):
        advice = _("This tournament cannot be ranked. {reason}", reason=_(reason.label))
        raise ValidationError({"ranked": advice})
    secret = new_secret()
    tournament = Tournament(
        name=name,
        organiser=accounts.lock_caller(organiser),
        kind=rules.kind,
        rules_version=rules.version,
        options=wire.dump(options),
        format=format,
        rounds=rounds,
        turn_seconds=turn_seconds,
        starts_at=starts_at,
        public=public,
        ranked=ranked,
        secret=secret,
        commitment=commitment_to(secret),
    )
    if tournament.keeps_its_time and not starts_at:
        advice = _("A ranked tournament with a clock of an hour or less needs a starting time.")
        raise ValidationError({"starts_at": advice})
    require_room("unfinished tournaments", organiser.organised.filter(status__in=UNFINISHED))
    tournament.save()
    return tournament


@transaction.atomic
def join(*, tournament_id: UUID, user: User, nonce: str = "") -> Tournament:
    user, tournament = accounts.lock_caller(user), _lock(tournament_id)
    if tournament.entrants.filter(user=user, withdrawn="").exists():
        return tournament
    if tournament.status != Status.OPEN or tournament.outdated:
        raise _closed_error(tournament)
    blocks.require_none_between([user, tournament.organiser])
    if tournament.ranked and user.is_guest:
        raise PermissionDenied(_("This tournament is ranked. Sign up to join."), "ranked_game")
    if tournament.ranked and user.is_bot:
        advice = _("This tournament is ranked. A bot account cannot join.")
        raise PermissionDenied(advice, "ranked_game")
    if tournament.entrants.count() >= (most := formats.SIZES[tournament.format][-1]):
        advice = ngettext(
            "This tournament has its {count} player.",
            "This tournament has all its {count} players.",
            most,
        )
        raise Conflict(advice, "tournament_full")
    own = user.tournament_entries.filter(tournament__status__in=UNFINISHED, withdrawn="")
    require_room("tournament entries", own)
    tournament.entrants.create(user=user, nonce=nonce)
    return tournament


@transaction.atomic
def remove(*, tournament_id: UUID, user: User, username: str) -> Tournament:
    """The organiser removes somebody else, whose live game is played out."""
    tournament = _lock(tournament_id)
    _require_organiser(tournament, user)
    named = tournament.entrants.filter(user__username_key=names.fold(username))
    if not named.exists():
        raise NotFound(_("Nobody named {name} is in this tournament.", name=repr(username)))
    _withdraw(tournament, named, Withdrawal.REMOVED)
    return tournament


@transaction.atomic
def leave(*, tournament_id: UUID, user: User) -> Tournament:
    tournament = _lock(tournament_id)
    _withdraw(tournament, tournament.entrants.filter(user=user), Withdrawal.LEFT)
    live = Seat.objects.filter(user=user, live=True, game__tournament_key=tournament.pk)
    for game_id in live.values_list("game", flat=True):
        with playing.locked(game_id) as game:
            if not game.over:
                playing.withdraw(game, game.seats_of(user), "resigned")
    return tournament


def start(*, tournament_id: UUID, user: User) -> Tournament:
    """Starts the tournament and its first few games. The worker starts the rest."""
    with transaction.atomic():
        tournament = _lock(tournament_id)
        _require_organiser(tournament, user)
        if tournament.over or tournament.outdated:
            raise _closed_error(tournament)
        if tournament.status == Status.OPEN:
            _require_ready(tournament)
            rounds.begin(tournament)
    rounds.start_games(tournament)
    return tournament


@transaction.atomic
def cancel(*, tournament_id: UUID, user: User | None = None) -> None:
    """Calls the tournament off. With no user, it is the staff or the server that asks."""
    tournament = _lock(tournament_id)
    if user:
        _require_organiser(tournament, user)
    if tournament.status == Status.FINISHED:
        raise _closed_error(tournament)
    if not tournament.over:
        rounds.end(tournament, Tournament.Ending.CALLED_OFF)


def rename(*, tournament_id: UUID, name: str) -> None:
    """Renames a tournament. It checks no permission, so it is only for the staff."""
    Tournament.objects.filter(pk=tournament_id).update(name=name)


def leave_all(*, user: User, only_ranked: bool = False) -> None:
    """Withdraws the user from unfinished tournaments, and cancels their own unstarted ones.

    Their games are left alone. A tournament that they organise goes on if it has started.
    """
    which = Q(pk__in=user.tournament_entries.values("tournament"))
    which = which & Q(ranked=True) if only_ranked else which | Q(organiser=user)
    unfinished = Tournament.objects.filter(which, status__in=UNFINISHED).order_by("pk")
    for tournament in unfinished.select_for_update(no_key=True):
        _withdraw(tournament, tournament.entrants.filter(user=user), Withdrawal.LEFT)
        if not only_ranked and (tournament.organiser_id, tournament.status) == (user.pk, "open"):
            rounds.end(tournament, Tournament.Ending.CALLED_OFF)


def standings(tournament: Tournament) -> list[formats.Standing]:
    # The results first: once there are any, no entrant is ever deleted.
    results = tournament.results()
    players = list(tournament.entrants.values_list("pk", flat=True))
    return formats.standings(tournament.format, players, results)


def with_entrants(rows: Sequence[formats.Standing]) -> list[tuple[formats.Standing, Entrant]]:
    """Pairs each standing with its entrant, and skips any who has just left.

    It is apart from `standings`, so that a page loads only its own users.
    """
    entrants = Entrant.objects.select_related("user").in_bulk([row.player for row in rows])
    return [(row, entrants[row.player]) for row in rows if row.player in entrants]


def _lock(tournament_id: UUID) -> Tournament:
    if (tournament := rounds.lock(tournament_id)) is None:
        raise NoSuchTournament
    return tournament


def _withdraw(locked: Tournament, entrants: QuerySet[Entrant], reason: str) -> None:
    still_in = entrants.filter(withdrawn="")
    if locked.status == Status.OPEN:
        entrants.delete()
    elif not locked.over:
        # Somebody who has left can still be removed, which also puts them out of the chat.
        (entrants if reason == Withdrawal.REMOVED else still_in).update(withdrawn=reason)
    elif still_in.exists():
        raise _closed_error(locked)


def _require_organiser(tournament: Tournament, user: User) -> None:
    if tournament.organiser_id != user.pk:
        raise PermissionDenied(_("Only the organiser can do this."), "not_the_organiser")


def _require_ready(tournament: Tournament) -> None:
    players, fewest = tournament.entrants.count(), formats.SIZES[tournament.format][0]
    if players < fewest:
        advice = ngettext(
            "It needs {count} player, and has {players}.",
            "It needs {count} players, and has {players}.",
            fewest,
            players=players,
        )
        raise Conflict(advice, "too_few_players")
    if tournament.keeps_its_time and tournament.starts_at and timezone.now() < tournament.starts_at:
        time = f"{tournament.starts_at:%Y-%m-%d %H:%M}"
        advice = _("It is ranked, so it starts by itself at {time} UTC.", time=time)
        raise Conflict(advice, "too_early")
    if not registry.has(tournament.kind):
        raise RulesGone(tournament.kind)


def _closed_error(tournament: Tournament) -> Conflict:
    # The worker cancels an outdated one as it starts, which may be a moment after the server.
    if tournament.outdated or tournament.end_reason == Tournament.Ending.RULES_CHANGED:
        advice = _("It was cancelled, because its options no longer fit the game's rules.")
        return Conflict(advice, "tournament_closed")
    said = {
        "running": _("This tournament has already started."),
        "finished": _("This tournament is over."),
        "cancelled": _("This tournament was cancelled."),
    }
    return Conflict(said[tournament.status], "tournament_closed")
