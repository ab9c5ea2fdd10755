"""A tournament's organiser and entrants may watch all its games, also the private ones."""

from django.db.models import Q
from django.dispatch import receiver

from accounts.models import User
from games.models import Game
from games.signals import admitting_spectator
from tournaments.models import Entrant, Tournament


@receiver(admitting_spectator)
def admit_members(game: Game, user: User, **_: object) -> bool:
    """Somebody who was removed keeps only their own games."""
    if not game.tournament_key:
        return False
    entries = Entrant.objects.filter(tournament=game.tournament_key, user=user)
    entered = entries.exclude(withdrawn=Entrant.Withdrawal.REMOVED).values("tournament")
    own = Tournament.objects.filter(Q(organiser=user) | Q(pk__in=entered))
    return own.filter(pk=game.tournament_key).exists()
