"""Streams, on real server processes."""

import socket
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import jwt
import pytest

from config.tests.api import Api, expect, on_turn, play_to_the_end, refusal, start_game
from config.tests.servers import eventually
from config.tests.streams import Stream


def newcomers(url, how_many):
    return [Api.register(url, uuid.uuid4().hex[:12]) for _ in range(how_many)]


def solo_game(player):
    return player.send_json("/games", 201, kind="yahtzee")["id"]


def test_a_stream_is_the_viewers_log_and_ends_with_the_game(server):
    ana, ben = newcomers(server.url, 2)
    game = start_game("cucumbers", ana, ben, public=True)
    viewers = [ana, ben, Api(server.url)]
    streams = [Stream(viewer, f"/games/{game}/stream") for viewer in viewers]
    play_to_the_end(game, ana, ben)
    for viewer, stream in zip(viewers, streams, strict=True):
        assert list(stream) == viewer.everything(f"/games/{game}/log")


def test_a_stream_resumes_after_the_header_or_the_query(server):
    [ana] = newcomers(server.url, 1)
    game = solo_game(ana)
    for _ in range(3):
        ana.move(game, "roll")
    ana.resign(game)

    def seqs(query, **headers):
        return [entry["seq"] for entry in Stream(ana, f"/games/{game}/stream{query}", **headers)]

    assert seqs("") == [0, 1, 2, 3, 4]
    assert seqs("/?after=2") == [3, 4]
    assert seqs("?after=0", Last_Event_ID="3") == [4]
    assert seqs("?after=4") == []
    assert refusal(ana.get(f"/games/{game}/stream?after=x")) == (400, "invalid")


def test_streams_have_the_same_checks_as_other_routes(server):
    ana, ben = newcomers(server.url, 2)
    path = f"/games/{solo_game(ana)}/stream"
    assert refusal(ben.get(path)) == (404, "not_found")
    assert refusal(Api(server.url, token="x").get(path)) == (401, "invalid_token")
    assert refusal(Api(server.url).get("/me/stream")) == (401, "not_authenticated")
    assert refusal(ana.get(path, headers={"Host": "elsewhere.test"})) == (400, "unknown_host")
    response = Stream(ana, path, Origin="http://a.test", Accept="text/event-stream").response
    assert response.headers["access-control-allow-origin"] == "*"
    assert response.headers["content-type"] == "text/event-stream"
    assert response.readline().startswith(b":")


def test_a_revoked_tokens_streams_close(server):
    [ana] = newcomers(server.url, 1)
    stream = Stream(ana, f"/games/{solo_game(ana)}/stream")
    own = Stream(ana, "/me/stream")
    ana.send_json("/auth/logout", 204, everywhere=True)
    assert (len(list(stream)), len(list(own))) == (1, 1)


def test_a_stream_closes_when_its_token_expires(site):
    secret = "0123456789abcdef" * 2
    url = site.serve(JWT_SECRET=secret).url
    claims = jwt.decode(Api.register(url, "ana").token, secret, ["HS256"])
    stream = Stream(
        Api(url, token=jwt.encode(claims | {"exp": int(time.time()) + 3}, secret)), "/me/stream"
    )
    assert (stream.response.status, list(stream)) == (200, [])


def test_a_users_stream_tells_a_game_from_invite_to_end_across_servers(site):
    one, two = site.serve(), site.serve()
    ana, ben = newcomers(one.url, 2)
    news = Stream(ben.at(two.url), "/me/stream")
    invite = ana.send_json("/invites", 201, kind="pig", to=[ben.name], options={"casual": True})
    assert next(news) == {
        "type": "invite",
        "invite": ben.at(two.url).fetch(f"/invites/{invite['id']}"),
    }
    game = ben.send_json(f"/invites/{invite['id']}/accept")["game"]
    assert {item["type"] for item in news.take(2)} == {"invite", "game_started"}
    ana.move(game, "hold")
    assert next(news) == {"type": "your_turn", "game": game, "kind": "pig"}
    assert next(Stream(ben, "/me/stream")) == {"type": "your_turn", "game": game, "kind": "pig"}
    ben.move(game, "hold")
    ana.resign(game)
    assert next(news) == {"type": "game_over", "game": game, "kind": "pig"}


