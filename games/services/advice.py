"""Hints during a game, and the analysis after it."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from uuid import UUID

import numpy as np
from django.conf import settings
from rest_framework.exceptions import APIException, PermissionDenied

from accounts.models import User
from core.api.refusals import Unavailable
from core.db.batches import one_by_one
from core.i18n import gettext as _
from games import replays
from games.bots import analysis, roster, search, thinker
from games.bots.interface import Advice, Situation
from games.bots.tables import NotReady, Tables, on_behalf_of
from games.bots.thinker import NoAnswer
from games.models import Game, RulesChanged
from games.rules import Action, record
from games.services import playing, reading
from games.translations import name_of

BUILDS_A_MINUTE = 5
"""For one user. Pig alone has 200 tables."""
HINT_SECONDS = 10
"""More than a bot has, since a hint shares a process of low priority with many requests."""

_tables_in = cache(Tables)


class NotSolved(APIException):
    status_code = 422


def tables() -> Tables:
    most = BUILDS_A_MINUTE if settings.THROTTLE else math.inf
    return _tables_in(Path(settings.DATA_DIR) / "tables", most)


def searched(game: Game, seat: int, rng: np.random.Generator) -> Action | None:
    """The search's move, or None if a search would see a secret. Raises NoAnswer."""
    question = game.guard.run(search.pose, game.match, game.parsed_options, seat, rng)
    return thinker.answer(question) if question else None


def hint(*, game_id: UUID, user: User) -> Advice:
    game = reading.visible_game(game_id=game_id, user=user)
    seat = playing.own_seat(game, user)
    if not game.allows_hints:
        raise PermissionDenied(_("There are no hints in a ranked game."), "ranked_game")
    if game.tournament_key and not game.over:
        raise PermissionDenied(_("There are no hints in a tournament."), "tournament_game")
    playing.require_turn(game, seat)
    if "expert" not in roster.levels_of(game.kind, game.rules_version):
        raise NotSolved(_("{game} has no expert to ask.", game=name_of(game.kind)), "no_hint")
    # Seeded from what the player knows, so that asking again gives the same hint.
    rng = np.random.default_rng([game.pk.int, game.seq])
    if not roster.has_own_expert(game.kind, game.rules_version):
        try:
            action = searched(game, seat, rng)
        except NoAnswer:
            advice = _("The expert found no move in time. Try again in a few seconds.")
            raise Unavailable(advice, "solving", wait=2) from None
        if action is None:
            raise NotSolved(_("The expert cannot advise here without seeing a secret."), "no_hint")
        return Advice(action)
    situation = Situation.of(game.match, game.parsed_options, seat)
    with _once_solved(), on_behalf_of(user.pk):
        asked = (game.kind, situation, tables(), rng, game.rules_version)
        return game.guard.run(roster.advise, *asked, seconds=HINT_SECONDS)


def analyse(game: Game) -> list[analysis.SeatReport]:
    return deque(analysing(game), maxlen=1).pop()


def analysing(game: Game) -> Iterator[list[analysis.SeatReport]]:
    """Analyses the game as the result is iterated. A refusal is raised by the call itself."""
    game.guard.admit()
    game.require_own_rules()
    if not game.checked and replays.verdict_on(game).hold:
        raise RulesChanged(over=game.over)
    options, bots = game.parsed_options, roster.bots_of(game.kind, game.rules_version)
    solution, recipe = bots.solution, roster.recipe_for(game.kind, options, game.rules_version)
    if solution is None or recipe is None:
        name = name_of(game.kind)
        advice = (
            _("{game} has no exact analysis: it is not solved for these options.", game=name)
            if solution
            else _("{game} has no exact analysis: this server has no solver for it.", game=name)
        )
        raise NotSolved(advice, "no_analysis")
    with _once_solved(), on_behalf_of(game.places[0].user):
        table = tables().get(recipe)
    log = one_by_one(game.log.order_by("seq").values("seq", "seat", "action", "events"))
    history = record.replay(game.rules, options, len(game.places), game.chance, log)
    return analysis.analysing(solution, table, options, history, bots.unit)


@contextmanager
def _once_solved() -> Iterator[None]:
    try:
        yield
    except NotReady:
        advice = _("The expert is still working this game out. Try again in a few seconds.")
        raise Unavailable(advice, "solving", wait=2) from None
