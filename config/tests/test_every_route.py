"""Every route, called by people who have no business with Ana and Ben's game."""

import re

import pytest
from django.urls import URLResolver, get_resolver

from accounts import removal
from config.tests.api import Api
from games.models import Entry
from invites.models import Invite
from tournaments.tests.helpers import organise

Y = "_ah/api/yahtzee/v1/"
# What a stranger with no token, another player, and a banned player get.
OPEN, NO_INPUT, OFF = (200, 200, 200), (400, 400, 400), (503, 503, 503)
PUBLIC, OWN, OWN_NO_INPUT = (200, 200, 401), (401, 200, 401), (401, 400, 401)
UNSEEN, UNTOUCHABLE, NOT_THEIRS = (404, 404, 401), (401, 404, 401), (401, 403, 401)
OF_A_TOURNAMENT = ("", "/standings", "/standings.csv", "/pairings")

EXPECTED = {
    **{
        f"POST api/v1/auth/{n}": NO_INPUT
        for n in ("register", "login", "google", "oidc", "refresh", "logout")
    },
    "POST api/v1/auth/password-reset": NO_INPUT,
    "POST api/v1/auth/password-reset/check": NO_INPUT,
    "POST api/v1/auth/password-reset/confirm": NO_INPUT,
    "POST api/v1/auth/join-link/check": (204, 204, 204),
    "POST api/v1/auth/guest": (201, 201, 201),
    "POST api/v1/auth/resume": (401, 401, 401),
    **{
        f"GET api/v1/{n}": OWN
        for n in ("me", "me/stream", "me/export", "users", "blocks", "games", "invites")
    },
    "PATCH api/v1/me": OWN,
    "GET api/v1/me/notifications": OWN,
    "PATCH api/v1/me/notifications": OWN,
    "POST api/v1/me/notifications/confirm": OWN_NO_INPUT,
    "GET api/v1/me/push-subscriptions": OWN,
    "POST api/v1/me/push-subscriptions": OWN_NO_INPUT,
    "DELETE api/v1/me/push-subscriptions/<id>": UNTOUCHABLE,
    "GET api/v1/me/tokens": OWN,
    "POST api/v1/me/tokens": OWN_NO_INPUT,
    "DELETE api/v1/me/tokens/<id>": UNTOUCHABLE,
    "GET api/v1/auth/oidc": OFF,
    "GET api/v1/me/identities": OWN,
    "POST api/v1/me/identities": OWN_NO_INPUT,
    "DELETE api/v1/me/identities/<id>": OWN_NO_INPUT,
    "POST api/v1/me/bot": OWN_NO_INPUT,
    "GET api/v1/me/webhooks": OWN,
    "POST api/v1/me/webhooks": OWN_NO_INPUT,
    "DELETE api/v1/me/webhooks/<id>": UNTOUCHABLE,
    "GET api/v1/me/webhooks/<id>/deliveries": UNTOUCHABLE,
    "POST api/v1/me/webhooks/<id>/test": UNTOUCHABLE,
    "GET messages/<language>.json": (200, 200, 200),
    "GET manifest.webmanifest": (200, 200, 200),
    "GET welcome": (404, 404, 404),
    "GET api/v1/site": (200, 200, 200),
    "GET unsubscribe": (404, 404, 404),
    "DELETE api/v1/me": OWN_NO_INPUT,
    **{
        f"POST api/v1/{n}": OWN_NO_INPUT
        for n in (
            "me/claim",
            "me/password",
            "blocks",
            "reports",
            "games",
            "invites",
            "invites/quick",
        )
    },
    "DELETE api/v1/blocks/<username>": (401, 204, 401),
    "GET api/v1/friends": OWN,
    "POST api/v1/friends": OWN_NO_INPUT,
    "DELETE api/v1/friends/<username>": (401, 204, 401),
    "POST api/v1/commitments": (401, 201, 401),
    "POST api/v1/invites/leaving": (401, 204, 401),
    "GET api/v1/rules": OPEN,
    "GET api/v1/rules/<kind>/<rules_version>": OPEN,
    "GET api/v1/games/live": PUBLIC,
    "GET api/v1/users/<username>/games": PUBLIC,
    "GET api/v1/users/<username>/head-to-head": OWN,
    "GET api/v1/me/opponents": OWN,
    "GET api/v1/socket": (426, 426, 426),
    **{
        f"GET api/v1/{n}": PUBLIC
        for n in ("users/<username>", "users/<username>/stats", "leaderboards/<kind>")
    },
    **{
        f"GET api/v1/games/<id>{n}": UNSEEN
        for n in ("", "/log", "/stream", "/record", "/analysis", "/ratings")
    },
    "GET api/v1/games/<id>/hint": UNTOUCHABLE,
    "POST api/v1/games/<id>/moves": UNTOUCHABLE,
    "POST api/v1/games/<id>/undo": UNTOUCHABLE,
    "POST api/v1/games/<id>/resign": UNTOUCHABLE,
    "POST api/v1/invites/preview": (400, 400, 401),
    "GET api/v1/invites/<id>": UNSEEN,
    "DELETE api/v1/invites/<id>": UNTOUCHABLE,
    "POST api/v1/invites/<id>/accept": UNTOUCHABLE,
    "POST api/v1/invites/<id>/decline": UNTOUCHABLE,
    "GET api/v1/tournaments": OWN,
    "POST api/v1/tournaments": OWN_NO_INPUT,
    **{f"GET api/v1/tournaments/<id>{n}": PUBLIC for n in OF_A_TOURNAMENT},
    "GET api/v1/tournaments/<id>/record": (409, 409, 401),
    "GET api/v1/tournaments/<id>/records": NOT_THEIRS,
    "POST api/v1/tournaments/<id>/join": OWN,
    "POST api/v1/tournaments/<id>/leave": OWN,
    "POST api/v1/tournaments/<id>/start": NOT_THEIRS,
    "POST api/v1/tournaments/<id>/readmit": OWN_NO_INPUT,
    "GET api/v1/tournaments/<id>/removed": NOT_THEIRS,
    "DELETE api/v1/tournaments/<id>": NOT_THEIRS,
    "GET api/v1/me/chats": OWN,
    "GET api/v1/games/<id>/chat": UNTOUCHABLE,
    "POST api/v1/games/<id>/chat": UNTOUCHABLE,
    "GET api/v1/games/<id>/chat/state": UNTOUCHABLE,
    "PATCH api/v1/games/<id>/chat/state": UNTOUCHABLE,
    "GET api/v1/tournaments/<id>/chat": NOT_THEIRS,
    "POST api/v1/tournaments/<id>/chat": OWN_NO_INPUT,
    "GET api/v1/tournaments/<id>/chat/state": OWN,
    "PATCH api/v1/tournaments/<id>/chat/state": NOT_THEIRS,
    # The Dice API
    "POST api/auth/register": NO_INPUT,
    "POST api/auth/login": NO_INPUT,
    "GET api/auth/me": OWN,
    "GET api/games/my-games": OWN,
    "GET api/games/<id>": NOT_THEIRS,
    "DELETE api/games/<id>": NOT_THEIRS,
    **{
        f"POST api/games{n}": OWN_NO_INPUT
        for n in ("", "/<id>/roll", "/<id>/hold", "/<id>/end", "/<id>/new-game")
    },
    # The Yahtzee API
    f"POST {Y}auth/user": NO_INPUT,
    f"POST {Y}auth/reauth": (401, 401, 401),
    **{f"GET {Y}user/{n}": OPEN for n in ("rank", "highscore", "all")},
    **{f"POST {Y}{n}": OWN for n in ("invite/retrieve", "game/history", "user/current")},
    **{f"POST {Y}invite/{n}": OWN_NO_INPUT for n in ("create", "cancel")},
    **{
        f"POST {Y}{n}": NOT_THEIRS
        for n in (
            "turn/new",
            "turn/take",
            "turn/complete",
            "game/view",
            "game/forfeit",
            "game/rolls",
        )
    },
    # The lobby, which is off here
    **dict.fromkeys(["GET gaas/health", "POST gaas/games", "POST gaas/games/<id>/token"], OFF),
    # Pages, which hold no data
    **{
        f"GET {n}": OPEN
        for n in ("", "account", "games/<id>", "invites/<id>", "leaderboards", "players/<username>")
    },
    **{f"GET {n}": OPEN for n in ("login_example.html", "api/schema", "api/v1/schema", "api/docs")},
    **{f"GET {n}": OPEN for n in ("history", "watch", "tournaments", "tournaments/<id>")},
    "GET admin/": (302, 302, 302),
}

