"""Bots, hints and analysis, through the API."""

from contextlib import suppress
from dataclasses import replace
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command

from config.tests.api import (
    Api,
    at_once,
    expect,
    faulty_fields,
    play_to_the_end,
    refusal,
    start_game,
)
from config.tests.servers import eventually
from core.jobs.budget import Budget
from core.jobs.registry import jobs
from games.bots import roster, search, thinker
from games.rules import IllegalAction, record, registry
from games.services import bots as bot_service
from games.tests.rules import auction
from games.tests.test_hidden_hands import change_hands


def let_bots_move():
    while jobs()["bots"].drain():
        pass


def against(player, kind, *bots, **terms):
    return player.send_json("/games", 201, kind=kind, bots=bots, **terms)["id"]


def hint(player, game):
    return player.get(f"/games/{game}/hint")


def follow_hints(player, game):
    while player.game(game)["status"] == "active":
        let_bots_move()
        if (given := hint(player, game)).is_success:
            expect(200, player.move(game, given.json()["action"]))


@pytest.mark.parametrize("kind", ["pig", "yahtzee", "cucumbers"])
def test_a_game_against_a_bot_is_unranked_and_verifies(ana, solved, kind):
    solved("pig"), solved("yahtzee")
    game = against(ana, kind, "expert")
    follow_hints(ana, game)
    assert record.verify(ana.fetch(f"/games/{game}/record")).end_reason == "completed"
    bot = ana.game(game)["seats"][1]
    assert (bot["bot"], bot["user"], ana.game(game)["ranked"]) == ("expert", None, False)


def test_bots_take_the_last_seats_of_an_invite_and_have_no_clock(ana, ben):
    game = ana.game(start_game("yahtzee", ana, ben, bots=["easy"]))
    assert [(s["bot"], bool(s["deadline"])) for s in game["seats"]] == [(None, True)] * 2 + [
        ("easy", False)
    ]
    assert not game["ranked"]


def test_bots_play_on_when_the_last_person_leaves(ana):
    game = against(ana, "cucumbers", "easy", "easy")
    ana.resign(game)
    let_bots_move()
    assert (ana.game(game)["end_reason"], ana.game(game)["seats"][0]["rank"]) == ("completed", 3)


def test_bots_take_turns_among_people_and_deserted_games_come_last(ana, ben, cleo):
    deserted = [cleo.resign(against(cleo, "yahtzee", "easy", "easy"))["id"] for _ in range(3)]
    many = [against(ana, "yahtzee", "easy") for _ in range(3)]
    one = against(ben, "yahtzee", "easy")
    for turn in range(3):
        assert list(map(str, bot_service.due(100))) == [many[turn], one, deserted[turn]]
        bot_service.move_together(bot_service.due(100))


def test_deserted_games_rest_once_they_have_had_their_share(ana, ben, limits, monkeypatch):
    monkeypatch.setattr(bot_service, "_deserted", Budget(share=1e-9, burst=0))
    deserted = ana.resign(against(ana, "yahtzee", "easy", "easy"))["id"]
    attended = against(ben, "yahtzee", "easy")
    let_bots_move()
    assert (ana.game(deserted)["seq"], ben.game(attended)["seats"][1]["awaiting"]) == (2, False)


def test_a_rematch_against_bots_starts_at_once(ana):
    first = ana.resign(against(ana, "pig", "easy"))["id"]
    second = ana.send_json("/invites", 201, rematch_of=first)["game"]
    assert ana.game(second)["seats"][1]["bot"] == "easy"


@pytest.mark.parametrize("bots", [["genius"], ["easy", "easy"], "easy"])
def test_a_wrong_level_or_count_is_refused(ana, bots):
    assert faulty_fields(ana.post("/games", json={"kind": "pig", "bots": bots})) == {"bots"}


def test_several_workers_make_each_bot_move_once(transactional_db):
    ana = Api.new_user()
    game = against(ana, "yahtzee", "easy", "easy")
    ana.resign(game)
    at_once(*[let_bots_move] * 3)
    assert record.verify(ana.fetch(f"/games/{game}/record")).end_reason == "completed"


def test_a_hint_gives_the_expected_total_or_the_chance_to_win(ana, solved):
    solved("pig"), solved("yahtzee")
    games = against(ana, "yahtzee"), against(ana, "pig", "easy", options={"casual": True})
    hints = [expect(200, hint(ana, game)) for game in games]
    assert [(h["action"], round(h["value"], 4)) for h in hints] == [
        ({"type": "roll"}, 254.5953),
        ({"type": "roll"}, 0.7433),
    ]


def test_hints_are_for_the_seat_on_turn_in_unranked_games(ana, ben, cleo):
    assert refusal(hint(ana, start_game("yahtzee", ana, ben))) == (403, "ranked_game")
    casual = start_game("pig", ana, ben, options={"casual": True})
    assert refusal(hint(ben, casual)) == (409, "not_your_turn")
    assert refusal(hint(cleo, casual)) == (404, "not_found")


def test_a_hint_does_not_depend_on_hidden_cards(ana, known_secret):
    game = against(ana, "cucumbers", "easy", "easy")
    let_bots_move()
    before = expect(200, hint(ana, game))
    change_hands(game, [1, 2])
    assert (hint(ana, game).json(), before["value"]) == (before, None)


