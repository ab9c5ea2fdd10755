"""The socket, on two real servers that share a database."""

import json
import random
import socket
import time
import uuid
from contextlib import ExitStack, suppress

import jwt
import pytest
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.uri import parse_uri

from config.tests.api import Api, expect, play_to_the_end, refusal, start_game
from config.tests.servers import Site
from config.tests.sockets import Socket, address, problem
from config.tests.streams import Stream
from server.play.outflow import BLOCKED_SECONDS

pytestmark = pytest.mark.slow

SECRET = "0123456789abcdef" * 2
ROLL, HOLD = {"type": "roll"}, {"type": "hold"}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("sockets"))
    site.env["JWT_SECRET"] = SECRET
    yield site
    site.close()


@pytest.fixture(scope="module")
def servers(shared):
    strict = {"PARLOUR_THROTTLE": "on", "CORS_ALLOWED_ORIGINS": "https://client.test"}
    return shared.serve(PARLOUR_THROTTLE="off"), shared.serve(**strict)


@pytest.fixture
def url(servers):
    """No test may leave a bug in either server's log."""
    before = [len(server.output) for server in servers]
    yield servers[0].url
    for server, start in zip(servers, before, strict=True):
        assert "Traceback" not in server.output[start:]


@pytest.fixture
def other(servers, url):
    """This one has its limits on, and lists the origins that it allows."""
    return servers[1].url


@pytest.fixture
def ana(url):
    return Api.register(url, uuid.uuid4().hex[:12])


@pytest.fixture
def ben(url):
    return Api.register(url, uuid.uuid4().hex[:12])


@pytest.fixture
def dial(url):
    """Opens a socket. Given a client, it says hello as that user, on that server."""
    with ExitStack() as stack:

        def opened(client=None):
            line = stack.enter_context(Socket(client.root if client else url))
            if client:
                line.ok("hello", token=client.token)
            return line

        yield opened


def solo_game(player):
    return player.send_json("/games", 201, kind="yahtzee")["id"]


def pig(ana, ben, **terms):
    return start_game("pig", ana, ben, options={"casual": True}, **terms)


def reissued(player, **claims):
    token = jwt.encode(jwt.decode(player.token, SECRET, ["HS256"]) | claims, SECRET)
    return Api(player.root, token=token)


def in_another_process(site, code):
    done = site.run("shell", "-c", code)
    assert done.returncode == 0, done.stderr


# Opening


def test_hello_comes_first_and_names_the_user(dial, ana, ben):
    line = dial()
    assert line.refused("watch", game=solo_game(ana)) == (400, "no_hello")
    assert line.refused("hello", token="x") == (401, "invalid_token")
    assert line.refused("hello", token=[]) == (400, "invalid")
    assert line.ok("hello", token=ana.token)["user"]["username"] == ana.name
    assert line.refused("hello", token=ben.token) == line.refused("hello") == (400, "invalid")
    assert line.refused("hello", token="x") == (401, "invalid_token")
    line.ok("move", game=solo_game(ana), action=ROLL)
    assert dial().ok("hello")["user"] is None


def test_a_plain_get_is_told_to_upgrade(url):
    assert refusal(Api(url, checked=False).get("/socket")) == (426, "upgrade_required")


def test_only_listed_origins_and_our_own_may_open_it(url, other):
    allowed = [(url, "https://a.test"), (other, "https://client.test"), (other, other)]
    for server, origin in [*allowed, (other, None)]:
        with Socket(server, origin=origin) as line:
            line.ok("hello")
    for origin in ("https://a.test", "null"):
        with pytest.raises(InvalidStatus) as refused:
            Socket(other, origin=origin)
        assert refused.value.response.status_code == 403
        assert "CORS_ALLOWED_ORIGINS" in json.loads(refused.value.response.body)["detail"]


def test_a_token_in_the_opening_request_counts_for_nothing(url, ana):
    with Socket(url, additional_headers={"Authorization": f"Bearer {ana.token}"}) as line:
        assert line.ok("hello")["user"] is None
        assert line.refused("watch", game=solo_game(ana)) == (404, "not_found")


# Moving and watching


