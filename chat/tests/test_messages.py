"""Who can write and read what, over HTTP."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from accounts.models import Friendship
from chat import services
from chat.models import Message
from chat.tests.helpers import choose, heard, id_of, mark, say
from config.tests.api import Api, expect, faulty_fields, on_turn, refusal, start_game
from games.models import Game, Origin
from tournaments.tests.helpers import organise


def refused(client, path, **body):
    return refusal(client.post(f"{path}/chat", json=body))


def test_players_talk_during_a_game_and_after_it(ana, ben, game):
    first = say(ana, game, phrase="good_luck")
    ben.resign(id_of(game))
    second = say(ben, game, " <b>Thanks</b> 謝謝 ")
    assert (first["seq"], first["text"], first["phrase"]) == (1, None, "good_luck")
    assert (second["seq"], second["text"], second["phrase"]) == (2, "<b>Thanks</b> 謝謝", None)
    assert second["user"]["username"] == "ben"
    assert ana.everything(f"{game}/chat") == [first, second]
    assert ana.everything(f"{game}/chat", after=1) == [second]
    assert ana.everything(f"{game}/chat", after=9) == []
    assert "Thanks" not in ana.get(f"{game}/record").text + ana.get(f"{game}/log").text


def test_a_spectator_neither_reads_nor_writes(ana, cleo, game):
    say(ana, game, "Hello")
    assert refusal(cleo.get(f"{game}/chat")) == (403, "no_chat")
    assert refused(cleo, game, text="Hi") == (403, "no_chat")
    assert cleo.fetch(f"{game}/chat/state")["available"] is False


def test_a_game_that_somebody_was_put_in_has_no_chat(ana, ben):
    body = {"player1Username": "ana", "player2Username": "ben"}
    path = f"/games/{ana.send_json('http://localhost/api/games', 201, **body)['id']}"
    for player in (ana, ben):
        assert refused(player, path, phrase="hello") == (403, "no_chat")
        assert player.fetch(f"{path}/chat/state")["available"] is False


def test_a_lobbys_game_has_no_chat(ana, game):
    Game.objects.update(origin=Origin.LOBBY)
    assert refused(ana, game, phrase="hello") == (403, "no_chat")


def test_a_tournament_admits_its_organiser_and_entrants_until_they_are_removed(ana, ben, cleo):
    dan = Api.new_user("dan")
    path = organise(ana, ben, cleo, dan)
    say(ana, path, "Welcome")
    ben.send_json(f"{path}/leave")
    ana.send_json(f"{path}/leave", username="cleo")
    say(ben, path, "Sorry, I have to go")
    assert heard(dan, path) == ["Welcome", "Sorry, I have to go"]
    ana.send_json(f"{path}/leave", username="ben")
    for outsider in (ben, cleo, Api.new_user()):
        assert refusal(outsider.get(f"{path}/chat")) == (403, "no_chat")
        assert refused(outsider, path, text="Hi") == (403, "no_chat")
        assert outsider.everything("/me/chats") == []


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"text": "Hi", "phrase": "hello"},
        *({"text": text} for text in ("", "  ", "\u200b", "a\nb", "a\u2028b", "\u202eab", "a\0")),
        {"text": "x" * 501},
        {"text": ["Hi"]},
    ],
)
def test_a_message_is_one_line_or_one_phrase(ana, game, body):
    assert faulty_fields(ana.post(f"{game}/chat", json=body)) == {"text"}


def test_the_longest_text_is_kept_whole_and_a_phrase_must_be_known(ana, game):
    assert say(ana, game, "🎲" * 500)["text"] == "🎲" * 500
    assert faulty_fields(ana.post(f"{game}/chat", json={"phrase": "boo"})) == {"phrase"}


def test_a_key_gives_its_writer_the_same_message_again(ana, ben, game):
    first = say(ana, game, "Hello", key="k")
    assert say(ana, game, "Hello", key="k") == first
    say(ben, game, "Hi", key="k")
    assert heard(ana, game) == ["Hello", "Hi"]


@pytest.mark.parametrize(
    ("server", "own", "shown", "code"),
    [
        ("on", "phrases", ["hello"], "phrases_only"),
        ("phrases", "on", ["hello"], "phrases_only"),
        ("phrases", "off", [], "chat_off"),
        ("off", "phrases", [], "chat_off"),
    ],
)
def test_the_stricter_setting_holds(ana, ben, game, settings, server, own, shown, code):
    say(ana, game, "Hi there")
    say(ana, game, phrase="hello")
    settings.CHAT = server
    choose(ben, own)
    assert heard(ben, game) == shown
    assert refused(ben, game, text="Hi") == (403, code)
    assert ben.fetch(f"{game}/chat/state")["unread"] == len(shown)
    assert [row["unread"] for row in ben.everything("/me/chats")] == [1] * len(shown)
    assert ben.post(f"{game}/chat", json={"phrase": "hello"}).is_success == bool(shown)


def quick_match(ana, ben):
    ana.post("/invites/quick", json={"kind": "pig"})
    return f"/games/{ben.post('/invites/quick', json={'kind': 'pig'}).json()['game']}"


def test_a_strangers_text_is_withheld_until_the_reader_allows_it_there(ana, ben):
    path = quick_match(ana, ben)
    say(ana, path, phrase="hello")
    say(ana, path, "Where are you from?")
    assert [(m["text"], m["phrase"], m["withheld"]) for m in ben.everything(f"{path}/chat")] == [
        (None, "hello", False),
        (None, None, True),
    ]
    assert heard(ana, path) == ["hello", "Where are you from?"]
    assert mark(ben, path, allow_text=True)["strangers"] is True
    assert heard(ben, path) == ["hello", "Where are you from?"]
    say(ben, path, "Taipei")
    assert heard(ana, path, after=2) == [None]
    mark(ben, path, allow_text=False)
    assert heard(ben, path) == ["hello", None, "Taipei"]


def test_friends_in_a_quick_match_need_allow_nothing(ana, ben):
    path = quick_match(ana, ben)
    say(ana, path, "You again!")
    Friendship.objects.create(user=ben.user, other=ana.user)
    assert heard(ben, path) == [None]
    Friendship.objects.create(user=ana.user, other=ben.user)
    Friendship.objects.update(mutual=True)
    assert heard(ben, path) == ["You again!"]
    assert ben.fetch(f"{path}/chat/state")["strangers"] is False


def test_a_block_hides_both_people_from_each_other_only(ana, ben, cleo, tournament):
    say(ben, tournament, "From Ben")
    say(cleo, tournament, "From Cleo")
    assert ben.post("/blocks", json={"username": "cleo"}).is_success
    assert heard(ben, tournament) == ["From Ben"]
    assert heard(cleo, tournament) == ["From Cleo"]
    assert heard(ana, tournament) == ["From Ben", "From Cleo"]
    assert ben.everything("/me/chats") == cleo.everything("/me/chats") == []


def test_a_user_sends_twenty_a_minute_in_all(ana, ben, game, tournament, limits):
    for number in range(20):
        last = say(ana, game, "Hi", key=str(number))
    answer = ana.post(f"{tournament}/chat", json={"phrase": "hello"})
    assert refusal(answer) == (429, "rate_limited")
    assert 0 < int(answer.headers["Retry-After"]) <= 60
    assert say(ana, game, "Hi", key="19") == last
    say(ben, game, "Slow down")
    Message.objects.update(at=F("at") - timedelta(minutes=1))
    say(ana, game, "Sorry")


def test_a_conversation_keeps_its_last_thousand(ana, game):
    about = Game.objects.get()
    for _ in range(1002):
        services.post(about=about, user=ana.user, phrase="oops")
    assert [message["seq"] for message in ana.everything(f"{game}/chat")] == list(range(3, 1003))


def test_a_page_is_filled_from_beyond_the_messages_that_are_hidden(ana, ben, game):
    about = Game.objects.get()
    for seq in range(1, 204):
        said = {"phrase": "oops"} if seq in (1, 202, 203) else {"text": "Hi"}
        services.post(about=about, user=ana.user, **said)
    choose(ben, "phrases")
    first = ben.fetch(f"{game}/chat", limit=2)
    second = ben.fetch(first["next"])
    assert [[m["seq"] for m in page["results"]] for page in (first, second)] == [[1, 202], [203]]
    assert second["next"] is None


def test_unread_messages_are_listed_until_they_are_marked(ana, ben, game, tournament):
    say(ana, game, "One")
    say(ben, game, "Two")
    say(ana, game, "Three")
    say(ana, tournament, "Four")
    assert [
        (row["game"], row["kind"], row["tournament"], row["name"], row["unread"])
        for row in ben.everything("/me/chats")
    ] == [(None, None, id_of(tournament), "Club night", 1), (id_of(game), "pig", None, None, 2)]
    assert mark(ben, game, seen=1)["unread"] == 1
    assert mark(ben, game, seen=99)["seen"] == mark(ben, game, seen=0)["seen"] == 3
    mark(ben, tournament, seen=1)
    assert ben.everything("/me/chats") == []
    assert [row["user"]["username"] for row in ana.everything("/me/chats")] == ["ben"]


def test_a_move_makes_the_same_queries_with_a_conversation_as_without(ana, ben):
    def queries_of_a_move(*, talk):
        game = start_game("yahtzee", ana, ben)
        mover, other = on_turn(game, ana, ben)
        if talk:
            say(other, f"/games/{game}", "Your turn")
        action = mover.game(game)["you"]["legal_actions"][0]
        with CaptureQueriesContext(connection) as queries:
            expect(200, mover.move(game, action))
        return [query["sql"] for query in queries]

    quiet, chatty = queries_of_a_move(talk=False), queries_of_a_move(talk=True)
    assert len(chatty) == len(quiet) > 0
    assert not [sql for sql in chatty if "chat_" in sql]
