"""Works out whether a table will be ranked, and enforces its host's wish for a ranked game."""

from collections.abc import Sequence

from rest_framework.exceptions import PermissionDenied, ValidationError

from accounts.models import User
from core.i18n import gettext as _
from games.ranking import Unranked
from games.rules import Options
from games.rules.interface import AnyGame
from games.services.starting import Sitter, settle_ranking, why_unranked
from invites.models import Invite


def foresee(
    *,
    host: User | None,
    rules: AnyGame,
    options: Options,
    to: Sequence[User | None] = (),
    open_seats: int = 0,
    bots: Sequence[str] = (),
    ranked: bool | None = None,
    **_other_terms: object,
) -> Unranked | None:
    """Why a table that is not yet made would be unranked, if so. No host counts as a guest."""
    people = [host or User(kind=User.Kind.GUEST), *to, *[None] * open_seats]
    sitters = [*map(Sitter, people), *(Sitter(bot=level) for level in bots)]
    return why_unranked(rules, options, sitters, friendly=ranked is False)


def require_rankable(reason: Unranked | None) -> None:
    if reason:
        refusal = _("This table cannot be ranked. {reason}", reason=_(reason.label))
        raise ValidationError({"ranked": refusal})


def require_welcome(invite: Invite, user: User) -> None:
    """Refuses a seat at a `ranked_only` table, unless the game would then be ranked."""
    if not (invite.ranked_only and invite.terms):
        return
    people = [user, *(s.user for s in invite.seats.all() if s.user and s.user != user)]
    open_seats = [Sitter()] * (len(invite.seats.all()) - len(people))
    sitters = [*map(Sitter, people), *open_seats]
    if reason := settle_ranking(*invite.terms, sitters):
        raise PermissionDenied(_why_unwelcome(reason), "ranked_game")


def _why_unwelcome(reason: Unranked) -> str:
    if reason == Unranked.GUEST:
        return _("This table is for a ranked game. Sign up to take a seat.")
    if reason == Unranked.REPEATED:
        return _(
            "This table is for a ranked game. {reason} "
            "Try again later, or ask for a friendly game.",
            reason=_(reason.label),
        )
    return _("This table is for a ranked game. You would unrank it.")
