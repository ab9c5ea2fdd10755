import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import StringIO

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.tests.factories import PASSWORD
from accounts.tests.openid import new_key
from compat.gaas import end_calls
from compat.gaas.models import HeldToken, LobbyGame
from config.tests.api import Api, at_once, expect, refusal
from config.tests.servers import eventually
from core.jobs.registry import jobs
from games.models import Game

PAIR = {"p1": "小明", "p2": "小明"}


def started(lobby, players=PAIR, room="r/1", client=None):
    return expect(201, lobby.start(client or Api(), room, players))["url"].rpartition("/")[2]


def trade(token, game, url=None):
    client = Api(url, token=token)
    return client.post(f"{client.root}/gaas/games/{game}/token")


def seated(lobby, game, player, url=None):
    return Api(url, token=expect(200, trade(lobby.token(player), game, url))["access"])


def work():
    for queue in jobs().values():
        queue.drain()


@pytest.fixture
def clock(db):
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield traveller


@pytest.fixture
def finished(clock, lobby):
    game = started(lobby)
    seated(lobby, game, "p2").resign(game)
    return game


def test_the_routes_are_off_until_configured(anyone, request):
    assert "GAAS_ISSUER" in expect(503, anyone.get("http://localhost/gaas/health"))["detail"]
    request.getfixturevalue("lobby")
    anyone.fetch("http://localhost/gaas/health")


def test_a_start_gives_an_unranked_game_with_a_two_minute_clock(anyone, lobby, settings):
    settings.PUBLIC_URL = "https://play.example.org"
    url = expect(201, lobby.start(anyone, "r", {"p1": " 黃\n瓜 ", "p2": "長" * 90}))["url"]
    assert url == f"https://play.example.org/games/{Game.objects.get().pk}"
    game = seated(lobby, Game.objects.get().pk, "p2").game(Game.objects.get().pk)
    assert [seat["user"]["display_name"] for seat in game["seats"]] == ["黃 瓜", "長" * 64]
    assert (game["kind"], game["ranked"], game["turn_seconds"], game["you"]["seat"]) == (
        "cucumbers",
        False,
        120,
        1,
    )


def test_a_lone_player_gets_three_bots(db, lobby):
    game = started(lobby, {"p1": "一"})
    assert [bool(s["bot"]) for s in seated(lobby, game, "p1").game(game)["seats"]] == [
        False,
        True,
        True,
        True,
    ]


def test_seven_players_or_an_outsider_cannot_start(anyone, lobby):
    assert refusal(lobby.start(anyone, "r", dict.fromkeys("abcdefg", "x"))) == (400, "invalid")
    for outsider in ("p3", "unknown"):
        assert refusal(lobby.start(anyone, "r", PAIR, lobby.token(outsider))) == (403, "forbidden")
    assert not Game.objects.exists()


def test_a_repeated_start_gives_the_same_game_even_in_a_race(transactional_db, lobby):
    orders = [PAIR, dict(reversed(PAIR.items()))] * 2
    assert len(set(at_once(*(partial(started, lobby, players) for players in orders)))) == 1
    asked = lobby.requests.count("/users/me")
    started(lobby)
    assert lobby.requests.count("/users/me") == asked


@pytest.mark.parametrize(
    "flaw",
    [
        {"key": None, "algorithm": "none"},
        {"key": new_key()},
        {"key": "k" * 32, "algorithm": "HS256"},
        {"exp": 1},
        {"aud": "another"},
        {"iss": "https://elsewhere.test/"},
    ],
    ids=["unsigned", "wrong key", "wrong algorithm", "expired", "audience", "issuer"],
)
def test_an_unsound_token_is_refused(anyone, lobby, flaw):
    game, token = started(lobby), lobby.token("p1", **flaw)
    for response in (lobby.start(anyone, "r2", PAIR, token), trade(token, game)):
        assert refusal(response) == (401, "invalid_token")


def test_the_lobbys_clock_may_be_a_little_fast(db, lobby):
    game = started(lobby)
    tokens = [lobby.token("p1", iat=int(time.time()) + ahead) for ahead in (5, 3600)]
    assert [trade(token, game).status_code for token in tokens] == [200, 401]