def test_refusals_and_retries_are_those_of_http(dial, url, ana, ben):
    game, solo = pig(ana, ben, public=True), solo_game(ana)
    line, stranger = dial(ana), Api(url)
    first = line.ok("move", game=game, action=HOLD, move=0)["seq"]
    assert line.ok("move", game=game, action=HOLD, move=0)["seq"] == first == 1
    for client, where, body, status in [
        (ana, game, {"action": ROLL, "move": 0}, 409),
        (ana, game, {"action": ROLL}, 409),
        (ana, game, {"action": {"type": "dance"}}, 400),
        (ana, game, {"action": ROLL, "move": -1}, 400),
        (ana, game, {}, 400),
        (ana, solo, {"action": {"type": "score", "box": "chance"}}, 422),
        (ben, solo, {"action": ROLL}, 404),
        (ana, str(uuid.uuid4()), {"action": ROLL}, 404),
        (stranger, game, {"action": ROLL}, 401),
    ]:
        by_http = expect(status, client.post(f"/games/{where}/moves", json=body))
        assert dial(client).ask("move", game=where, **body)["problem"] == by_http


def test_moves_sent_together_are_played_in_order(dial, ana):
    game, line = solo_game(ana), dial(ana)
    boxes = ["ones", "twos", "threes", "fours", "fives", "sixes", "chance"]
    actions = [action for box in boxes for action in (ROLL, {"type": "score", "box": box})]
    sent = [line.send("move", game=game, action=a, move=n) for n, a in enumerate(actions)]
    assert [line.reply(number).get("seq") for number in sent] == list(range(1, 15))


def test_each_viewer_gets_their_own_log_and_game_across_servers(dial, url, other, ana, ben):
    game = start_game("cucumbers", ana, ben, public=True)
    viewers = [ana, ben.at(other), Api(url), Api(other)]
    lines, choose = [dial(viewer) for viewer in viewers], random.Random(0).choice
    shown = [line.ok("watch", game=game)["game"] for line in lines]
    heard = [[] for _ in lines]
    assert shown[0]["state"] != shown[1]["state"] != shown[2]["state"] == shown[3]["state"]
    for _ in range(8):
        assert shown == [viewer.game(game) for viewer in viewers]
        seat = 0 if shown[0]["you"]["legal_actions"] else 1
        action = choose(shown[seat]["you"]["legal_actions"])
        seq = lines[seat].ok("move", game=game, action=action)["seq"]
        for index, line in enumerate(lines):
            push = line.entry()
            assert (push["game_id"], push["entry"]["seq"]) == (game, seq)
            heard[index].append(push["entry"])
            shown[index] = push["game"]
    play_to_the_end(game, ana, ben)
    for viewer, line, entries in zip(viewers, lines, heard, strict=True):
        rest = line.entries_to_the_end()
        log = viewer.everything(f"/games/{game}/log")
        assert entries + [push["entry"] for push in rest] == log[1:]
        assert rest[-1]["game"] == viewer.game(game)


def test_catching_up_hides_the_other_hands(dial, url, ana, ben):
    game = start_game("cucumbers", ana, ben, public=True)
    viewers = [ana, ben, Api(url)]
    deals = []
    for viewer in viewers:
        line = dial(viewer)
        line.ok("watch", game=game, after=-1)
        push = line.entry()
        assert [push["entry"]] == viewer.everything(f"/games/{game}/log")
        assert push["game"] == viewer.game(game)
        deals.append(
            {s for event in push["entry"]["events"] for s in event.get("visible_to") or ()}
        )
    assert deals == [{0}, {1}, set()]


def test_a_watch_resumes_is_replaced_and_is_dropped(dial, ana, ben):
    game, marker, line = solo_game(ana), solo_game(ana), dial(ana)
    assert dial(ben).refused("watch", game=game) == (404, "not_found")
    for _ in range(2):
        ana.move(game, "roll")
    for after, seqs in [(-1, [0, 1, 2]), (1, [2])]:
        line.ok("watch", game=game, after=after)
        assert not [message for message in line.unread if message["type"] == "entry"]
        pushes = [line.entry() for _ in seqs]
        assert [push["entry"]["seq"] for push in pushes] == seqs
        assert pushes[-1]["game"] == ana.game(game)
    ana.move(game, "roll")
    assert line.entry()["entry"]["seq"] == 3
    for _ in range(2):
        line.ok("unwatch", game=game.upper())
    ana.resign(game)
    line.ok("watch", game=marker, after=-1)
    assert line.entry()["game_id"] == marker


