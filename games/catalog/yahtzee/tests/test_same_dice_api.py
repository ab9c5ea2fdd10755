import math
from types import SimpleNamespace

import orjson
import pytest

from config.tests.api import expect, play_to_the_end, start_game
from config.tests.test_admin import page
from config.tests.test_moderation import act
from core.jobs.registry import jobs
from core.live.feeds import Listener
from games.api.feeds import GameFeed, Watch
from games.models import Game
from games.rules import record
from invites.models import Invite
from tournaments.tests.helpers import organise, work

SAME = {"same_dice": True}
OLD, FILLED_IN = {"joker": "any_box"}, {"joker": "any_box", "same_dice": False}


def take_turn(player, game, box):
    for action in ("roll", {"type": "roll", "keep": [0]}, {"type": "score", "box": box}):
        expect(200, player.move(game, action))


def pushed(client, game_id):
    """What a stream and a socket are sent."""
    caller = SimpleNamespace(user_id=client.user.pk, expires=math.inf) if client.token else None
    listener = Listener(None, "", caller)
    feeds = [feed(listener, Game.objects.get(pk=game_id), -1) for feed in (GameFeed, Watch)]
    return [feed.read([], everything=True).decode() for feed in feeds]


def all_that_is_shown(client, game):
    parts = ("", "/log", "/record", "/analysis", "/hint")
    reads = [*(f"/games/{game}{part}" for part in parts), "/games", "/invites"]
    export = client.get("/me/export").json().get("games")
    refused = client.move(game, {"type": "score", "box": "chance"}).text
    return [client.get(path).text for path in reads] + pushed(client, game) + [export, refused]


def change_bens_play(game_id):
    game = Game.objects.get(pk=game_id)
    card = game.stored_match["state"]["cards"][1]
    card["boxes"] |= {"chance": None, "sixes": 66}
    card |= {"yahtzee_bonus": 100, "dice": [6] * 5, "rolls": 2}
    game.save()
    events = [{"type": "rolled", "seat": 1, "turn": 0, "roll": 0, "dice": [6] * 5, "kept": []}]
    for entry in game.log.filter(seat=1):
        entry.action = {"type": "roll", "keep": [4]}
        entry.events = [events[0] | {k: v for k, v in entry.events[0].items() if k == "visible_to"}]
        entry.save()


@pytest.mark.parametrize("viewer", ["playing", "full", "resigned", "watching"])
def test_another_seats_play_changes_nothing_that_is_shown(ana, ben, cleo, anyone, solved, viewer):
    solved("yahtzee")
    game = start_game("yahtzee", ana, ben, cleo, options=SAME, public=True)
    take_turn(ben, game, "chance")
    for box in ana.game(game)["state"]["cards"][0]["boxes"] if viewer == "full" else ():
        take_turn(ana, game, box)
    if viewer == "resigned":
        ana.resign(game)
    client = anyone if viewer == "watching" else ana
    before, bens = all_that_is_shown(client, game), ben.game(game)
    change_bens_play(game)
    assert all_that_is_shown(client, game) == before
    assert ben.game(game) != bens
    assert client.game(game)["state"]["cards"][1]["filled"] == 1


def test_staff_see_the_cards_only_by_looking_at_the_hands(staff, ana, ben):
    game = Game.objects.get(pk=start_game("yahtzee", ana, ben, options=SAME))
    take_turn(ben, game.pk, "chance")
    change_bens_play(game.pk)
    public = staff.get(page(game)).text
    assert [told in public for told in ("6 6 6 6 6", ">66<", "act/hands/")] == [0, 0, 1]
    assert [told in act(staff, game, "hands").text for told in ("6 6 6 6 6", ">66<")] == [1, 1]
    plain = Game.objects.get(pk=start_game("yahtzee", ana, ben))
    assert "act/hands/" not in staff.get(page(plain)).text


