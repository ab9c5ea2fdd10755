import hmac
import io
import json
from copy import deepcopy

import pytest
from django.core.management import CommandError, call_command

from config.tests.api import Api, start_game
from games.rules.chance import commitment_to
from games.rules.record import Tampered
from tournaments import record
from tournaments.tests.helpers import organise, people, play_out


@pytest.fixture
def finished(ana):
    """The record, and the first player."""
    players = people(5)
    path = organise(ana, *players)
    play_out(path, *players)
    return Api().fetch(f"{path}/record"), players[0]


def verify_game(folder, *documents):
    files, out = [folder / f"{n}.json" for n in range(len(documents))], io.StringIO()
    for file, document in zip(files, documents, strict=True):
        file.write_text(json.dumps(document))
    call_command("verify_game", *files, stdout=out)
    return out.getvalue().splitlines()


def test_each_games_secret_comes_from_the_tournaments(finished, ana, tmp_path):
    document, p0 = finished
    fairness, pairing = document["tournament"]["fairness"], document["pairings"][3]
    game = p0.fetch(f"/games/{pairing['game']}/record")
    secret = hmac.new(bytes.fromhex(fairness["secret"]), b"2/1", "sha256").hexdigest()
    assert (game["fairness"]["secret"], game["fairness"]["nonces"]) == (secret, ["p0", "p1"])
    lines = verify_game(tmp_path, document, game)
    assert lines[0].startswith("Verified: the secrets of all 10 games")
    assert lines[1:] == [
        "Verified: every entry of the Pig game of round 2, table 1.",
        "Compare these with what you saw and sent before the game:",
        f"  commitment  {fairness['commitment']}",
        '  nonces      ["p0", "p1", "p2", "p3", "p4"]',
    ]

    p0.resign(other := start_game("pig", p0, ana))
    other = p0.fetch(f"/games/{other}/record")
    reversed_result = deepcopy(document)
    reversed_result["pairings"][3]["points"].reverse()
    for documents, fault in [
        ([reversed_result, game], "other points"),
        ([document, other], "no game of this tournament"),
        ([document, other | {"id": game["id"]}], "lacks the secret"),
        ([game, other], "Give one game's record"),
        ([{"pairings": 1}], "not a tournament record"),
    ]:
        with pytest.raises(CommandError, match=fault):
            verify_game(tmp_path, *documents)


def test_any_choice_of_dice_by_the_server_shows(finished):
    other = {"secret": "00" * 32, "commitment": commitment_to("00" * 32)}

    def swap_tables(d):
        first, second = d["pairings"][:2]
        first["players"], second["players"] = second["players"], first["players"]

    tamperings = [
        (lambda d: d["tournament"]["fairness"].update(secret=other["secret"]), "commitment"),
        (lambda d: d["tournament"]["fairness"].update(other), "round 1, table 1"),
        (lambda d: d["pairings"][4]["fairness"].update(other), "round 2, table 2"),
        (lambda d: d["pairings"][0].update(fairness=None), "round 1, table 1"),
        (lambda d: d["players"][0].update(nonce="x"), "round 2, table 1"),
        (lambda d: d["pairings"][0]["players"].reverse(), "order of joining"),
        (lambda d: d["pairings"][0].update(table=7), "order of joining"),
        (swap_tables, "order of joining"),
        (lambda d: d["pairings"][0].update(players=[1, 9]), "never joined"),
        (lambda d: d.update(pairings=d["pairings"][:-3]), "rounds 1 to 5"),
    ]
    for format in ("round_robin", "swiss"):
        honest = deepcopy(finished[0])
        honest["tournament"]["format"] = format
        assert len(record.verify(honest).pairings) == 15
        for tamper, fault in tamperings:
            tamper(document := deepcopy(honest))
            with pytest.raises(Tampered, match=fault):
                record.verify(document)

    def other_schedule(d):
        d["pairings"][0]["players"], d["pairings"][1]["players"] = [1, 2], [3, 4]

    other_schedule(document := deepcopy(finished[0]))
    with pytest.raises(Tampered, match="order of joining"):
        record.verify(document)
