from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from uuid import NAMESPACE_OID, UUID, uuid5

from django.conf import settings
from django.db import transaction
from rest_framework.exceptions import ValidationError

from accounts import blocks, friends
from accounts import services as accounts
from accounts.models import User
from core.api.refusals import Conflict, require_room
from core.i18n import gettext as _
from core.i18n import ngettext
from games.models import Commitment, Game, Origin, Place, Seat
from games.overruns import GameGuard
from games.ranking import Unranked
from games.rules import Options, fingerprints, registry, wire
from games.rules.chance import commitment_to, new_secret
from games.rules.engine import Match, Progress
from games.rules.interface import AnyGame
from games.services import playing, repeats
from games.translations import name_of


@dataclass(frozen=True)
class Sitter:
    user: User | None = None
    bot: str | None = None
    nonce: str = ""
    chose: bool = True
    may_be_away: bool = False
    """They may miss the start. Only such a seat comes under the no-show rule."""


class Terms(NamedTuple):
    rules: AnyGame
    options: Options


def new_commitment(*, user: User) -> str:
    secret = new_secret()
    with transaction.atomic():
        made = Commitment.objects.create(commitment=commitment_to(secret), secret=secret, user=user)
        if settings.THROTTLE:
            # Drop the oldest. A user cannot delete a commitment, so a refusal would last for days.
            newest_first = user.commitments.order_by("-created_at").values_list("pk", flat=True)
            surplus = list(newest_first[settings.CAPS["unused commitments"] :])
            Commitment.objects.filter(pk__in=surplus).delete()
    return made.commitment


def take_secret(*, user: User, commitment: str | None) -> str:
    """The secret behind the user's commitment, which is now used up; or else a new one."""
    if not commitment:
        return new_secret()
    held = user.commitments.filter(pk=commitment.lower())
    row = held.first()
    if row is None or not held.delete()[0]:
        raise ValidationError(
            {"commitment": _("This commitment is not yours, or was already used.")}
        )
    return row.secret


def require_room_for_a_game(user: User) -> None:
    require_room("active games", Seat.objects.filter(user=user, live=True, chose=True))


def is_open(rules: AnyGame) -> bool:
    return rules.kind.lower() not in settings.CLOSED_KINDS


def require_open(rules: AnyGame) -> None:
    if not is_open(rules):
        advice = _("This server takes no new games of {game}.", game=name_of(rules.kind))
        raise Conflict(advice, "kind_closed")


def require_seat_count(rules: AnyGame, seats: int, *, field: str) -> None:
    if seats not in rules.seats:
        fewest, most = rules.seats[0], rules.seats[-1]
        values = {"game": name_of(rules.kind), "seats": seats}
        if fewest == most:
            advice = ngettext(
                "{game} needs {count} seat, and this makes {seats}.",
                "{game} needs {count} seats, and this makes {seats}.",
                most,
                **values,
            )
        else:
            advice = _(
                "{game} needs {fewest} to {most} seats, and this makes {seats}.",
                fewest=fewest,
                most=most,
                **values,
            )
        raise ValidationError({field: advice})


def fitting_terms(
    kind: str, version: int | None, stored: wire.Json, seats: int, *, ranked: bool = False
) -> Terms | None:
    """A table that was chosen earlier, or None if its rules are missing or no longer allow it.

    With no version, the newest is meant. A table promised as `ranked` must still be rankable.
    """
    if not registry.has(kind, version):
        return None
    rules = registry.get(kind, version)
    try:
        options = wire.parse_options(rules, stored)
    except wire.Malformed:
        return None
    if seats not in rules.seats:
        return None
    if ranked and why_unranked(rules, options, [Sitter()] * seats, pairs_at_limit=lambda _: set()):
        return None
    return Terms(rules, options)


def why_unranked(
    rules: AnyGame,
    options: Options,
    sitters: Sequence[Sitter],
    *,
    friendly: bool = False,
    pairs_at_limit: Callable[[list[UUID]], set[repeats.Pair]] = repeats.pairs_at_limit,
) -> Unranked | None:
    """A sitter with neither a user nor a bot is an open seat, which counts as a full user."""
    users = [sitter.user for sitter in sitters if sitter.user]
    holds = {
        Unranked.FRIENDLY: friendly,
        Unranked.ALONE: len(sitters) < 2 or len(set(users)) < len(users),
        Unranked.COOPERATIVE: len(set(rules.sides_of(options, len(sitters)))) == 1,
        Unranked.BOT: any(sitter.bot for sitter in sitters) or any(u.is_bot for u in users),
        Unranked.OPTIONS: not (
            rules.rankable(options) and rules.rankable_with(options, len(sitters))
        ),
        Unranked.UNASKED: not all(sitter.chose for sitter in sitters),
        Unranked.GUEST: any(user.kind != User.Kind.FULL for user in users),
    }
    if reason := next((reason for reason in holds if holds[reason]), None):
        return reason
    ids = [user.pk for user in users]
    return Unranked.REPEATED if repeats.pairs_of(ids) & pairs_at_limit(ids) else None