def test_a_bots_moves_are_pushed_with_the_game(dial, ana):
    game, line = ana.send_json("/games", 201, kind="pig", bots=["easy"])["id"], dial(ana)
    shown, by_the_bot = line.ok("watch", game=game)["game"], []
    while len(by_the_bot) < 3:
        if actions := shown["you"]["legal_actions"]:
            line.ok("move", game=game, action=HOLD if HOLD in actions else ROLL)
        seen = shown["seq"]
        while shown["seq"] == seen:
            push = line.entry()
            shown = push.get("game", shown)
            by_the_bot += [push] * (push["entry"]["seat"] != shown["you"]["seat"])
        assert shown["seq"] == push["entry"]["seq"]
    assert any("game" in push for push in by_the_bot)


def test_notices_tell_a_game_from_invite_to_end_across_servers(dial, other, ana, ben):
    line = dial(ben.at(other))
    invite = ana.send_json("/invites", 201, kind="pig", to=[ben.name], options={"casual": True})
    shown = ben.at(other).fetch(f"/invites/{invite['id']}")
    assert line.notice() == {"type": "invite", "invite": shown}
    game = ben.send_json(f"/invites/{invite['id']}/accept")["game"]
    assert {line.notice()["type"] for _ in range(2)} == {"invite", "game_started"}
    dial(ana).ok("move", game=game, action=HOLD)
    assert line.notice() == dial(ben).notice() == {"type": "your_turn", "game": game, "kind": "pig"}
    ana.resign(game)
    assert line.notice() == {"type": "game_over", "game": game, "kind": "pig"}


def test_a_kept_game_that_another_server_changed_finished_or_voided(dial, shared, other, ana, ben):
    changed, finished, voided = games = [pig(ana, ben) for _ in range(3)]
    mine, his = dial(ana), dial(ben)
    for game in games:
        mine.ok("move", game=game, action=HOLD)

    expect(200, ben.at(other).move(changed, "hold"))
    assert his.refused("move", game=changed, action=ROLL) == (409, "not_your_turn")
    assert mine.ok("move", game=changed, action=HOLD, move=1)["seq"] == 3

    ana.at(other).resign(finished)
    assert his.refused("move", game=finished, action=HOLD) == (409, "game_over")

    his.ok("watch", game=voided)
    void = f"from games.admin import Game, void; void(Game.objects.get(pk='{voided}'))"
    in_another_process(shared, void)
    assert his.refused("move", game=voided, action=HOLD) == (409, "game_over")
    assert his.entries_to_the_end()[-1]["game"]["end_reason"] == "voided"


# Tokens


@pytest.mark.parametrize("kind", ["move", "watch"])
def test_signing_out_elsewhere_holds_for_the_very_next_request(dial, other, ana, kind):
    game, line = solo_game(ana), dial(ana)
    line.ok("move", game=game, action=ROLL)
    ana.at(other).send_json("/auth/logout", 204, everywhere=True)
    assert_shut_out(line, kind, game)


def test_a_ban_holds_for_the_very_next_move(dial, shared, ana):
    game, line = solo_game(ana), dial(ana)
    line.ok("move", game=game, action=ROLL)
    ban = (
        f"from accounts.removal import User, ban; ban(user=User.objects.get(username='{ana.name}'))"
    )
    in_another_process(shared, ban)
    assert_shut_out(line, "move", game)


def assert_shut_out(line, kind, game):
    # The server's own round of checks may close the socket before the request reaches it.
    with suppress(ConnectionClosed):
        line.send(kind, game=game, **({"action": ROLL} if kind == "move" else {}))
    assert line.close_code() == 4401
    replies = [problem(message) for message in line.unread if "id" in message]
    assert replies in ([(401, "invalid_token")], [])


