"""Time alone erases no name from a result, and takes nobody out of what is still to come."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from config.tests.api import Api, expect, start_game
from games.models import Game
from server.ops import cleanup
from tournaments.tests.helpers import organise, organise_in_order, play_out, scores


@pytest.fixture
def gus(db):
    return Api.new_user("gus", kind="guest")


def removed_guests():
    """Runs the cleanup as if every guest had been away for 61 days."""
    guests = User.objects.filter(kind=User.Kind.GUEST)
    guests.update(joined_at=timezone.now() - timedelta(days=61))
    for guest in guests:
        guest.sessions.all().delete()
    before = guests.filter(is_active=True).count()
    list(cleanup.clean({name: timedelta(days) for name, days in cleanup.USUAL_DAYS.items()}))
    return before - guests.filter(is_active=True).count()


def test_a_guest_who_did_nothing_is_deleted(gus):
    assert (removed_guests(), User.objects.count()) == (1, 0)


def test_a_guest_who_played_keeps_their_name(ana, gus):
    game = ana.resign(start_game("pig", ana, gus))
    Game.objects.update(updated_at=timezone.now() - timedelta(99))
    assert removed_guests() == 0
    assert ana.game(game["id"])["seats"] == game["seats"]


def test_a_champion_by_forfeit_keeps_their_name(ana, ben, gus):
    path = organise_in_order(ana, gus, ana, ben)
    for player in (ana, ben):
        player.send_json(f"{path}/leave")
    play_out(path, ana)
    before = scores(ana, path)
    assert (before[0][1], gus.user.seats.count(), removed_guests()) == ("gus", 0, 0)
    assert scores(ana, path) == before


def test_a_tournament_keeps_its_guests_until_it_is_cancelled_unplayed(ana, gus):
    path = organise(ana, gus, start=False)
    assert removed_guests() == 0
    assert (ana.fetch(path)["status"], ana.fetch(path)["players"]) == ("open", 1)
    expect(204, ana.delete(path))
    assert removed_guests() == 1


@pytest.mark.parametrize("role", ["host", "invitee"])
def test_an_invite_keeps_its_guests_while_it_is_pending(ana, gus, role):
    host, other = (gus, ana) if role == "host" else (ana, gus)
    path = f"/invites/{host.send_json('/invites', 201, kind='pig', to=[other.name])['id']}"
    assert (removed_guests(), ana.fetch(path)["status"]) == (0, "pending")
    expect(204, ana.delete(path))
    assert removed_guests() == 1
