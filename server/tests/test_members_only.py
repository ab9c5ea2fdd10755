"""A stranger at every door of a closed server."""

import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.http import HttpResponse
from django.urls import get_resolver, path

from accounts import removal
from accounts.identities import public_id
from accounts.models import Identity, User
from accounts.tests.factories import PASSWORD
from compat.gaas.tests.conftest import lobby  # noqa: F401
from compat.gaas.tests.test_lobby import seated, started
from config import urls
from config.tests.api import Api, expect, refusal, start_game
from config.tests.sockets import Socket
from config.tests.test_every_route import routes
from games.models import Game
from invites.models import Invite
from tournaments.models import Tournament

Y = "_ah/api/yahtzee/v1/"
PAGES = ("", "account", "history", "watch", "leaderboards", "tournaments", "login_example.html")
PAGES += ("games/<id>", "invites/<id>", "tournaments/<id>", "players/<username>", "welcome")
OPEN = {
    *(f"GET {page}" for page in PAGES),
    *(f"GET api/{n}" for n in ("v1/site", "v1/rules", "v1/schema", "v1/socket", "schema", "docs")),
    *(f"POST api/v1/auth/{n}" for n in ("register", "guest", "login", "google", "oidc")),
    *("GET api/v1/auth/oidc", "GET api/v1/rules/<kind>/<rules_version>"),
    *(f"POST api/v1/auth/{n}" for n in ("refresh", "logout", "join-link/check")),
    *(f"POST api/v1/auth/password-reset{n}" for n in ("", "/check", "/confirm")),
    *("POST api/auth/register", "POST api/auth/login", f"POST {Y}auth/user"),
    *("GET gaas/health", "POST gaas/games", "POST gaas/games/<id>/token"),
    *("GET unsubscribe", "GET admin/", "GET manifest.webmanifest", "GET messages/<language>.json"),
}
urlpatterns = [path("added-later", lambda request: HttpResponse("ana")), *urls.urlpatterns]


@pytest.fixture(autouse=True)
def closed(settings):
    settings.MEMBERS_ONLY = True


def test_a_stranger_learns_no_name_by_any_route(transactional_db, lobby):  # noqa: F811
    call_command("seed_demo", users=4, games=7, verbosity=0, stdout=StringIO())
    banned = Api.new_user()
    removal.ban(user=banned.user)
    strangers = [Api(), Api(token="made-up"), banned, seated(lobby, started(lobby), "p1")]
    ids = {
        "identities": public_id(Identity.objects.first()),
        "tournaments": Tournament.objects.filter(status="finished").first().pk,
        "invites": Invite.objects.waiting().first().pk,
        "games": Game.objects.filter(public=True, status="finished").first().pk,
    }
    members = User.objects.filter(kind=User.Kind.FULL, is_active=True)
    names = re.compile("|".join(f"{u.username}|{u.display_name}|{u.pk}" for u in members))

    def ask(stranger, route, username="demo1"):
        method, pattern = route.split(" ")
        key = next((key for word, key in ids.items() if word in pattern), ids["games"])
        values = {"username": username, "kind": "pig", "language": "zh-hant", "rules_version": 1}
        url = re.sub(r"<(\w+)>", lambda name: str(values.get(name[1], key)), pattern)
        body = {"jwt_token": stranger.token} if pattern.startswith(Y) else {}
        return stranger.request(method, f"http://localhost/{url}", json=body)

    for route in list(routes(get_resolver().url_patterns)):
        for stranger in strangers:
            answer = ask(stranger, route)
            assert route in OPEN or answer.status_code == 401, route
            if "<username>" in route:
                # A page repeats the name in its address, whether or not anybody has it.
                nobody = ask(stranger, route, "nobody")
                assert answer.text.replace("demo1", "nobody") == nobody.text, route
            else:
                assert not names.search(f"{answer.headers} {answer.text}"), route
    assert User.objects.exclude(kind=User.Kind.LOBBY).count() == 5


@pytest.mark.urls(__name__)
def test_a_route_that_is_added_later_is_closed(ana):
    callers = (Api(), Api(token="made-up"), ana)
    statuses = [caller.get("http://localhost/added-later").status_code for caller in callers]
    assert statuses == [401, 401, 200]


def test_what_a_visitor_needs_stays_open(anyone):
    paths = ("", "account", "api/v1/site", "api/v1/rules", "api/docs", "health", "admin/login/")
    paths += ("messages/zh-hant.json", "manifest.webmanifest", "static/client/main.js")
    assert {anyone.get(f"http://localhost/{path}").status_code for path in paths} == {200}


def test_public_means_all_members(ana, ben, cleo):
    game = start_game("pig", ana, ben, public=True)
    for member in (cleo, cleo.program("read")):
        assert member.game(game)["id"] == game
        assert len(member.fetch(f"http://localhost/{Y}user/all")["players"]) == 3
    assert refusal(Api().get(f"/games/{game}")) == (401, "not_authenticated")


def test_the_dice_api_signs_in_members_and_makes_none(ana):
    def call(door, username):
        body = {"username": username, "password": PASSWORD}
        return Api().post(f"http://localhost/api/auth/{door}", json=body)

    assert expect(403, call("register", "ana")) == expect(403, call("register", "nobody"))
    member = Api(token=expect(200, call("login", "ana"))["token"])
    assert member.fetch("http://localhost/api/auth/me")["username"] == "ana"
    assert Api().send_json(f"http://localhost/{Y}user/current", jwt_token=member.token) == {
        "games": []
    }


def test_the_yahtzee_api_makes_no_member(db, provider):
    body = {"auth_code": provider.code_for("1")}
    expect(403, Api().post(f"http://localhost/{Y}auth/user", json=body))
    assert not User.objects.exists()


def test_a_lobbys_player_opens_their_own_game(db, lobby):  # noqa: F811
    game = started(lobby)
    assert seated(lobby, game, "p2").game(game)["you"]["seat"] == 1


def test_closing_adds_no_query_to_a_members_request(ana, django_assert_num_queries):
    with django_assert_num_queries(1):
        ana.fetch("/me")


def test_the_play_process_refuses_a_stranger_and_serves_a_member(site):
    server = site.serve(PARLOUR_MEMBERS_ONLY="on")
    stranger = Api(server.url)
    code = site.run("join_link").stdout.strip().partition("#join=")[2]
    member = Api(server.url, token=stranger.send_json("/auth/guest", 201, join_code=code)["access"])
    game = member.send_json("/games", 201, kind="yahtzee", public=True)["id"]
    expect(200, member.move(game, "roll"))

    refused = [stranger.move(game, "roll"), stranger.get(f"/games/{game}/stream")]
    assert {refusal(answer) for answer in refused} == {(401, "not_authenticated")}
    with Socket(server.url) as socket:
        assert socket.refused("hello") == (401, "not_authenticated")
        assert socket.refused("watch", game=game) == (400, "no_hello")
    assert "Members   0 (guests: 0)." in server.output