def test_expected_plus_luck_minus_loss_is_the_yahtzee_score(ana, solved):
    solved("yahtzee")
    game_id = against(ana, "yahtzee", "expert")
    let_bots_move()
    game = play_to_the_end(game_id, ana)
    reports = ana.fetch(f"/games/{game_id}/analysis")["seats"]
    for report, seat in zip(reports, game["seats"], strict=True):
        assert report["expected"] + report["luck"] - report["loss"] == pytest.approx(seat["score"])
    careless, expert = reports
    assert careless["loss"] == pytest.approx(sum(d["loss"] for d in careless["decisions"]))
    assert careless["loss"] > 50
    assert expert["loss"] == pytest.approx(0, abs=1e-9)
    assert all(decision["chosen"] == decision["best"] for decision in expert["decisions"])


def test_pigs_luck_and_losses_add_up_to_who_won(ana, ben, solved):
    solved("pig", bust="any_one")
    game = play_to_the_end(start_game("pig", ana, ben, options={"bust": "any_one"}), ana, ben)
    own, other = ana.fetch(f"/games/{game['id']}/analysis")["seats"]
    chance = own["expected"] + own["luck"] - own["loss"] - other["luck"] + other["loss"]
    assert chance == pytest.approx(2 - game["seats"][0]["rank"], abs=1e-6)
    assert own["expected"] + other["expected"] == pytest.approx(1)


@pytest.mark.parametrize(("kind", "options"), [("cucumbers", {}), ("pig", {"winning_score": 101})])
def test_an_unsolved_game_says_that_it_has_no_analysis(ana, kind, options):
    game = against(ana, kind, "easy", options=options)
    assert refusal(ana.get(f"/games/{game}/analysis")) == (409, "game_not_over")
    ana.resign(game)
    assert "no exact analysis" in expect(422, ana.get(f"/games/{game}/analysis"))["detail"]


@pytest.fixture
def with_auction(ana):
    ana.event_hooks = {}  # The published schema does not know this game.
    registry.register_module(auction.__name__)
    yield
    registry.unregister(auction.GAME)


def test_a_game_with_no_expert_gets_one_that_searches_apart(ana, with_auction, monkeypatch):
    monkeypatch.setattr(search, "answer", lambda *_: pytest.fail("It searched in this process."))
    quick = against(ana, "auction", "easy", "easy", "easy")
    game = against(ana, "auction", "expert", "easy", "easy")
    assert list(map(str, bot_service.due(9) + bot_service.due_to_search(9))) == [quick, game]
    while jobs()["search"].drain():
        pass
    first = expect(200, hint(ana, game))
    assert (hint(ana, game).json(), first["value"]) == (first, None)
    expect(200, ana.move(game, first["action"]))
    assert record.verify(ana.fetch(f"/games/{game}/record")).end_reason == "completed"


def test_a_bot_whose_choice_is_taken_while_it_thinks_chooses_again_at_once(ana, monkeypatch):
    def apply(state, seat, bid, chance):
        if bid.amount in state.bids:
            raise IllegalAction("That bid is taken.")
        return auction.apply(state, seat, bid, chance)

    def choices():
        expect(200, ana.move(game, {"type": "bid", "amount": 0}))
        yield from map(auction.Bid, range(4))

    ana.event_hooks, chosen = {}, choices()
    monkeypatch.setattr(roster, "choose", lambda *_: next(chosen))
    registry.register(rules := replace(auction.GAME, apply=apply))
    try:
        game = against(ana, "auction", "easy", "easy", "easy")
        let_bots_move()
        assert ana.game(game)["end_reason"] == "completed"
    finally:
        registry.unregister(rules)


def test_no_process_is_left_after_a_search(ana, with_auction):
    def children():
        found = set()
        for listed in Path("/proc/self/task").glob("*/children"):
            with suppress(OSError):  # Its thread has just ended.
                found.update(listed.read_text().split())
        return found

    before = children()
    expect(200, hint(ana, against(ana, "auction", "easy", "easy", "easy")))
    eventually(lambda: children() <= before)


def test_a_search_that_hangs_is_ended_and_the_hint_says_so(ana, with_auction, monkeypatch):
    game = against(ana, "auction", "easy", "easy", "easy")
    with monkeypatch.context() as patch:
        patch.setattr(thinker, "PATIENCE_SECONDS", 0)
        assert refusal(hint(ana, game)) == (503, "solving")
    expect(200, hint(ana, game))


def test_a_game_that_cannot_redraw_its_secrets_has_no_expert(ana):
    ana.event_hooks = {}
    registry.register(game := replace(auction.GAME, disguise=None))
    try:
        refused = ana.send_json("/games", 400, kind="auction", bots=["expert"] * 3)
        assert "only: easy" in refused["detail"]
        assert refusal(hint(ana, against(ana, "auction", *["easy"] * 3))) == (422, "no_hint")
    finally:
        registry.unregister(game)


def test_solve_builds_each_table_once(solved):
    for _ in range(2):
        call_command("solve", verbosity=0, stdout=(out := StringIO()))
    assert out.getvalue().startswith("Built 0 tables. All 5 are in")


def test_a_real_server_builds_tables_on_need_and_bots_survive_a_restart(site):
    server = site.serve()
    ana = Api.register(server.url, "ana")
    game = against(ana, "pig", "expert", options={"casual": True})
    early = hint(ana, game)
    assert (refusal(early), early.headers["retry-after"]) == ((503, "solving"), "2")
    eventually(lambda: hint(ana, game).is_success)
    ana.move(game, "hold")
    server.kill()
    [table] = (site.folder / "data/tables").glob("*.table")
    table.write_bytes(b"damaged")
    ana = ana.at(site.serve().url)

    def hold_until_the_end():
        shown = ana.game(game)
        if shown["you"]["legal_actions"]:
            ana.move(game, "hold")
        return shown["end_reason"]

    assert eventually(hold_until_the_end, 60) == "completed"
    eventually(lambda: ana.get(f"/games/{game}/analysis").is_success)