def test_unknown_key_ids_cause_only_a_few_fetches(db, lobby):
    game = started(lobby)
    assert {trade(lobby.token("p1", key_id=str(n)), game).status_code for n in range(30)} == {401}
    assert lobby.requests.count("/.well-known/jwks.json") == 6
    seated(lobby, game, "p1")


def test_tokens_open_one_seat_of_one_game_and_nothing_else(ana, lobby):
    game, other = started(lobby), started(lobby, room="r2")
    assert refusal(trade(lobby.token("p3"), game)) == (403, "forbidden")
    native = ana.send_json("/games", 201, kind="yahtzee")["id"]
    assert refusal(trade(lobby.token("p1"), native)) == (404, "not_found")
    assert Api(token=lobby.token("p1")).get(f"/games/{game}").status_code == 401
    player = seated(lobby, game, "p1")
    attempts = [
        *(player.get(path) for path in (f"/games/{other}", "/games", "/me", "/me/stream")),
        player.post("/me/claim", json={"username": "mine", "password": PASSWORD}),
        player.get("http://localhost/api/auth/me"),
        player.post(
            "http://localhost/_ah/api/yahtzee/v1/user/current", json={"jwt_token": player.token}
        ),
    ]
    assert {attempt.status_code for attempt in attempts} == {401}
    name = player.game(game)["seats"][0]["user"]["username"]
    ana.send_json("/invites", 400, kind="pig", to=[name])


def test_only_lobby_games_can_be_framed_and_only_by_the_lobby(ana, lobby):
    def framing(game):
        headers = ana.get(f"http://localhost/games/{game}").headers
        rules = headers["content-security-policy"].split("; ")
        return [rule for rule in rules if "frame-ancestors" in rule], headers.get("x-frame-options")

    assert framing(started(lobby)) == ([f"frame-ancestors {lobby.origin}"], None)
    native = ana.send_json("/games", 201, kind="yahtzee")["id"]
    assert framing(native) == (["frame-ancestors 'none'"], "DENY")


def test_the_end_call_waits_ten_seconds_and_then_erases_the_tokens(clock, lobby, finished):
    clock.shift(9.9)
    work()
    assert (lobby.ended, HeldToken.objects.count()) == ([], 2)
    clock.shift(0.2)
    work()
    seated(lobby, finished, "p1")
    assert (lobby.ended, HeldToken.objects.count()) == (["r/1"], 0)


@pytest.mark.parametrize(
    ("change", "outcome", "ended"),
    [
        (lambda lobby: lobby.rooms["r/1"].remove("p1"), "made", ["r/1"]),
        (
            lambda lobby: HeldToken.objects.filter(pk=HeldToken.objects.earliest("pk").pk).update(
                jwt="old"
            ),
            "made",
            ["r/1"],
        ),
        (lambda lobby: lobby.playing.clear(), "made", []),
        (lambda lobby: lobby.rooms.clear(), "made", []),
        (lambda lobby: lobby.rooms["r/1"].clear(), "failed", []),
    ],
    ids=["host left", "host's token expired", "not playing", "room gone", "everybody left"],
)
def test_each_answer_to_the_end_call(clock, lobby, finished, change, outcome, ended):
    change(lobby)
    clock.shift(11)
    work()
    assert (LobbyGame.objects.get().end_call, lobby.ended) == (outcome, ended)


def test_an_outage_is_retried_ever_more_slowly_and_then_shows_in_the_admin(
    clock, lobby, finished, staff
):
    token, lobby.down, waits = HeldToken.objects.first().jwt, True, []
    assert token not in staff.get(f"/admin/gaas/lobbygame/{finished}/change/").text
    while due_at := LobbyGame.objects.get().due_at:
        waits.append(round((due_at - timezone.now()).total_seconds()))
        clock.move_to(due_at)
        work()
    assert (waits[:5], len(waits)) == ([10, 5, 10, 20, 40], end_calls.MAX_ATTEMPTS)
    assert "it answered 502" in staff.get("/admin/gaas/lobbygame/?end_call__exact=failed").text
    assert not HeldToken.objects.exists()


def pass_time(clock, *steps):
    for seconds in steps:
        clock.shift(seconds)
        work()


