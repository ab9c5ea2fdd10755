"""The referee and the report, in this process."""

import json
from contextlib import ExitStack
from dataclasses import replace

import pytest

from config.tests.api import expect, start_game
from games.arena import referee
from games.arena.plan import CannotPlay, Plan, seatings
from games.arena.players import FilePlayer
from games.arena.report import report_on
from games.arena.results import Results, Setup, type_of
from games.models import Game
from games.rules import Outcome, registry
from games.rules.testing import Table
from games.tests.rules import auction, buggy

PIG, CUCUMBERS = registry.get("pig"), registry.get("cucumbers")


@pytest.fixture
def file(tmp_path):
    def write(name, expression, top=""):
        (tmp_path / name).write_text(f"{top}\ndef choose(game):\n    return {expression}\n")
        return name

    return write


@pytest.fixture
def arena(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as started:

        def play(game, *players, games=1, seed=0, **options):
            plan = Plan(None, players, options, games, seed, seconds=20, steps=20)
            judge = referee.Referee(plan, game)
            for player in judge.players:
                if isinstance(player, FilePlayer):
                    started.callback(player.process.close)
            types = [type_of(action) for action in game.actions]
            results = Results(plan, Setup(game.kind, game.name, judge.options, judge.sides, types))
            for deal in plan.deals():
                results.deals.append(judge.play_deal(deal, results.usage))
            return report_on(results)

        yield play


def bids(file, amount):
    return file(f"{amount}.py", {"type": "bid", "amount": amount})


def wins(report):
    return [player.wins for player in report.players]


@pytest.mark.parametrize("sides", [(0,), (0, 1, 2), (0, 1, 0, 1), (0, 0, 1, 1), (0, 1, 1, 1)])
def test_each_player_has_each_seat_once_in_a_deal(sides):
    games = seatings(sides, 5)
    for line in [*games, *zip(*games, strict=True)]:
        assert sorted(line) == list(range(len(sides)))


@pytest.mark.parametrize("sides", [(0, 1, 0, 1), (0, 0, 1, 1), (0, 1, 2, 2, 1, 0)])
def test_partners_stay_partners(sides):
    def teams(players):
        return {frozenset(p for p, s in zip(players, sides, strict=True) if s == n) for n in sides}

    assert all(teams(game) == teams(range(len(sides))) for game in seatings(sides, 5))


def test_a_player_does_not_always_follow_the_same_one():
    games = [seatings((0, 1, 2), deal)[0] for deal in range(20)]
    assert {game[game.index(0) - 1] for game in games} == {1, 2}


def test_neighbouring_seeds_share_no_deal():
    one, two = (Plan(None, ["easy"], seed=seed).deals() for seed in (1, 2))
    assert len({*one, *two}) == 400


def test_partners_each_have_their_sides_win(arena, file):
    low, high = bids(file, 1), bids(file, 2)
    report = arena(auction.GAME, high, low, low, low, games=30)
    assert (report.games, report.deals, wins(report)) == (32, 8, [1, 0, 1, 0])
    assert report.verdict == "1.py + 2.py won more than 1.py, by more than luck."
    assert [player.mean_score for player in report.players] == [2, 1, 1, 1]
    assert (report.seats, report.first_mover, report.ties) == ([0.5] * 4, None, 0)
    assert [json.loads(bytes(raw))["amount"] for raw in report.actions[0].never_chosen] == [0, 3]


def test_a_tie_is_shared_and_a_bot_does_not_beat_itself(arena):
    report = arena(buggy.GAME, "random", "random", games=4)
    assert (wins(report), report.ties, report.length.mean) == ([0.5, 0.5], 1, 6)
    assert report.verdict.startswith("The same bot is on every side")


def test_a_table_that_plays_together_wins_or_loses_together(arena, file):
    for amount, won in [(0, 0), (1, 1)]:
        report = arena(auction.GAME, *[bids(file, amount)] * 4, together="Yes")
        assert (wins(report), report.ties, report.seat_verdict) == ([won] * 4, 0, None)
        assert report.verdict.startswith("The players win or lose together")


def test_a_lone_player_wins_unless_it_forfeits(arena, file):
    assert wins(arena(buggy.GAME, "random")) == [1]
    report = arena(buggy.GAME, file("bot.py", None))
    assert (wins(report), report.players[0].mean_score, report.seats) == ([0], None, [])


def test_a_game_that_favours_its_first_mover_is_found_out(arena):
    unfair = replace(buggy.GAME, outcome=lambda state: Outcome([1, 0]))
    report = arena(unfair, "easy", "random", games=20)
    assert (wins(report), report.seats, report.first_mover) == ([0.5, 0.5], [1, 0], 1)
    assert report.verdict == "Any difference between easy and random could be luck."
    assert report.seat_verdict == "Seat 0 won more than Seat 1, by more than luck."
    assert report.first_mover_verdict == "Moving first is an advantage, by more than luck."


def test_the_first_mover_is_followed_from_seat_to_seat(arena, file):
    quick = file("bot.py", "{'type': 'hold' if game['state']['round_score'] else 'roll'}")
    report = arena(PIG, quick, quick, games=20, winning_score="1")
    assert report.first_mover == 1
    assert 0 < report.seats[0] < 1
    assert report.never_chosen == ["end"]


def test_an_illegal_action_loses_and_its_seed_plays_it_again(arena, file):
    players = file("bot.py", "{'type': 'play', 'card': 15}"), "random", "random"
    report = arena(CUCUMBERS, *players, games=9)
    assert (report.players[0].wins, report.players[0].forfeits, sum(wins(report))) == (0, 9, 1)
    assert report.forfeits[0].reason.startswith('It returned {"type": "play", "card": 15}, which')
    assert arena(CUCUMBERS, *players, seed=report.forfeits[-1].seed).forfeits == report.forfeits[6:]


def test_a_game_that_never_ends_has_no_winner(arena, file, monkeypatch):
    monkeypatch.setattr(referee, "MAX_MOVES", 50)
    idle = file("bot.py", {"type": "hold"})
    report = arena(PIG, idle, idle, seed=3)
    assert (wins(report), report.unfinished, report.played_out) == ([0, 0], [3, 3], 0)


def test_two_seats_of_one_file_share_nothing(arena, file):
    top = "import sys; sys.seats = set()"
    alone = "sys.seats.add(game['you']['seat']) or len(sys.seats) == 1 and {'type': 'go'}"
    assert arena(buggy.GAME, *[file("bot.py", alone, top)] * 2).forfeits == []


def test_the_search_plays_only_where_it_sees_no_secret(arena):
    assert arena(buggy.GAME, "search", "expert").played_out == 2
    with pytest.raises(CannotPlay, match="Auction has no player `expert`"):
        arena(replace(auction.GAME, disguise=None), *["expert"] * 4)


def test_options_are_read_as_people_type_them(arena):
    typed = {"Bust": "ANY_ONE", "winning-score": "5", "casual": "True"}
    assert arena(PIG, "easy", "easy", **typed).options == PIG.options(5, "any_one", True)


@pytest.mark.parametrize(
    ("players", "options", "line"),
    [
        (1, {}, "Name one player for each seat. Pig takes 2, and not 1."),
        (2, {"x": "1"}, "Pig has no option 'x'. Its options are: winning_score, bust, casual."),
        (
            2,
            {"winning_score": "0"},
            "The options do not fit Pig. winning_score: Expected `int` >= 1.",
        ),
    ],
)
def test_a_plan_that_does_not_fit_is_refused(arena, players, options, line):
    with pytest.raises(CannotPlay) as refusal:
        arena(PIG, *["easy"] * players, **options)
    assert str(refusal.value) == line


def test_a_file_is_given_what_the_api_gives_its_seat(ana, ben, file, tmp_path):
    key = start_game("cucumbers", ana, ben)
    stored = Game.objects.get(pk=key)
    table = Table(CUCUMBERS, 2, secret=stored.secret, nonces=[p.nonce for p in stored.places])
    people = sorted([ana, ben], key=lambda person: person.game(key)["you"]["seat"])
    echo, moves = FilePlayer(tmp_path / file("echo.py", "game"), 20), [0, 0]

    def without_identity(game):
        """What names a stored game, its people and its terms is only compared by its fields."""
        own = ["id", "invite", "created_at", "updated_at", "public", "turn_seconds", "ranked"]
        blanks = dict.fromkeys([*own, "unranked_reason", "unranked_detail"])
        assert blanks.keys() <= game.keys()
        seats = [s | {"user": [*s["user"]], "deadline": None} for s in game["seats"]]
        return game | blanks | {"seats": seats, "fairness": [*game["fairness"]]}

    for _ in range(5):
        [seat] = table.awaited
        with echo.seated(seat, 0) as move:
            given = move(table, moves)[0]
        assert without_identity(given) == without_identity(people[seat].game(key))
        assert given["fairness"]["secret"] is None
        action = given["you"]["legal_actions"][0]
        expect(200, people[seat].move(key, action, move=moves[seat]))
        table.play(seat, action)
        moves[seat] += 1
    echo.process.close()


def test_a_turn_that_is_forfeited_still_shows_what_was_legal(arena, file):
    broken = file("broken.py", "1 / 0")
    counts = [(each.type, each.offered, each.chosen) for each in arena(PIG, broken, broken).actions]
    assert counts == [("roll", 2, 0), ("hold", 2, 0), ("end", 0, 0)]