def settle_ranking(
    rules: AnyGame, options: Options, sitters: Sequence[Sitter], *, friendly: bool = False
) -> Unranked | None:
    """Like `why_unranked`, but no other start can change the answer until the transaction ends."""

    def counted_under_lock(users: list[UUID]) -> set[repeats.Pair]:
        repeats.lock(users)
        return repeats.pairs_at_limit(users)

    return why_unranked(
        rules, options, sitters, friendly=friendly, pairs_at_limit=counted_under_lock
    )


@transaction.atomic
def start_alone(
    *,
    user: User,
    rules: AnyGame,
    options: Options,
    bots: Sequence[str] = (),
    public: bool = False,
    commitment: str | None = None,
    nonce: str = "",
) -> Game:
    require_seat_count(rules, 1 + len(bots), field="bots")
    user = accounts.lock_caller(user)
    if commitment and nonce:
        # The same commitment, nonce and terms are a request whose answer was lost.
        terms = {"kind": rules.kind, "options__in": wire.stored_forms(options), "public": public}
        made = Game.objects.filter(commitment=commitment.lower(), invite_key=None, **terms).first()
        asked = [(user.pk, None, nonce), *((None, level, "") for level in bots)]
        if made and [(p.user, p.bot, p.nonce) for p in made.places] == asked:
            return made
    require_room_for_a_game(user)
    return start(
        rules=rules,
        options=options,
        sitters=[Sitter(user, nonce=nonce), *(Sitter(bot=level) for level in bots)],
        secret=take_secret(user=user, commitment=commitment),
        public=public,
    )


@transaction.atomic
def start(
    *,
    rules: AnyGame,
    options: Options,
    sitters: Sequence[Sitter],
    secret: str | None = None,
    public: bool = False,
    turn_seconds: int | None = None,
    invite_key: UUID | None = None,
    friendly: bool = False,
    origin: Origin = Origin.API,
    tournament_key: UUID | None = None,
) -> Game:
    if not (invite_key or tournament_key):
        require_open(rules)
    if not tournament_key:
        blocks.require_none_between(sitter.user for sitter in sitters)
        unasked = [sitter.user for sitter in sitters if sitter.user and not sitter.chose]
        for host in (sitter.user for sitter in sitters if sitter.user and sitter.chose):
            friends.require_open_to(host, unasked)
    secret = secret or new_secret()
    reason = settle_ranking(rules, options, sitters, friendly=friendly)
    game = Game(
        kind=rules.kind,
        rules_version=rules.version,
        options=wire.dump(options),
        fingerprint=fingerprints.remembered(rules, options, len(sitters)) or fingerprints.UNKNOWN,
        checked_with=registry.digest(rules.kind, rules.version),
        ranked=reason is None,
        unranked_reason=reason.value if reason else None,
        public=public,
        secret=secret,
        commitment=commitment_to(secret),
        turn_seconds=turn_seconds,
        invite_key=invite_key,
        tournament_key=tournament_key,
        origin=origin.value,
    )
    game.places = [Place(s.user.pk if s.user else None, s.bot, s.nonce) for s in sitters]
    game.save(force_insert=True)
    Seat.objects.bulk_create(
        Seat(
            game=game,
            index=index,
            created_at=game.created_at,
            user=sitter.user,
            bot=sitter.bot or "",
            chose=sitter.chose,
            may_be_away=sitter.may_be_away,
        )
        for index, sitter in enumerate(sitters)
    )
    # A game that fails to start is never stored, so its terms are set aside in its place.
    terms = GameGuard(uuid5(NAMESPACE_OID, f"{rules.kind} {options} {len(sitters)}"), rules.kind)
    match, events = Match.start(rules, options, len(sitters), game.chance, terms)
    playing.append(game, Progress(replace(match, guard=game.guard), events))
    if not game.fingerprint:
        transaction.on_commit(lambda: _store_fingerprint(game), robust=True)
    return game


def _store_fingerprint(game: Game) -> None:
    """The first game on its terms has it taken after the commit, so that no lock waits for it."""
    taken = fingerprints.fingerprint_of(game.rules, game.parsed_options, len(game.places))
    Game.objects.filter(pk=game.pk).update(fingerprint=taken)
