"""What the export, the deletion of an account and the cleanup do with tournaments."""

from datetime import timedelta
from io import StringIO

from django.core.management import call_command
from django.utils import timezone

from accounts import removal
from accounts.models import User
from config.tests.api import Api
from tournaments.models import Removal, Tournament
from tournaments.tests.helpers import organise, organise_in_order, people, statuses


def test_the_export_has_ones_own_draws_and_removals(ana, ben):
    players = people(4)
    late = organise(ana, *players, format="swiss", rounds=2)
    ben.send_json(f"{late}/join")
    closed = organise(ana, ben, players[0], start=False)
    for name in ("ben", "p0"):
        ana.send_json(f"{closed}/leave", username=name)
    export = ben.fetch("/me/export")
    assert export["tournament_entries"] == [
        {"tournament": late[-36:], "draw": 5, "late": True, "banned": False}
    ]
    assert export["tournament_removals"] == [{"tournament": closed[-36:]}]


def test_a_deleted_player_stays_removed_but_cannot_be_let_back(ana, ben, cleo):
    path = organise_in_order(ana, ben, cleo)
    ana.send_json(f"{path}/leave", username="cleo")
    removal.erase(user=cleo.user)
    name = User.objects.get(pk=cleo.user.pk).username
    assert ana.everything(f"{path}/removed") == []
    ana.send_json(f"{path}/readmit", username=name)
    assert statuses(ana, path) == [(1, "ben", "playing"), (None, name, "removed")]


def test_removals_keep_neither_an_idle_guest_nor_an_unplayed_tournament(ana, ben):
    guest = Api.new_user("visitor", kind="guest")
    kept, dropped = organise(ana, guest, start=False), organise(ana, ben, start=False)
    ana.send_json(f"{kept}/leave", username="visitor")
    ana.send_json(f"{dropped}/leave", username="ben")
    ana.delete(dropped)
    long_ago = timezone.now() - timedelta(days=401)
    Tournament.objects.filter(pk=dropped[-36:]).update(created_at=long_ago)
    User.objects.filter(pk=guest.user.pk).update(joined_at=long_ago)
    guest.user.sessions.all().delete()
    call_command("cleanup", stdout=StringIO())
    assert [str(each.pk) for each in Tournament.objects.all()] == [kept[-36:]]
    assert (User.objects.filter(pk=guest.user.pk).exists(), Removal.objects.count()) == (False, 0)
