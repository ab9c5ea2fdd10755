import re
from datetime import timedelta
from functools import partial
from io import StringIO

import pytest
import time_machine
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts import join_links, removal
from accounts.models import JoinLink, User
from accounts.tests.factories import PASSWORD, UserFactory
from config.tests.api import Api, at_once, expect, refusal
from server.tests.test_backups import restore_in_place

ADMIN = "/admin/accounts/joinlink"
SHUT_OUT = (403, "members_only")


@pytest.fixture(autouse=True)
def closed(db, settings):
    settings.MEMBERS_ONLY = True


def new_code(**terms):
    return join_links.make(**terms)[1]


def register(code, username="dora", client=None):
    body = {"username": username, "password": PASSWORD, "join_code": code}
    return (client or Api()).post("/auth/register", json=body)


def as_guest(code, client=None):
    return (client or Api()).post("/auth/guest", json={"join_code": code})


def check(code):
    return Api().post("/auth/join-link/check", json={"join_code": code})


def run(*arguments):
    call_command(*arguments, verbosity=0, stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue()


def days_later(days):
    return time_machine.travel(timezone.now() + timedelta(days=days))


@pytest.mark.parametrize("door", [register, as_guest])
def test_a_link_makes_one_member(ana, door):
    link, code = join_links.make()
    expect(204, check(code))
    joined = expect(201, door(code))
    assert Api(token=joined["access"]).fetch("/users/ana")["username"] == "ana"
    assert [str(user.pk) for user in link.members.all()] == [joined["user"]["id"]]
    assert refusal(as_guest(code)) == SHUT_OUT


@pytest.mark.parametrize("door", [register, as_guest, check])
def test_a_refusal_says_what_is_wrong_with_the_link(door):
    used, expired, (link, revoked) = new_code(), new_code(days=1), join_links.make()
    expect(201, as_guest(used))
    join_links.revoke(link)
    with days_later(1):
        answers = [door(code) for code in (None, "x", used, revoked, expired)]
    assert {refusal(answer) for answer in answers} == {SHUT_OUT}
    assert [answer.json()["detail"].partition(".")[0] for answer in answers] == [
        "This server is for members only",
        "This join link is not known here",
        "This join link has been used up",
        "This join link was revoked",
        "This join link has expired",
    ]
    assert User.objects.count() == 1


def test_only_the_holder_of_a_link_learns_that_a_name_is_taken(ana):
    assert register("x", "ana").json() == register("x", "nobody").json()
    code = new_code()
    assert refusal(register(code, "ana")) == (400, "invalid")
    expect(201, register(code))


@pytest.mark.parametrize("code", [[], {}, "x" * 201, "\0"])
def test_a_code_that_is_no_code_is_bad_input(code):
    assert refusal(as_guest(code)) == (400, "invalid")


def test_a_link_that_runs_out_during_a_sign_up_leaves_no_account(monkeypatch):
    code, set_password = new_code(), User.set_password

    def hash_slowly(user, password):
        JoinLink.objects.update(uses=1)
        set_password(user, password)

    monkeypatch.setattr(User, "set_password", hash_slowly)
    assert refusal(register(code)) == SHUT_OUT
    assert not User.objects.exists()


def test_a_race_cannot_overdraw_a_link(transactional_db):
    link, code = join_links.make(uses=3)
    answers = at_once(*(partial(register, code, f"racer{number}") for number in range(8)))
    assert sorted(answer.status_code for answer in answers) == [201] * 3 + [403] * 5
    assert User.objects.count() == link.members.count() == 3


@pytest.mark.parametrize("members_only", [True, False])
def test_a_room_of_100_behind_one_address_joins_by_one_link(limits, members_only):
    limits.MEMBERS_ONLY, limits.RATES = members_only, limits.RATES | {"sign_up": (1, 10**9)}
    room, code = Api(address="203.0.113.7", checked=False), new_code(uses=100)
    for number in range(50):
        expect(201, as_guest(code, room))
        expect(201, register(code, f"pupil{number}", room))
    latecomers = [as_guest(code, room).status_code for _ in range(2)]
    assert latecomers == ([403, 403] if members_only else [201, 429])


def test_a_code_spares_no_allowance_where_it_is_not_used_up(limits):
    limits.MEMBERS_ONLY, limits.RATES = False, limits.RATES | {"sign_up": (1, 10**9)}
    body = {"password": PASSWORD, "join_code": new_code()}
    answers = [
        Api().post("http://localhost/api/auth/register", json=body | {"username": name})
        for name in ("left", "right")
    ]
    assert [answer.status_code for answer in answers] == [201, 429]


def test_a_guest_chooses_a_password_without_another_link():
    guest = Api(token=expect(201, as_guest(new_code()))["access"])
    assert guest.send_json("/me/claim", username="dora", password=PASSWORD)["guest"] is False


def test_the_command_prints_a_link_whose_code_is_not_stored(settings):
    settings.PUBLIC_URL = "https://club.example.org"
    start, _, code = run("join_link").strip().partition("#join=")
    [link] = JoinLink.objects.values()
    assert (start, link["max_uses"]) == ("https://club.example.org/account", 1)
    assert round((link["expires_at"] - link["created_at"]) / timedelta(days=1)) == 7
    assert code not in str(link)
    expect(201, register(code))


@pytest.mark.parametrize("option", ["--uses=0", "--uses=10001", "--days=0", "--days=366"])
def test_the_command_refuses_terms_out_of_range(option):
    with pytest.raises(CommandError, match=option.partition("=")[0]):
        run("join_link", option)


def test_a_moderator_makes_a_link_sees_who_came_and_revokes_it(client):
    moderator = UserFactory(is_staff=True)
    client.force_login(moderator, "django.contrib.auth.backends.AllowAllUsersModelBackend")
    terms = {"note": "Class 7b", "uses": 30, "days": 2}
    assert client.post(f"{ADMIN}/add/", terms).status_code == 403
    moderator.groups.add(Group.objects.get(name="Moderators"))
    assert list(client.post(f"{ADMIN}/add/", terms | {"uses": 0}).context["form"].errors) == [
        "uses"
    ]

    made = client.post(f"{ADMIN}/add/", terms)
    assert ("data:image/svg+xml" in made.text, "no-store" in made["Cache-Control"]) == (True, True)
    code, link = re.search(r"/account#join=(\w+)", made.text)[1], JoinLink.objects.get()
    expect(201, register(code))
    page = client.get(f"{ADMIN}/{link.pk}/change/").text
    assert [text in page for text in (">dora<", "1 of 30", code, link.digest)] == [1, 1, 0, 0]
    assert list(client.get(f"{ADMIN}/?q=Dora").context["cl"].result_list) == [link]

    client.post(f"{ADMIN}/{link.pk}/act/revoke/", {"reason": "It was posted online."})
    assert refusal(as_guest(code)) == SHUT_OUT
    audit = LogEntry.objects.filter(user=moderator).order_by("pk")
    assert [entry.change_message for entry in audit] == [
        "Made (uses: 30) (days: 2).",
        "Revoke. Reason: It was posted online.",
    ]


def test_a_ban_revokes_the_links_that_the_user_made(ana, ben):
    own, other = new_code(by=ana.user), new_code(by=ben.user)
    removal.ban(user=ana.user)
    assert [as_guest(code).status_code for code in (own, other)] == [403, 201]


def test_links_are_in_the_export_and_forget_a_deleted_user():
    link, code = join_links.make()
    dora = Api(token=expect(201, register(code))["access"])
    new_code(by=User.objects.get(), note="For my brother")
    export = dora.fetch("/me/export")
    assert export["joined_by_link"]["id"] == str(link.pk)
    assert [made["note"] for made in export["join_links_made"]] == ["For my brother"]
    expect(204, dora.request("DELETE", "/me", json={"password": PASSWORD}))
    assert list(JoinLink.objects.values_list("members", "created_by")) == [(None, None)] * 2
    assert refusal(as_guest(code)) == SHUT_OUT


def test_a_restore_revokes_every_link(transactional_db):
    code = new_code()
    restore_in_place()
    assert refusal(as_guest(code)) == SHUT_OUT


def test_the_cleanup_removes_links_that_are_long_dead():
    new_code(days=1, note="expired")
    new_code(days=7, note="recent")
    join_links.revoke(join_links.make(days=365, note="revoked")[0])
    with days_later(92):
        assert "Dead join links: 2 removed" in run("cleanup")
    assert JoinLink.objects.get().note == "recent"


def test_the_cleanup_removes_no_guest_while_the_server_is_closed(settings):
    expect(201, as_guest(new_code()))
    with days_later(300):
        assert "Idle guests: 0 removed" in run("cleanup")
        settings.MEMBERS_ONLY = False
        assert "Idle guests: 1 removed" in run("cleanup")
