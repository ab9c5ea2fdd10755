"""What organisers and players ask of a tournament."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from rest_framework.exceptions import NotFound, PermissionDenied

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
from tournaments import formats, holds, news, results, rounds, terms, withdrawals
from tournaments.models import UNFINISHED, Entrant, Removal, Tournament, lock

Status, Withdrawal = Tournament.Status, Entrant.Withdrawal

TURN_SECONDS = 3 * 24 * 3600


class NoSuchTournament(NotFound):
    default_detail = gettext_lazy("There is no such tournament.")


def find(tournament_id: UUID) -> Tournament:
    found = Tournament.objects.filter(pk=tournament_id).select_related("organiser").first()
    if found is None:
        raise NoSuchTournament
    return found


def organised(*, tournament_id: UUID, user: User) -> Tournament:
    """Like `find`, but only for its organiser."""
    tournament = find(tournament_id)
    _require_organiser(tournament, user)
    return tournament


def listed(*, user: User | None, box: str) -> QuerySet[Tournament]:
    """The user's own tournaments, or the public ones of a status, newest first."""
    if box == "mine" and user:
        which = Q(organiser=user) | Q(pk__in=user.tournament_entries.values("tournament"))
    else:
        banned = Q(organiser__is_active=False, organiser__deleted_at=None)
        which = Q(public=True, unlisted=False, status=box) & ~banned
    found = Tournament.objects.filter(which).select_related("organiser")
    return found.order_by("-created_at", "-id")


def create(
    *,
    organiser: User,
    name: str,
    rules: AnyGame,
    options: Options,
    format: str,
    rounds: int | None = None,
    games: int = 1,
    table_size: int = 2,
    pause: bool = False,
    turn_seconds: int = TURN_SECONDS,
    starts_at: datetime | None = None,
    public: bool = False,
    ranked: bool = False,
) -> Tournament:
    programs.require_full(organiser)
    starting.require_open(rules)
    secret = new_secret()
    tournament = Tournament(
        name=name,
        organiser=organiser,
        kind=rules.kind,
        rules_version=rules.version,
        options=wire.dump(options),
        format=format,
        rounds=rounds,
        games=games,
        table_sizes=terms.table_sizes(rules, format, table_size),
        pause=pause,
        turn_seconds=turn_seconds,
        starts_at=starts_at,
        public=public,
        ranked=ranked,
        secret=secret,
        commitment=commitment_to(secret),
    )
    terms.require_sound(tournament, starting.Terms(rules, options))
    with transaction.atomic():
        own = accounts.lock_caller(organiser).organised
        require_room("unfinished tournaments", own.filter(status__in=UNFINISHED))
        tournament.save()
    return tournament


@transaction.atomic
def join(*, tournament_id: UUID, user: User, nonce: str = "") -> Tournament:
    user, tournament = accounts.lock_caller(user), _lock(tournament_id)
    entry = tournament.entrants.filter(user=user).first()
    if entry and not entry.withdrawn:
        return tournament
    if not tournament.takes_entries:
        raise _closed_error(tournament)
    if tournament.removals.filter(user=user).exists():
        raise PermissionDenied(_("The organiser has removed you from this tournament."), "removed")
    if entry:
        advice = _("You have withdrawn from this tournament, and cannot join it again.")
        raise Conflict(advice, "tournament_closed")
    blocks.require_none_between([user, tournament.organiser])
    if tournament.ranked and user.is_guest:
        raise PermissionDenied(_("This tournament is ranked. Sign up to join."), "ranked_game")
    if tournament.ranked and user.is_bot:
        advice = _("This tournament is ranked. A bot account cannot join.")
        raise PermissionDenied(advice, "ranked_game")
    players, most = tournament.entrants.count(), tournament.system.sizes[-1]
    if players >= most:
        advice = ngettext(
            "This tournament has its {count} player.",
            "This tournament has all its {count} players.",
            most,
        )
        raise Conflict(advice, "tournament_full")
    own = user.tournament_entries.filter(tournament__status__in=UNFINISHED, withdrawn="")
    require_room("tournament entries", own)
    late = tournament.status == Status.RUNNING
    tournament.entrants.create(user=user, nonce=nonce, late=late, number=players if late else None)
    news.changed(tournament.pk)
    return tournament


@transaction.atomic
def remove(*, tournament_id: UUID, user: User, username: str) -> Tournament:
    """The organiser removes somebody else, whose live game is played out."""
    tournament = _lock(tournament_id)
    _require_organiser(tournament, user)
    key = names.fold(username)
    if entrant := tournament.entrants.filter(user__username_key=key).first():
        _require_able_to_go(tournament, entrant)
        withdrawals.remove(tournament, entrant)
    elif not tournament.removals.filter(user__username_key=key).exists():
        raise _no_such_player(username)
    return tournament


