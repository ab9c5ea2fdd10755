import factory

from accounts.tests.factories import UserFactory
from leaderboard.models import Standing


class StandingFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Standing

    user = factory.SubFactory(UserFactory)
    kind = "pig"
    period = "all"
    played = 1
