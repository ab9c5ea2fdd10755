from collections import Counter

import factory

from accounts.tests.factories import UserFactory
from leaderboard import tallies
from leaderboard.models import Standing


class StandingFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Standing
        skip_postgeneration_save = True

    user = factory.SubFactory(UserFactory)
    kind = "pig"
    period = "all"
    played = 1

    @factory.post_generation
    def tally(standing, *_):
        tallies.adjust(standing.kind, Counter(), tallies.marks([standing]))