@transaction.atomic
def readmit(*, tournament_id: UUID, user: User, username: str) -> Tournament:
    """The organiser takes a removal back. Before the start, the player must then join again."""
    tournament = _lock(tournament_id)
    _require_organiser(tournament, user)
    if tournament.over:
        raise _closed_error(tournament)
    key = names.fold(username)
    if removal := tournament.removals.filter(user__username_key=key).first():
        withdrawals.readmit(tournament, removal)
    elif not User.objects.filter(username_key=key).exists():
        raise _no_such_player(username)
    return tournament


def removed(*, tournament_id: UUID, user: User) -> QuerySet[Removal]:
    """For the organiser, those whom they have removed, the latest first."""
    tournament = organised(tournament_id=tournament_id, user=user)
    return tournament.removals.select_related("user").order_by("-id")


@transaction.atomic
def leave(*, tournament_id: UUID, user: User) -> Tournament:
    tournament = _lock(tournament_id)
    if entrant := tournament.entrants.filter(user=user).first():
        _require_able_to_go(tournament, entrant)
        withdrawals.withdraw(tournament, user, Withdrawal.LEFT)
    live = Seat.objects.filter(user=user, live=True, game__tournament_key=tournament.pk)
    for game_id in live.values_list("game", flat=True):
        with playing.locked(game_id) as game:
            # A larger table plays on after a seat is out.
            if not game.over and game.seat_of(user) in game.match.still_in:
                playing.withdraw(game, game.seats_of(user), "resigned")
    return tournament


def start(*, tournament_id: UUID, user: User) -> Tournament:
    """Starts the tournament, or the round that waits for the organiser, and its first few games.

    The worker starts the rest.
    """
    with transaction.atomic():
        tournament = _lock(tournament_id)
        _require_organiser(tournament, user)
        if tournament.over or tournament.outdated:
            raise _closed_error(tournament)
        if tournament.status == Status.OPEN:
            _require_ready(tournament)
            rounds.begin(tournament)
        elif tournament.pause and rounds.round_is_over(tournament):
            rounds.end_pause(tournament)
    rounds.advance(tournament_id)
    return find(tournament_id)


@transaction.atomic
def cancel(*, tournament_id: UUID, user: User | None = None) -> None:
    """Calls the tournament off. With no user, it is the staff who ask."""
    tournament = _lock(tournament_id)
    if user:
        _require_organiser(tournament, user)
    if tournament.status == Status.FINISHED:
        raise _closed_error(tournament)
    if not tournament.over:
        by = Tournament.Canceller.ORGANISER if user else Tournament.Canceller.STAFF
        rounds.cancel(tournament, Tournament.Ending.CALLED_OFF, by)


@transaction.atomic
def go_on(*, tournament_id: UUID) -> None:
    """For the staff: a held tournament goes on by the installed rules, as a friendly one."""
    holds.accept_new_rules(_lock(tournament_id))


@transaction.atomic
def rename(*, tournament_id: UUID, name: str) -> None:
    """Renames a tournament. It checks no permission, so it is only for the staff."""
    Tournament.objects.filter(pk=tournament_id).update(name=name, name_key=names.fold(name))
    news.changed(tournament_id)


def standings(tournament: Tournament) -> list[formats.Standing]:
    """Best first. Each row's `player` is the key of its entrant."""
    return results.standings(tournament)


def with_entrants(rows: Sequence[formats.Standing]) -> list[tuple[formats.Standing, Entrant]]:
    """Pairs each standing with its entrant, and skips any who has just left.

    It is apart from `standings`, so that a page loads only its own users.
    """
    entrants = Entrant.objects.select_related("user").in_bulk([row.player for row in rows])
    return [(row, entrants[row.player]) for row in rows if row.player in entrants]


def _lock(tournament_id: UUID) -> Tournament:
    if (tournament := lock(tournament_id)) is None:
        raise NoSuchTournament
    return tournament


def _require_able_to_go(tournament: Tournament, entrant: Entrant) -> None:
    """Once it is over, only a request that has already been granted can be repeated."""
    if tournament.over and not entrant.withdrawn:
        raise _closed_error(tournament)


def _no_such_player(username: str) -> NotFound:
    return NotFound(_("Nobody named {name} is in this tournament.", name=repr(username)))


def _require_organiser(tournament: Tournament, user: User) -> None:
    if tournament.organiser_id != user.pk:
        raise PermissionDenied(_("Only the organiser can do this."), "not_the_organiser")


def _require_ready(tournament: Tournament) -> None:
    players, fewest = tournament.entrants.count(), tournament.system.sizes[0]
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
