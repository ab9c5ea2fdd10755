"""Watching tournaments and invites on a real server, whose site and worker make the changes."""

import time
import uuid

from config.tests.api import Api, expect
from config.tests.sockets import Socket
from core.live.changes import MIN_GAP_SECONDS
from tournaments.tests.helpers import organise


def people(server, count):
    return [Api.register(server.url, uuid.uuid4().hex[:12]) for _ in range(count)]


def connect(server, client=None):
    socket = Socket(server.url)
    socket.ok("hello", token=client and client.token)
    return socket


def read_when_told(socket, client, path, until):
    """Reads only after a push, as a page does, so it fails if none follows the last change."""
    subject, key = path.strip("/").split("s/")
    while True:
        push = socket.take(lambda message: message["type"] == "changed")
        assert push == {"type": "changed", f"{subject}_id": key}
        if until(shown := client.fetch(path)):
            return shown


def test_a_tournament_is_followed_to_its_end_and_its_organiser_watches_a_game(server):
    ana, ben, cleo = people(server, 3)
    path = organise(ana, ben, start=False)
    with connect(server) as visitor, connect(server, ana) as organiser:
        visitor.ok("watch", tournament=path.rpartition("/")[2])
        cleo.send_json(f"{path}/join")
        read_when_told(visitor, ana, path, lambda shown: shown["players"] == 2)
        ana.send_json(f"{path}/start")
        read_when_told(visitor, ana, path, lambda shown: shown["round"] == 1)

        game = ben.fetch(path)["you"]["game"]
        assert visitor.refused("watch", game=game) == (404, "not_found")
        assert organiser.ok("watch", game=game, chat_after=0)["game"]["you"] is None
        assert organiser.refused("move", game=game, action={"type": "roll"}) == (
            403,
            "not_a_player",
        )
        cleo.resign(game)
        assert organiser.entries_to_the_end()[-1]["game"]["end_reason"] == "resigned"
        read_when_told(visitor, ana, path, lambda shown: shown["status"] == "finished")
        assert organiser.notice()["event"] == "finished"


def test_watching_again_loses_no_change_that_was_waiting_to_be_pushed(server):
    ana, ben, cleo, dan = people(server, 4)
    path = organise(ana, ben, start=False)
    with connect(server, ana) as socket:
        socket.ok("watch", tournament=path.rpartition("/")[2])
        cleo.send_json(f"{path}/join")
        read_when_told(socket, ana, path, lambda shown: shown["players"] == 2)
        dan.send_json(f"{path}/join")
        time.sleep(MIN_GAP_SECONDS / 2)  # The change has come, and its push is held back.
        socket.ok("watch", tournament=path.rpartition("/")[2], chat_after=0)
        read_when_told(socket, ana, path, lambda shown: shown["players"] == 3)


def test_a_visitor_follows_an_open_table_but_not_a_private_one(server):
    ana, ben = people(server, 2)
    private = ana.send_json("/invites", 201, kind="pig", to=[ben.name])["id"]
    table = ana.send_json("/invites", 201, kind="yahtzee", open_seats=2)["id"]
    path = f"/invites/{table}"
    with connect(server) as visitor:
        assert visitor.refused("watch", invite=private) == (404, "not_found")
        for wrong in ({"after": 0}, {"chat_after": 0}, {"tournament": table}):
            assert visitor.refused("watch", invite=table, **wrong) == (400, "invalid")
        visitor.ok("watch", invite=table)
        expect(200, ana.patch("/me", json={"display_name": "Host"}))
        read_when_told(visitor, ana, path, lambda shown: shown["host"]["display_name"] == "Host")
        ben.send_json(f"{path}/accept")
        read_when_told(visitor, ana, path, lambda shown: shown["seats"][1]["user"])
