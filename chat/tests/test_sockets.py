"""Chat on two real servers that share a database."""

import uuid
from contextlib import closing
from functools import partial

import pytest

from chat.tests.helpers import id_of, say
from config.tests.api import Api, at_once, start_game
from config.tests.servers import Site
from config.tests.sockets import Socket
from config.tests.streams import Stream
from tournaments.tests.helpers import organise

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shared(tmp_path_factory, template):
    with closing(Site(tmp_path_factory.mktemp("chat"), template=template)) as site:
        yield site


@pytest.fixture(scope="module")
def urls(shared):
    servers = [shared.serve(PARLOUR_THROTTLE="off") for _ in range(2)]
    yield [server.url for server in servers]
    assert not [server.output for server in servers if "Traceback" in server.output]


@pytest.fixture
def people(urls):
    return [Api.register(urls[0], uuid.uuid4().hex[:12]) for _ in range(3)]


def connect(url, client, **hello):
    socket = Socket(url)
    socket.ok("hello", token=client.token, **hello)
    return socket


def chat(socket):
    return socket.take(lambda message: message["type"] == "chat")


def test_no_message_is_missed_or_repeated_across_processes_and_a_reconnect(urls, people):
    ana, ben, _ = people
    game = start_game("pig", ana, ben)

    def write(client):
        # Both of a user's servers send the same keys, so each message is posted twice.
        return [say(client, f"/games/{game}", "Hi", key=str(number)) for number in range(10)]

    def listen():
        got = []
        for url in urls * 2:
            with connect(url, ben) as socket:
                socket.ok("watch", game=game, chat_after=got[-1]["seq"] if got else 0)
                got += [chat(socket)["message"] for _ in range(5)]
        return got

    got, *sent = at_once(listen, *(partial(write, c.at(u)) for c in (ana, ben) for u in urls))
    assert [message["seq"] for message in got] == list(range(1, 21))
    assert (sent[0], sent[2]) == (sent[1], sent[3])
    assert got == ben.everything(f"/games/{game}/chat")


def test_chat_outlasts_the_game_and_reaches_only_players_who_ask(urls, people):
    ana, ben, cleo = people
    game = start_game("pig", ana, ben, public=True)
    with (
        connect(urls[1], ben) as asked,
        connect(urls[1], ben) as unasked,
        connect(urls[1], cleo) as spectator,
    ):
        asked.ok("watch", game=game, chat_after=-1)
        unasked.ok("watch", game=game, chat_after=0)
        unasked.ok("watch", game=game)
        spectator.ok("watch", game=game, chat_after=0)
        say(ana, f"/games/{game}", phrase="oops")
        assert chat(asked)["message"]["phrase"] == "oops"
        ana.resign(game)
        for socket in (asked, unasked, spectator):
            socket.entries_to_the_end()
        last = say(ana, f"/games/{game}", phrase="well_played")
        assert chat(asked) == {"type": "chat", "game_id": game, "message": last}
        asked.ok("watch", game=game, chat_after=1)
        assert chat(asked)["message"] == last
        for socket in (unasked, spectator):
            socket.ok("unwatch", game=game)
            assert "chat" not in str(socket.unread)


def test_a_tournaments_chat_and_its_notices_reach_another_process(urls, people):
    ana, ben, cleo = people
    path = organise(ana, ben, cleo, start=False)
    key = id_of(path)
    with (
        connect(urls[1], ben, chat=True) as socket,
        closing(Stream(cleo.at(urls[1]), "/me/stream?chat=true")) as stream,
    ):
        socket.ok("watch", tournament=key, chat_after=0)
        sent = say(ana, path, "Welcome")
        assert chat(socket) == {"type": "chat", "tournament_id": key, "message": sent}
        assert socket.notice() == next(stream) == {"type": "chat", "tournament": key}

        socket.ok("unwatch", tournament=key)
        missed = say(ana, path, "We start at eight")
        socket.ok("watch", tournament=key, chat_after=missed["seq"])
        sent = say(ana, path, "Or nine")
        assert chat(socket)["message"] == sent

        assert socket.refused("watch", tournament=str(uuid.uuid4())) == (404, "not_found")
        for wrong in ({"game": key}, {"after": 0}, {"chat_after": "x"}):
            assert socket.refused("watch", tournament=key, **wrong) == (400, "invalid")


def test_a_removal_and_a_ban_reach_an_open_socket(shared, urls, people):
    ana, ben, _ = people
    game = start_game("pig", ana, ben)
    say(ben, f"/games/{game}", "You fool")
    ana.send_json("/reports", 201, username=ben.name, reason="Rude", game=game)
    as_staff = (
        "from accounts import removal; from chat import reports; "
        "copy = ReportedMessage.objects.get(); reports.remove(copy); removal.ban(user=copy.user)"
    )
    with connect(urls[0], ana) as reporter, connect(urls[1], ben) as banned:
        reporter.ok("watch", game=game, chat_after=1)
        banned.ok("watch", game=game, chat_after=1)
        assert shared.run("shell", "-c", as_staff).returncode == 0
        assert reporter.take(lambda message: message["type"] == "chat_removed")["seq"] == 1
        say(ana, f"/games/{game}", "Good riddance")
        assert banned.close_code() == 4401
        assert "riddance" not in str(banned.unread)