def test_opening_a_reused_rooms_game_cancels_the_old_end_call(clock, lobby, finished):
    clock.shift(1)
    second = started(lobby)
    pass_time(clock, 29)
    seated(lobby, second, "p1")
    pass_time(clock, 2)
    assert second != finished
    assert (lobby.ended, LobbyGame.objects.get(pk=finished).end_call) == ([], "cancelled")


def test_a_start_that_the_lobby_refuses_only_delays_the_end_call(clock, lobby, finished):
    unseen = started(lobby)
    pass_time(clock, 31)
    assert (lobby.ended, LobbyGame.objects.get(pk=unseen).end_call) == (["r/1"], "cancelled")


def test_a_start_that_the_lobby_refuses_neither_ends_nor_strands_a_live_game(clock, lobby):
    real = started(lobby)
    player = seated(lobby, real, "p1")
    Game.objects.update(turn_seconds=None, deadline=None)
    unseen = started(lobby, PAIR | {"p3": "late"})
    pass_time(clock, 121, 121, 11)
    assert (lobby.ended, LobbyGame.objects.get(pk=unseen).end_call) == ([], "cancelled")
    player.resign(real)
    pass_time(clock, 11)
    assert lobby.ended == ["r/1"]


def test_a_game_that_nobody_opens_still_ends_in_the_lobby(clock, lobby):
    started(lobby)
    for seconds in (121, 11):
        clock.shift(seconds)
        work()
    assert lobby.ended == ["r/1"]


def test_the_end_call_survives_an_outage_and_our_own_restart(site, lobby):
    server = site.serve(**lobby.settings)
    game = started(lobby, client=Api(server.url))
    seated(lobby, game, "p2", server.url).resign(game)
    lobby.down = True
    eventually(lambda: "/rooms/r/1:endGame" in lobby.requests, 40)
    server.kill()
    lobby.down = False
    site.serve(**lobby.settings)
    assert eventually(lambda: lobby.ended, 60) == ["r/1"]
    assert "eyJ" not in server.output


def test_a_slow_lobby_is_a_503_and_does_not_hold_up_players(site, lobby):
    url = site.serve(PARLOUR_THREADS="4", **lobby.settings).url
    ana, lobby.stalled = Api.register(url, "ana"), True
    with ThreadPoolExecutor(10) as pool:
        starts = [pool.submit(lobby.start, Api(url), "r", PAIR) for _ in range(10)]
        eventually(lambda: lobby.requests)
        ana.send_json("/games", 201, kind="yahtzee")
        assert not any(start.done() for start in starts)
        lobby.stop()
        assert {refusal(start.result()) for start in starts} == {(503, "unavailable")}


def test_registering_then_updating_a_listing(anyone, lobby, settings):
    def register(*flags):
        call_command(
            "gaas_register", "--token", lobby.token("dev"), *flags, stdout=(out := StringIO())
        )
        return out.getvalue().split()[0]

    with pytest.raises(CommandError, match="Set PUBLIC_URL"):
        register()
    settings.PUBLIC_URL = "http://localhost"
    assert (register(), register()) == ("Registered", "Updated")
    [listing] = lobby.listings
    fields = [
        listing[key]
        for key in ("uniqueName", "displayName", "minPlayers", "maxPlayers", "backEndUrl")
    ]
    assert fields == ["fivecucumber", "黃瓜五兄弟", 1, 6, "http://localhost/gaas"]
    assert anyone.get(listing["imageUrl"]).headers["content-type"] == "image/png"

    settings.PUBLIC_URL = "https://moved.example.org"
    with pytest.raises(CommandError, match="is taken"):
        register()
    assert register("--update") == "Updated"
    assert register("--unique-name", "other") == "Registered"
    with pytest.raises(CommandError, match="answered 401"):
        register("--token", "stale")


def test_a_stranger_cannot_disturb_a_live_room(db, lobby):
    game = started(lobby)
    started(lobby, {"stranger": "x", "p1": "renamed"})
    assert LobbyGame.objects.get(pk=game).end_call == "not_due"
    assert seated(lobby, game, "p1").game(game)["seats"][0]["user"]["display_name"] == "小明"


def test_a_nickname_cannot_pass_for_a_bot(db, lobby):
    game = started(lobby, {"p1": "高手電腦", "p2": "小明"})
    seats = seated(lobby, game, "p1").game(game)["seats"]
    assert [seat["user"]["display_name"] for seat in seats] == ["Player", "小明"]