# The scope that a personal token needs. Any other route that reads a token is closed to them.
SCOPES = {
    **dict.fromkeys(
        [
            *(
                f"GET api/v1/{n}"
                for n in ("me", "me/stream", "me/opponents", "games", "games/live")
            ),
            *(f"GET api/v1/users{n}" for n in ("", "/<username>", "/<username>/stats")),
            *(f"GET api/v1/users/<username>/{n}" for n in ("games", "head-to-head")),
            *(f"GET api/v1/games/<id>{n}" for n in ("", "/log", "/stream", "/record")),
            *(f"GET api/v1/games/<id>/{n}" for n in ("analysis", "ratings")),
            *(f"GET api/v1/{n}" for n in ("invites", "invites/<id>", "leaderboards/<kind>")),
            "GET api/v1/friends",
            "POST api/v1/invites/preview",
            "GET api/v1/tournaments",
            *(f"GET api/v1/tournaments/<id>{n}" for n in (*OF_A_TOURNAMENT, "/record")),
            "GET api/v1/tournaments/<id>/records",
            "GET api/v1/me/chats",
            *(f"GET api/v1/{n}/<id>/chat" for n in ("games", "tournaments")),
            *(f"GET api/v1/{n}/<id>/chat/state" for n in ("games", "tournaments")),
        ],
        "read",
    ),
    **dict.fromkeys(
        [
            *(f"POST api/v1/games{n}" for n in ("", "/<id>/moves", "/<id>/undo", "/<id>/resign")),
            *(f"POST api/v1/invites{n}" for n in ("", "/quick", "/leaving")),
            *(f"POST api/v1/invites/<id>/{n}" for n in ("accept", "decline")),
            *(f"POST api/v1/tournaments/<id>/{n}" for n in ("join", "leave")),
            "POST api/v1/commitments",
            "GET api/v1/games/<id>/hint",
            "DELETE api/v1/invites/<id>",
            *(f"POST api/v1/{n}/<id>/chat" for n in ("games", "tournaments")),
            *(f"PATCH api/v1/{n}/<id>/chat/state" for n in ("games", "tournaments")),
        ],
        "play",
    ),
}


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + re.sub(r"[\^$]|(?<=<)\w+:", "", str(pattern.pattern)).replace("\\", "")
        if isinstance(pattern, URLResolver) and pattern.app_name != "admin":
            yield from routes(pattern.url_patterns, route)
        else:
            methods = getattr(pattern.callback, "actions", ["get"])
            yield from (f"{method.upper()} {route}" for method in methods if method != "head")


