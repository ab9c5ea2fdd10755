import hmac
import io
import json
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from config.tests.api import Api, start_game
from games.rules.record import Tampered, Unreadable
from tournaments import record, rounds
from tournaments.models import lock
from tournaments.tests import eventful
from tournaments.tests.helpers import key_of, organise, organise_in_order, people, play_out, work

VECTORS = json.loads((Path(__file__).parent / "vectors.json").read_text())
"""The page's verifier is tested with these too. The format is public, so never edit a record."""


def changed(document, *changes):
    """A copy. Each change is a path, and then the value to put there."""
    document = deepcopy(document)
    for *path, last, value in changes:
        reduce(getitem, path, document)[last] = value
    return document


def verify_game(folder, *documents):
    files, out = [folder / f"{n}.json" for n in range(len(documents))], io.StringIO()
    for file, document in zip(files, documents, strict=True):
        file.write_text(json.dumps(document))
    call_command("verify_game", *files, stdout=out)
    return out.getvalue().splitlines()


@pytest.mark.parametrize("name", VECTORS["records"])
def test_an_honest_record_verifies(name):
    honest = VECTORS["records"][name]
    assert len(record.verify(honest).pairings) == len(honest["pairings"])


@pytest.mark.parametrize("forgery", VECTORS["forgeries"], ids=lambda forgery: forgery["what"])
def test_any_choice_by_the_server_shows(forgery):
    with pytest.raises((Tampered, Unreadable), match=forgery["fault"]):
        record.verify(changed(VECTORS["records"][forgery["of"]], *forgery["changes"]))


@pytest.mark.parametrize(
    "terms",
    [
        {"format": "knockout", "games": 3, "players": 5},
        {"format": "round_robin", "games": 2, "players": 3, "cancel": 3},
        {"format": "swiss", "kind": "cucumbers", "table_size": 4, "players": 7},
    ],
    ids=lambda terms: terms["format"],
)
def test_whatever_happens_the_file_of_all_records_verifies(ana, tmp_path, terms):
    document = ana.fetch(f"{eventful.play(ana, seed=1, **terms)}/records")
    games = [key for pairing in document["pairings"] for key in pairing["games"]]
    assert [game["id"] for game in document["games"]] == games
    assert verify_game(tmp_path, document)[1] == (
        f"Verified: every entry and the result of all {len(games)} games."
    )


def test_a_table_that_has_lost_a_player_verifies(ana, tmp_path):
    players = people(4)
    terms = {"format": "swiss", "kind": "cucumbers", "table_size": 4, "rounds": 1}
    path = organise_in_order(ana, *players, start=False, **terms)
    rounds.begin(lock(key_of(path)))
    players[1].send_json(f"{path}/leave")
    work()
    game = players[0].fetch(path)["you"]["game"]
    for player in players[2:]:
        player.resign(game)
    work()
    document = ana.fetch(f"{path}/records")
    [table] = document["pairings"]
    assert (table["absent"], table["outcomes"][0]["players"]) == ([1], [0, 2, 3])
    assert verify_game(tmp_path, document)[1].endswith("all 1 games.")


def test_only_the_organiser_gets_all_the_records_and_only_at_the_end(ana):
    players = people(2)
    path = organise(ana, *players)
    assert ana.get(f"{path}/records").json()["code"] == "tournament_not_over"
    play_out(path, *players)
    assert players[0].get(f"{path}/records").json()["code"] == "not_the_organiser"
    document = ana.fetch(f"{path}/records")
    [game] = document.pop("games")
    assert document == Api().fetch(f"{path}/record")
    assert game == players[0].fetch(f"/games/{game['id']}/record")


def test_one_that_never_started_verifies(ana, tmp_path):
    path = organise(ana, *people(2), start=False)
    ana.delete(path)
    assert "all 0 games" in verify_game(tmp_path, ana.fetch(f"{path}/records"))[0]


@pytest.fixture
def match(ana):
    """All the records of a match of two games, which p0 won."""
    players = people(2)
    path = organise_in_order(ana, *players, games=2)
    play_out(path, *players)
    return ana.fetch(f"{path}/records")


def test_each_games_secret_comes_from_the_tournaments(match, tmp_path):
    games, fairness = match.pop("games"), match["tournament"]["fairness"]
    key = bytes.fromhex(fairness["secret"])
    assert [(game["fairness"]["secret"], game["fairness"]["nonces"]) for game in games] == [
        (hmac.new(key, b"1/1", "sha256").hexdigest(), ["p1", "p0"]),
        (hmac.new(key, b"1/1/2", "sha256").hexdigest(), ["p0", "p1"]),
    ]
    lines = verify_game(tmp_path, match, games[1])
    assert lines[0].startswith("Verified: the secrets of all 2 games")
    assert lines[1:] == [
        "Verified: every entry of the Pig game of round 1, table 1, game 2.",
        "Compare these with what you saw and sent before the game:",
        f"  commitment  {fairness['commitment']}",
        '  nonces      ["p0", "p1"]',
    ]


def test_a_game_must_be_the_one_that_the_tournament_describes(match, ana, ben, tmp_path):
    ana.resign(other := start_game("pig", ana, ben))
    other = ana.fetch(f"/games/{other}/record")
    first, second = match["games"]
    pairing, last = ("pairings", 0), ("pairings", 0, "outcomes", 1)
    for changes, fault in [
        ([(*last, "points", [0, 1]), (*pairing, "points", [0.5, 0.5])], "other points"),
        ([(*last, "timed_out", [1])], "did not end as"),
        ([(*last, "voided", True)], "did not end as"),
        ([(*last, "game", first["id"])], "in the tournament twice"),
        ([("games", [first])], "lacks the game of round 1, table 1, game 2"),
        ([("games", 1, other)], "Record 2 of `games` is no game of this tournament"),
        ([("games", 1, other | {"id": second["id"]})], "lacks the secret"),
        ([("games", 1, "log", second["log"][:-1])], "Record 2 of `games`: Entry 1"),
        ([("games", 1, None)], "Record 2 of `games`: This is not a game record"),
        ([("games", 7)], "not a list of records"),
        ([("pairings", 1)], "not a tournament record"),
    ]:
        with pytest.raises(CommandError, match=fault):
            verify_game(tmp_path, changed(match, *changes))
    with pytest.raises(CommandError, match="Give one game's record"):
        verify_game(tmp_path, first, other)


def test_a_game_must_have_the_rules_that_its_pairing_names(
    ana, tmp_path, django_capture_on_commit_callbacks
):
    players = people(2)
    with django_capture_on_commit_callbacks(execute=True):
        play_out(path := organise(ana, *players), *players)
    document = ana.fetch(f"{path}/records")
    [pairing], [game] = document["pairings"], document["games"]
    assert pairing["fingerprint"] == pairing["outcomes"][0]["fingerprint"] == game["fingerprint"]
    forged = changed(document, ("pairings", 0, "outcomes", 0, "fingerprint", "0" * 16))
    del game["fingerprint"]
    for each in (forged, document):
        with pytest.raises(CommandError, match="names other rules"):
            verify_game(tmp_path, each)