def test_streams_miss_nothing_while_several_processes_write(site):
    one, two = site.serve("--workers", "2"), site.serve()
    players = newcomers(one.url, 4)
    game = start_game("yahtzee", *players)
    streams = [Stream(players[0].at(server.url), f"/games/{game}/stream") for server in (one, two)]

    def fill_card(player):
        while actions := player.game(game)["you"]["legal_actions"]:
            expect(200, player.move(game, actions[0]))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill_card, [*players[:2], *(player.at(two.url) for player in players[2:])]))
    log = players[0].everything(f"/games/{game}/log")
    assert len(log) == 209
    assert [list(stream) for stream in streams] == [log, log]
    assert list(Stream(players[0], f"/games/{game}/stream")) == log


def test_a_stream_resumes_exactly_after_a_restart(site):
    server = site.serve()
    ana, ben = newcomers(server.url, 2)
    game = start_game("pig", ana, ben)
    stream = Stream(ana, f"/games/{game}/stream")
    on_turn(game, ana, ben)[0].move(game, "hold")
    seen = stream.take(2)
    on_turn(game, ana, ben)[0].move(game, "hold")
    server.kill()
    ana = ana.at(site.serve().url)
    stream = Stream(ana, f"/games/{game}/stream", Last_Event_ID=str(seen[-1]["seq"]))
    ana.resign(game)
    assert seen + list(stream) == ana.everything(f"/games/{game}/log")


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="counts threads and files in /proc")
def test_200_streams_hold_no_threads_and_no_connections(site):
    server = site.serve(PARLOUR_THREADS="1")
    [ana] = newcomers(server.url, 1)
    game, process = solo_game(ana), Path(f"/proc/{server.child('play')}")
    streams = []

    def open_streams(how_many):
        """Gives the server's threads, and its open files other than these streams."""
        new = [Stream(ana, f"/games/{game}/stream") for _ in range(how_many)]
        assert {next(stream)["seq"] for stream in new} == {0}
        streams.extend(new)
        threads, files = (len(list((process / part).iterdir())) for part in ("task", "fd"))
        return threads, files - len(streams)

    threads, files = zip(*map(open_streams, [10, 50, 50, 50, 50]), strict=True)
    # The second reader thread and the timed checks each connect when first needed, at no set time.
    assert threads[-1] - threads[0] <= 1
    assert min(after - before for before, after in pairwise(files)) <= 0
    expect(200, ana.move(game, "roll"))
    assert {next(stream)["seq"] for stream in streams} == {1}


def test_streams_are_capped_and_a_closed_one_frees_its_place(site):
    [ana] = newcomers(site.serve(PARLOUR_THROTTLE="on").url, 1)
    streams = [Stream(ana, "/me/stream") for _ in range(51)]
    assert [stream.response.status for stream in streams] == [200] * 50 + [429]
    streams[0].close()
    eventually(lambda: Stream(ana, "/me/stream").response.status == 200)


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="the cut-off is Linux's")
def test_a_reader_that_stops_reading_is_dropped(server):
    ana, ben = newcomers(server.url, 2)
    game = start_game("yahtzee", ana, ben)
    stalled = Stream(ben, f"/games/{game}/stream", buffer=1024)
    while actions := ana.game(game)["you"]["legal_actions"]:
        expect(200, ana.move(game, actions[0]))

    def is_cut_off():
        try:
            # An empty line is ignored between requests, and draws a reset from a closed socket.
            stalled.socket.send(b"\r\n")
        except OSError:
            return True

    eventually(is_cut_off, 60)


def test_a_room_of_200_behind_one_address_watches_signed_out(site):
    url = site.serve(PARLOUR_THROTTLE="on").url
    ana, visitor = Api.register(url, "ana"), Api(url)
    game = ana.send_json("/games", 201, kind="yahtzee", public=True)["id"]
    room = [Stream(visitor, f"/games/{game}/stream?after=0") for _ in range(200)]
    ana.move(game, "roll")
    assert [next(stream)["seq"] for stream in room] == [1] * 200
