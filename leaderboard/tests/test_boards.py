from functools import partial

import pytest
import time_machine

from accounts import removal
from config.tests.api import Api, at_once, faulty_fields, play_to_the_end, refusal, start_game
from leaderboard.models import Standing
from leaderboard.tests.factories import StandingFactory


def beat(winner, loser, kind="pig", **terms):
    return loser.resign(start_game(kind, winner, loser, **terms))["id"]


def board(kind="pig", **query):
    rows = Api().everything(f"/leaderboards/{kind}", **query)
    return [(row["rank"], row["user"]["username"], row["value"]) for row in rows]


def test_a_first_win_gives_the_reference_rating(ana, ben):
    beat(ana, ben)
    standing = Standing.objects.get(user=ana.user, period="all")
    assert (round(standing.mu, 6), round(standing.sigma, 6)) == (27.635389, 8.065901)
    assert board() == [(1, "ana", 1138), (2, "ben", 927)]
    assert board(by="wins") == [(1, "ana", 1)]
    assert board("yahtzee") == []


def test_a_game_tells_whoever_can_see_it_how_the_ratings_moved(ana, ben, anyone):
    game = start_game("pig", ana, ben)
    path = f"/games/{game}/ratings"
    assert ana.fetch(path) == {"results": [], "next": None}
    ana.resign(game)
    assert ben.fetch(path)["results"] == [
        {"seat": 0, "before": 1000, "after": 927},
        {"seat": 1, "before": 1000, "after": 1138},
    ]
    assert refusal(anyone.get(path)) == (404, "not_found")
    unranked = beat(ana, ben, options={"winning_score": 10}, public=True)
    assert anyone.fetch(f"/games/{unranked}/ratings")["results"] == []


def test_an_unranked_game_counts_for_nothing(ana, ben):
    beat(ana, ben, options={"winning_score": 10})
    assert board(by="wins") == []


def test_only_a_full_card_is_a_high_score(ana, ben):
    game = start_game("yahtzee", ana, ben)
    while actions := ana.game(game)["you"]["legal_actions"]:
        ana.move(game, actions[-1])
    total = ben.resign(game)["state"]["cards"][0]["total"]
    assert board("yahtzee", by="high_score") == [(1, "ana", total)]


def test_the_high_score_is_the_best_single_game(ana, ben):
    games = [play_to_the_end(start_game("pig", ana, ben), ana, ben, seed=n) for n in range(2)]
    best = max(game["seats"][0]["score"] for game in games)
    assert ana.fetch("/leaderboards/pig", by="high_score")["me"]["value"] == best


@pytest.mark.parametrize(
    ("now", "week", "month"),
    [("2026-12-31 23:59Z", 1, 1), ("2027-01-03 23:59Z", 1, 0), ("2027-01-04 00:00Z", 0, 0)],
)
def test_periods_are_calendar_weeks_and_months_in_utc(db, now, week, month):
    with time_machine.travel("2026-12-28 00:00Z"):
        beat(Api.new_user(), Api.new_user())
    with time_machine.travel(now):
        wins = [sum(row[2] for row in board(by="wins", period=p)) for p in ("week", "month", "all")]
    assert wins == [week, month, 1]


@pytest.mark.parametrize("limit", [1, 10, 100])
def test_ties_share_a_rank_across_pages(db, limit):
    values = [9] * 2 + [5] * 25 + [3, 2, 2, 1]
    names = [StandingFactory(wins=wins).user.username for wins in values]
    ranks = [1] * 2 + [3] * 25 + [28, 29, 29, 31]
    assert board(by="wins", limit=limit) == list(zip(ranks, names, values, strict=True))


def test_callers_see_their_own_place_wherever_it_is(ana, ben, anyone):
    StandingFactory.create_batch(3, wins=4)
    StandingFactory(user=ana.user, wins=2)
    mine = [c.fetch("/leaderboards/pig", by="wins", limit=1)["me"] for c in (ana, ben, anyone)]
    assert (mine[0]["rank"], mine[0]["value"], mine[1], mine[2]) == (4, 2, None, None)


def test_a_removed_user_leaves_the_board(ana, ben):
    beat(ana, ben)
    removal.ban(user=ana.user)
    assert board() == [(1, "ben", 927)]


@pytest.mark.parametrize("period", ["all", "month", "week"])
def test_a_player_with_no_win_has_no_place_on_the_board_of_wins(ana, ben, period):
    beat(ana, ben)
    page = ben.fetch("/leaderboards/pig", by="wins", period=period)
    assert ([row["user"]["username"] for row in page["results"]], page["me"]) == (["ana"], None)


def test_a_board_that_makes_no_sense_is_refused(anyone):
    assert faulty_fields(anyone.get("/leaderboards/cucumbers?by=high_score")) == {"by"}
    assert faulty_fields(anyone.get("/leaderboards/pig?by=rating&period=week")) == {"period"}
    assert refusal(anyone.get("/leaderboards/chess")) == (404, "not_found")


def test_stats_hold_totals_and_the_rating_history(ana, ben, anyone):
    games = [beat(ana, ben), beat(ben, ana)]
    kinds = anyone.fetch("/users/ANA/stats")["kinds"]
    history = kinds["pig"].pop("history")
    assert [(point["game"], point["rank"]) for point in history] == [(games[0], 1), (games[1], 2)]
    rating = 1000 + sum(point["change"] for point in history)
    assert kinds["pig"] == {"played": 2, "wins": 1, "best_score": None, "rating": rating}
    assert (kinds["yahtzee"]["played"], kinds["yahtzee"]["rating"]) == (0, None)


def test_games_that_end_together_all_count(transactional_db):
    ana, *others = (Api.new_user() for _ in range(5))
    games = [(o, start_game("pig", *pair)) for o in others for pair in [(ana, o), (o, ana)]]
    at_once(*(partial(other.resign, game) for other, game in games))
    stats = ana.fetch(f"/users/{ana.name}/stats")["kinds"]["pig"]
    assert (stats["played"], stats["wins"]) == (8, 8)
    assert stats["rating"] == 1000 + sum(point["change"] for point in stats["history"])