def test_every_route_has_a_stated_expectation():
    assert set(routes(get_resolver().url_patterns)) == set(EXPECTED)


@pytest.mark.parametrize("route", EXPECTED)
def test_outsiders_get_what_is_stated_and_change_nothing(ana, ben, cleo, route):
    banned, reader, player = Api.new_user(), cleo.program("read"), cleo.program("play")
    removal.ban(user=banned.user)
    invite = ana.send_json("/invites", 201, kind="yahtzee", to=["ben"])["id"]
    yahtzee = ben.send_json(f"/invites/{invite}/accept")["game"]
    pending = ana.send_json("/invites", 201, kind="pig", to=["ben"])["id"]
    pig = ana.send_json(
        "http://localhost/api/games", 201, player1Username="ana", player2Username="ben"
    )["id"]

    method, path = route.split(" ")
    names = {"id": pending if "invites" in path else pig, "username": "ana", "kind": "pig"}
    names["rules_version"] = "1"
    names["language"] = "zh-hant"
    if "tournaments" in path:
        names["id"] = organise(ana, ben, start=False).rpartition("/")[2]
    url = "http://localhost/" + re.sub(r"<(\w+)>", lambda name: names[name[1]], path)

    def body_for(caller):
        if path.startswith("api/v1/"):
            return {"action": {"type": "roll"}} if path.endswith("/moves") else {}
        turn = {"game_key": yahtzee, "turn_key": "x", "allocate_to": "ones"}
        return turn | {"jwt_token": caller.token}

    *got, as_reader, as_player = (
        caller.request(method, url, json=body_for(caller))
        for caller in (Api(), cleo, banned, reader, player)
    )
    assert tuple(answer.status_code for answer in got) == EXPECTED[route]
    reads_no_token = got[2].status_code != 401 or path == "api/v1/auth/resume"
    for answer, held in [(as_reader, ["read"]), (as_player, ["read", "play"])]:
        if reads_no_token or SCOPES.get(route) in held:
            assert answer.status_code == EXPECTED[route][1]
        else:
            assert (answer.status_code, "token" in answer.text) == (403, True)
            assert "/api/v1/" not in url or answer.json()["code"] == "insufficient_scope"
    assert (Entry.objects.count(), Invite.objects.waiting().count()) == (2, 1)