def test_an_idle_socket_closes_when_its_token_is_revoked(dial, ana):
    line = dial(ana)
    ana.send_json("/auth/logout", 204, everywhere=True)
    assert line.close_code() == 4401


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_revoked_token_is_not_sent_the_next_move(dial, url, other, ana, ben, elsewhere):
    line = dial(ana)
    game = start_game("yahtzee", ana, ben)
    line.ok("watch", game=game)
    # These come in any order, and are the last that the start of a game sends.
    expected = {"your_turn", "started"}
    while expected:
        notice = line.notice()
        expected.discard(notice["invite"]["status"] if "invite" in notice else notice["type"])
    stream, where = Stream(ana, f"/games/{game}/stream"), other if elsewhere else url
    assert next(stream)["seq"] == 0
    ana.at(where).send_json("/auth/logout", 204, everywhere=True)
    expect(200, ben.at(where).move(game, ROLL))
    assert (line.close_code(), line.unread, list(stream)) == (4401, [], [])


def test_a_socket_lasts_as_long_as_its_newest_token(dial, ana):
    game = solo_game(ana)
    brief = reissued(ana, exp=int(time.time()) + 3)
    renewed, lapsing = dial(brief), dial(brief)
    renewed.ok("watch", game=game)
    renewed.ok("hello", token=ana.token)
    assert lapsing.close_code() == 4401
    assert dial().refused("hello", token=brief.token) == (401, "invalid_token")
    assert renewed.ok("move", game=game, action=ROLL)["seq"] == renewed.entry()["entry"]["seq"]


def test_a_lobby_token_opens_one_game_and_gets_no_notices(dial, ana, ben):
    game, another = pig(ana, ben), solo_game(ana)
    line = dial(reissued(ana, game=game))
    assert line.refused("watch", game=another) == (401, "invalid_token")
    assert line.refused("move", game=another, action=ROLL) == (401, "invalid_token")
    assert line.refused("hello", token=ana.token) == (400, "invalid")
    line.ok("watch", game=game)
    line.ok("move", game=game, action=HOLD)
    ben.resign(game)
    assert len(line.entries_to_the_end()) == 2
    line.ok("unwatch", game=game)
    assert line.unread == []


# Bad input and limits


def test_bad_messages_are_refused_and_leave_it_open(dial, ana):
    line, game = dial(ana), solo_game(ana)
    for text in ("{", "", "[]", "null", '{"id": 1, "a": ' + "[" * 99 + "]" * 99 + "}"):
        line.link.send(text)
        assert problem(line.reply(None)) == (400, "invalid")
    line.link.send(b'{"id": 1, "type": "hello"}')
    assert problem(line.reply(None))[0] == 415
    for kind in ("dance", None, [], {}):
        assert line.refused(kind) == (400, "invalid")
    for kind, more in [("watch", {}), ("unwatch", {}), ("move", {"action": ROLL})]:
        for bad in (None, "", "x\n\0", [], {}, 1.5):
            assert set(line.ask(kind, game=bad, **more)["problem"]["errors"]) == {"game"}
    for after in (-2, 2**63, "x", []):
        assert set(line.ask("watch", game=game, after=after)["problem"]["errors"]) == {"after"}
    for name in ("é\n", 0, {"a": [1]}):
        line.send("unwatch", game=game, id=name)
        assert line.reply(name) == {"id": name, "type": "ok"}
    line.link.send(['{"id": "parts", "type": "unwatch",', f'"game": "{game}"}}'])
    assert line.reply("parts")["type"] == "ok"


def test_a_message_of_the_largest_size_is_read(dial):
    line = dial()
    line.link.send('{"id": 1, "type": "hello"}'.ljust(64 * 1024))
    assert line.reply(1)["type"] == "ok"


@pytest.mark.parametrize(
    ("send", "code"),
    [
        (lambda link: link.send(" " * (64 * 1024 + 1)), 1009),
        (lambda link: link.send([" " * 40_000] * 2), 1009),
        # In one write: a client whose next write meets the closed socket never reads the code.
        (lambda link: link.socket.sendall(b"\1\x80mask" + b"\0\x80mask" * 2000), 1009),
        (lambda link: link.send(b"\xff", text=True), 1007),
        (lambda link: link.socket.sendall(b"\x81\x02{}"), 1002),
    ],
    ids=["large", "large in parts", "endless parts", "not UTF-8", "unmasked"],
)
def test_a_bad_frame_closes_it(dial, send, code):
    line = dial()
    line.send("hello")  # Its reply is still being made when the socket fails.
    with suppress(ConnectionClosed):
        send(line.link)
    assert line.close_code() == code


