import pytest
from django.contrib import admin
from django.urls import reverse

from accounts.models import User
from accounts.tests.factories import PASSWORD
from config.tests.api import Api, start_game
from games.models import Game
from invites.models import Invite
from leaderboard.models import Standing


def page(row, view="change"):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{view}", args=[row.pk])


@pytest.mark.parametrize("model", admin.site._registry, ids=lambda model: model.__name__)
def test_every_list_search_and_page_opens(staff, ana, ben, model):
    ana.resign(start_game("pig", ana, ben))
    listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    urls = [listing, f"{listing}?q=ana", *map(page, model.objects.all())]
    assert {staff.get(url).status_code for url in urls} == {200}


@pytest.mark.parametrize("listing", ["games/game", "invites/invite", "leaderboard/standing"])
def test_search_finds_a_players_rows(staff, ana, ben, cleo, listing):
    ana.resign(start_game("pig", ana, ben))
    found = [
        staff.get(f"/admin/{listing}/?q={q}").context["cl"].result_count for q in ("ben", "cleo")
    ]
    assert found == [3 if "standing" in listing else 1, 0]


def test_secrets_and_hands_show_only_once_the_game_is_over(staff, ana, ben, known_secret):
    invite = ana.send_json("/invites", 201, kind="cucumbers", to=["ben"])
    assert known_secret not in staff.get(page(Invite.objects.get())).text
    ben.send_json(f"/invites/{invite['id']}/accept")
    game = Game.objects.get()
    live = staff.get(page(game)).text
    assert ("Round 1 began" in live, "was dealt" in live, known_secret in live) == (
        True,
        False,
        False,
    )
    ana.resign(game.pk)
    over = staff.get(page(game)).text
    assert ("was dealt" in over, known_secret in over) == (True, True)


@pytest.mark.parametrize(
    "probe",
    [
        "games/game/?secret__startswith=0",
        "games/game/?stored_match__icontains=15",
        "invites/invite/?secret__gt=8",
        "invites/invite/?game__secret__gt=8",
        "accounts/user/?seats__game__secret__gt=8",
    ],
)
def test_a_filter_cannot_spell_out_a_secret(staff, probe):
    assert staff.get(f"/admin/{probe}").status_code == 400


def test_the_offered_filters_work(staff, ana):
    ana.send_json("/games", 201, kind="yahtzee")
    listing = staff.get("/admin/games/game/?status__exact=active&kind=yahtzee&ranked__exact=0")
    assert listing.context["cl"].result_count == 1


def test_play_is_read_only(staff, ana, ben):
    ana.resign(start_game("pig", ana, ben))
    for row in (Game.objects.get(), Invite.objects.get(), Standing.objects.first()):
        assert [staff.post(page(row, view)).status_code for view in ("change", "delete")] == [
            403,
            403,
        ]


@pytest.mark.parametrize("twin", ["Caro", "ｃａｒｏ"])
def test_a_look_alike_name_is_refused(staff, ana, twin):
    Api.new_user("caro")
    new = {"username": twin, "password1": PASSWORD, "password2": PASSWORD}
    for response in (
        staff.post("/admin/accounts/user/add/", new),
        staff.post(page(ana.user), {"username": twin, "is_active": "on"}),
    ):
        assert list(response.context["adminform"].form.errors) == ["username"]


def test_a_renamed_user_signs_in_by_the_new_name(staff, ana):
    staff.post(page(ana.user), {"username": "Anna", "is_active": "on"})
    Api().send_json("/auth/login", username="anna", password=PASSWORD)


def test_a_new_password_revokes_the_users_tokens(staff, ana):
    new = {"password1": "another long one", "password2": "another long one"}
    staff.post(f"/admin/accounts/user/{ana.user.pk}/password/", new)
    assert User.objects.get(username="ana").check_password("another long one")
    assert ana.get("/me").status_code == 401


def test_a_game_is_found_by_its_short_name(staff, ana, ben):
    game, _ = (Game.objects.get(pk=start_game("pig", ana, ben)) for _ in range(2))
    for text in (str(game), str(game.pk)[:8].upper(), str(game.pk)):
        listing = staff.get("/admin/games/game/", {"q": text})
        assert list(listing.context["cl"].result_list) == [game]


def test_a_banned_member_of_staff_cannot_sign_in(client, db):
    User.objects.create_superuser("boss", PASSWORD, is_active=False)
    client.post("/admin/login/", {"username": "boss", "password": PASSWORD})
    assert "_auth_user_id" not in client.session