def test_after_the_end_every_door_shows_the_whole_log(ana, ben, anyone):
    game = start_game("yahtzee", ana, ben, options=SAME, public=True)
    take_turn(ben, game, "chance")
    hidden = [(e["action"], e["events"]) for e in ana.everything(f"/games/{game}/log")[1:]]
    assert hidden == [({"type": "hidden"}, [])] * 3
    ana.resign(game)
    log = ana.fetch(f"/games/{game}/record")["log"]
    assert ana.fetch("/me/export")["games"][0]["log"] == log
    for client in (ana, anyone):
        stream, socket = (text.splitlines() for text in pushed(client, game))
        assert client.everything(f"/games/{game}/log") == log
        assert [orjson.loads(line[6:]) for line in stream if line.startswith("data: ")] == log
        assert [orjson.loads(line)["entry"] for line in socket] == log
        assert client.game(game)["state"] == ben.game(game)["state"]


def test_two_seats_are_ranked_with_no_high_score_and_the_game_can_be_checked(ana, ben, solved):
    solved("yahtzee")
    game = play_to_the_end(start_game("yahtzee", ana, ben, options=SAME), ana, ben)
    stats = ana.fetch("/users/ana/stats")["kinds"]["yahtzee"]
    assert (game["ranked"], stats["played"], stats["best_score"]) == (True, 1, None)
    assert record.verify(ana.fetch(f"/games/{game['id']}/record")).end_reason == "completed"
    seats = ana.fetch(f"/games/{game['id']}/analysis")["seats"]
    sums = [seat["expected"] + seat["luck"] - seat["loss"] for seat in seats]
    assert sums == pytest.approx([seat["score"] for seat in game["seats"]])


@pytest.mark.parametrize(("options", "reason"), [(SAME, "options"), ({}, None)])
def test_three_seats_are_ranked_only_with_their_own_dice(ana, ben, cleo, options, reason):
    game = ana.game(start_game("yahtzee", ana, ben, cleo, options=options))
    assert game["unranked_reason"] == reason


def test_both_seats_get_the_same_hint_for_their_first_roll(ana, ben, solved):
    solved("yahtzee")
    game = start_game("yahtzee", ana, ben, options=SAME, ranked=False)
    for player in (ana, ben):
        expect(200, player.move(game, "roll"))
    hints = [player.fetch(f"/games/{game}/hint") for player in (ana, ben)]
    assert hints[0] == hints[1]
    expect(200, ben.move(game, hints[1]["action"]))
    ana.resign(game)
    [decision] = ana.fetch(f"/games/{game}/analysis")["seats"][1]["decisions"]
    assert (decision["best"], decision["loss"]) == (hints[1]["action"], 0)


def test_a_bot_fills_its_card_unseen(ana):
    game = ana.send_json("/games", 201, kind="yahtzee", options=SAME, bots=["easy"])["id"]
    while jobs()["bots"].drain():
        pass
    card = ana.game(game)["state"]["cards"][1]
    assert (card["filled"], card["total"]) == (13, 0)


def test_a_ranked_tournament_passes_the_option_to_its_games(ana, ben):
    path = organise(ana, ana, ben, kind="yahtzee", options=SAME, ranked=True)
    work()
    game = ana.fetch(path)["you"]["game"]
    one, other = (expect(200, p.move(game, "roll"))["entry"]["events"][0] for p in (ana, ben))
    assert (one["dice"], ana.game(game)["ranked"]) == (other["dice"], True)


def test_what_was_stored_without_the_option_comes_back_with_it(ana, ben):
    game = start_game("yahtzee", ana, ben)
    Game.objects.update(options=OLD)
    Invite.objects.update(options=OLD)
    shown = [ana.resign(game), ana.fetch(f"/games/{game}/record")]
    shown.append(ana.fetch(f"/invites/{shown[0]['invite']}"))
    assert [item["options"] for item in shown] == [FILLED_IN] * 3


@pytest.mark.parametrize(("options", "status"), [({}, "started"), (SAME, "pending")])
@pytest.mark.parametrize("path", ["/invites/quick", "/invites"])
def test_a_table_stored_without_the_option_matches_its_default(ana, ben, path, options, status):
    def ask(host, guest, options):
        to = {"to": [guest.name]} if path == "/invites" else {}
        return host.post(path, json={"kind": "yahtzee", "options": options, **to}).json()

    ask(ana, ben, {})
    Invite.objects.update(options=OLD)
    assert ask(ben, ana, options)["status"] == status