def test_a_flood_is_answered_in_full_and_played_once(dial, ana):
    game, line = solo_game(ana), dial(ana)
    sent = [line.send("move", game=game, action=ROLL, move=0) for _ in range(1000)]
    assert {line.reply(number).get("seq") for number in sent} == {1}
    assert ana.game(game)["seq"] == 1


def test_a_silent_client_and_one_that_never_reads_are_closed(dial, url, ana):
    silent, deaf = dial(), ClientProtocol(uri := parse_uri(address(url)))
    with socket.create_connection((uri.host, uri.port), 30) as link:
        deaf.send_request(deaf.connect())
        link.sendall(b"".join(deaf.data_to_send()))
        while not deaf.events_received():
            deaf.receive_data(link.recv(4096))
        deaf.send_text(b'{"type": "hello"}')
        link.settimeout(1)
        # Each reply repeats its id. The server has to stop reading long before 120 MB of them.
        with pytest.raises(TimeoutError):  # noqa: PT012
            for _ in range(2000):
                deaf.send_text(b'{"id": "%b"}' % (b"x" * 60_000))
                link.sendall(b"".join(deaf.data_to_send()))
        dial(ana).ok("move", game=solo_game(ana), action=ROLL)
        time.sleep(BLOCKED_SECONDS + 1)
        link.settimeout(30)
        while not deaf.close_rcvd and (data := link.recv(1 << 20)):
            deaf.receive_data(data)
            deaf.events_received()
    assert deaf.close_rcvd.code == silent.close_code() == 4408


def test_a_socket_watches_200_games_and_a_finished_one_frees_its_place(dial, ana):
    line, unchecked = dial(ana), Api(ana.root, token=ana.token, checked=False)
    *games, extra = [solo_game(unchecked) for _ in range(201)]
    for game in [*games, games[0]]:
        line.ok("watch", game=game)
    assert line.refused("watch", game=extra) == (429, "limit_reached")
    ana.resign(games[0])
    line.entries_to_the_end()
    line.ok("watch", game=extra)


def test_sockets_count_as_streams(dial, other, ana):
    there = ana.at(other)
    lines = [dial(there) for _ in range(50)]
    assert refusal(there.get("/me/stream")) == (429, "limit_reached")
    lines[0].ok("hello", token=ana.token)
    with Socket(other) as extra:
        assert extra.refused("hello", token=ana.token) == (429, "limit_reached")
        assert extra.close_code() == 4429
    lines[0].close()
    dial(there)


def test_all_but_unwatch_counts_against_the_rate_and_a_restart_is_announced(dial, shared, ana):
    server = shared.serve(PARLOUR_THROTTLE="on", PARLOUR_RATE_USER="6/day")
    game, line = solo_game(ana), dial(ana.at(server.url))
    line.ok("watch", game=game)
    line.ok("unwatch", game=game)
    assert line.refused("move", game=game) == line.refused("dance") == (400, "invalid")
    assert line.refused("watch", game=str(uuid.uuid4())) == (404, "not_found")
    line.ok("move", game=game, action=ROLL)
    requests = {"move": {"game": game, "action": ROLL}, "watch": {"game": game}, "dance": {}}
    for kind, fields in (requests | {"hello": {"token": ana.token}}).items():
        assert line.refused(kind, **fields)[0] == 429
    refused = ana.at(server.url).move(game, ROLL)
    assert expect(429, refused)["retry_after"] == int(refused.headers["Retry-After"])
    assert line.ask("move", game=game, action=ROLL)["problem"]["retry_after"] > 0
    line.ok("unwatch", game=game)

    with Socket(server.url) as before_hello:
        server.process.terminate()
        assert line.close_code() == before_hello.close_code() == 1012
    assert server.process.wait(30) == 0
    assert "Traceback" not in server.output
