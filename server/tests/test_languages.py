"""The play process answers many users from one thread, each in their own language."""

import uuid

import pytest

from accounts.callers import Caller
from accounts.models import User
from config.tests.api import Api, expect, on_turn, start_game
from config.tests.sockets import Socket
from config.tests.streams import Stream
from games.services import mover

FRIENDLY = {"en": "It is a friendly game.", "zh-hant": "這是一場友誼賽。"}
NOT_YOUR_TURN = {"en": "It is not your turn.", "zh-hant": "還沒輪到你。"}
NO_GAME = {
    "en": "There is no such game, or you are not in it.",
    "zh-hant": "沒有這場對局，或你不在其中。",
}


def reader(server, own=None):
    client = Api.register(server.url, uuid.uuid4().hex[:8])
    expect(200, client.patch("/me", json={"language": own}))
    return client


def test_one_batch_refuses_each_user_in_their_own_language(ana, ben, cleo):
    User.objects.filter(pk=ben.user.pk).update(language="zh-hant")
    asked = [(ana, "zh-hant"), (cleo, "en"), (ben, "en"), (cleo, "en")]
    batch = [
        mover.Command(uuid.uuid4(), Caller.of(player.user), {"type": "roll"}, language=language)
        for player, language in asked
    ]
    refusals = [str(refusal) for refusal in mover.move_all(batch)]
    assert refusals == [NO_GAME[language] for language in ("zh-hant", "en", "zh-hant", "en")]


@pytest.mark.parametrize(
    ("own", "header", "language"),
    [(None, "zh-TW", "zh-hant"), ("zh-hant", "en", "zh-hant"), ("en", "zh-TW", "en")],
)
def test_a_move_is_answered_in_the_movers_language(server, own, header, language):
    players = reader(server, own), reader(server, own)
    game = start_game("pig", *players, ranked=False)
    first, second = on_turn(game, *players)
    for player in players:
        player.headers["Accept-Language"] = header
    refused, played = second.move(game, "roll"), first.move(game, "roll")
    assert refused.json()["detail"] == NOT_YOUR_TURN[language]
    assert played.json()["game"]["unranked_detail"] == FRIENDLY[language]
    assert refused.headers["Content-Language"] == played.headers["Content-Language"] == language


def test_one_move_reaches_each_socket_in_its_own_language(server):
    ana, ben = reader(server, "zh-hant"), reader(server)
    game = start_game("pig", ana, ben, ranked=False, public=True)
    openings = [
        (ana.token, {}, "zh-hant"),
        (ben.token, {}, "en"),
        (None, {"Accept-Language": "zh-HK"}, "zh-hant"),
        (None, {"Accept-Language": "zh-HK", "Cookie": "parlour_language=en"}, "en"),
        (None, {"Cookie": "parlour_language=zh-hant"}, "zh-hant"),
    ]
    sockets = [Socket(server.url, additional_headers=headers) for _, headers, _ in openings]
    for socket, (token, _, language) in zip(sockets, openings, strict=True):
        socket.ok("hello", token=token)
        assert socket.ok("watch", game=game)["game"]["unranked_detail"] == FRIENDLY[language]
        assert socket.ask("watch", game=str(uuid.uuid4()))["problem"]["detail"] == NO_GAME[language]
        assert socket.ask("dance")["problem"]["detail"].endswith("." if language == "en" else "。")
        if token:
            lost = socket.ask("move", game=str(uuid.uuid4()), action={"type": "roll"})
            assert lost["problem"]["detail"] == NO_GAME[language]
    on_turn(game, ana, ben)[0].move(game, "roll")
    for socket, (*_, language) in zip(sockets, openings, strict=True):
        with socket:
            assert socket.entry()["game"]["unranked_detail"] == FRIENDLY[language]


def test_a_stream_tells_of_an_invite_in_the_readers_language(server):
    host, guest = reader(server), reader(server, "zh-hant")
    stream = Stream(guest, "/me/stream")
    host.send_json("/invites", 201, kind="pig", to=[guest.name], ranked=False)
    assert next(stream)["invite"]["unranked_detail"] == FRIENDLY["zh-hant"]
    stream.close()
