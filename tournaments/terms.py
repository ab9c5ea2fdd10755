"""The terms on which no fair tournament can be held. Each is refused when it is made."""

from contextlib import suppress
from itertools import islice

from rest_framework.exceptions import ValidationError

from core.i18n import gettext as _
from games.rules import IllegalAction
from games.rules.chance import Chance
from games.rules.engine import Match
from games.rules.guard import RulesFailed, TookTooLong
from games.rules.interface import AnyGame
from games.services import starting
from games.services.starting import Sitter, Terms
from games.translations import name_of
from tournaments import formats
from tournaments.models import Tournament, has_sides

FIRST_MOVES_TRIED = 100


def table_sizes(rules: AnyGame, format: str, most: int) -> list[int]:
    """The sizes of table that the game can seat, up to the largest that was asked for."""
    if most > 2 and not formats.FORMATS[format].takes_tables:
        raise ValidationError({"table_size": _("Only a Swiss can have tables of three or more.")})
    starting.require_seat_count(rules, most, field="table_size" if most > 2 else "kind")
    return [seats for seats in rules.seats if 2 <= seats <= most]


def require_sound(tournament: Tournament, terms: Terms) -> None:
    _require_fitting_format(tournament)
    for seats in tournament.table_sizes:
        _require_fair_game(tournament, terms, seats)
    if tournament.keeps_its_time and tournament.pause:
        advice = _("A ranked tournament with a clock of an hour or less cannot pause.")
        raise ValidationError({"pause": advice})
    if tournament.keeps_its_time and not tournament.starts_at:
        advice = _("A ranked tournament with a clock of an hour or less needs a starting time.")
        raise ValidationError({"starts_at": advice})


def _require_fitting_format(tournament: Tournament) -> None:
    if tournament.rounds and not tournament.system.takes_rounds:
        advice = _("This format has as many rounds as its players need.")
        raise ValidationError({"rounds": advice})
    if tournament.games > 1 and tournament.table_size > 2:
        advice = _("A match is between two players. A larger table plays one game.")
        raise ValidationError({"games": advice})


def _require_fair_game(tournament: Tournament, terms: Terms, seats: int) -> None:
    game = name_of(terms.rules.kind)
    if has_sides(terms, seats):
        if seats == 2:
            advice = _("In {game} the two players are on one side.", game=game)
            raise ValidationError({"kind": advice})
        advice = _("In {game} the players at a larger table are on sides.", game=game)
        raise ValidationError({"table_size": advice})
    if _ends_at_will(terms, seats):
        advice = _("With these options, one player can end the game at will.")
        raise ValidationError({"options": advice})
    if tournament.ranked and (reason := starting.why_unranked(*terms, [Sitter()] * seats)):
        advice = _("This tournament cannot be ranked. {reason}", reason=_(reason.label))
        raise ValidationError({"ranked": advice})


def _ends_at_will(terms: Terms, seats: int) -> bool:
    """Whether the very first move can stop the game early, which nobody else has agreed to."""
    chance = Chance("0" * 64, [""] * seats)
    # A bug in the rules is not the organiser's mistake. It shows when a game meets it.
    with suppress(RulesFailed, TookTooLong, IllegalAction):
        match = Match.start(*terms, seats, chance).match
        moves = ((seat, action) for seat in match.awaited for action in match.legal_actions(seat))
        return any(
            match.play(seat, action, chance).match.end_reason == "ended_early"
            for seat, action in islice(moves, FIRST_MOVES_TRIED)
        )
    return False
