import json
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from config.tests.api import play_to_the_end, start_game
from games.models import Game
from games.rules import record

RECORDS = Path(__file__).parent / "records"


def stored(kind):
    return json.loads((RECORDS / f"{kind}.json").read_text())


@pytest.fixture
def verify(tmp_path):
    def run(document, encoding="utf-8"):
        file, out = tmp_path / "record.json", StringIO()
        text = document if isinstance(document, str) else json.dumps(document, indent=1)
        file.write_text(text, encoding, newline="\r\n")
        call_command("verify_game", str(file), stdout=out)
        return out.getvalue()

    return run


@pytest.mark.parametrize("kind", ["pig", "yahtzee", "cucumbers"])
def test_a_whole_game_replays_to_its_stored_state(ana, ben, kind):
    game = play_to_the_end(start_game(kind, ana, ben), ana, ben)
    assert game["end_reason"] == "completed"
    log = ana.everything(f"/games/{game['id']}/log")
    assert [entry["seq"] for entry in log] == list(range(game["seq"] + 1))
    assert record.verify(ana.fetch(f"/games/{game['id']}/record")) == Game.objects.get().match


@pytest.mark.parametrize("kind", ["pig", "yahtzee", "cucumbers"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_stored_records_verify_with_no_database(verify, kind, encoding):
    assert verify(stored(kind), encoding).startswith("Verified")


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda r: r["log"][1]["events"][0].update(dice=[6] * 5), "Entry 1 was tampered"),
        (lambda r: r["log"][1].update(seat=9), "Entry 1 was tampered"),
        (lambda r: r["log"][1].update(action={"type": "hold"}), "Entry 1 was tampered"),
        (lambda r: r["log"][1].update(action=None), "Entry 1 was tampered"),
        (lambda r: r["log"].pop(5), "Entry 5 was tampered"),
        (lambda r: r["log"].pop(), "it is missing"),
        (lambda r: r["log"].clear(), "Entry 0 was tampered"),
        (lambda r: r["fairness"].update(nonces=["x", "y"]), "Entry 1 was tampered"),
        (lambda r: r["fairness"].update(secret="0" * 64), "does not match the commitment"),
        (lambda r: r["seats"][0].update(score=1575), "ranks and scores"),
        (lambda r: r.update(format=2), "not a game record"),
        (lambda r: r.update(rules_version=99), "rules version 99"),
    ],
)
def test_tampering_is_named(verify, tamper, message):
    document = stored("yahtzee")
    tamper(document)
    with pytest.raises(CommandError, match=message):
        verify(document)


@pytest.mark.parametrize(("text", "message"), [("", "not JSON"), ("[]", "not a game record")])
def test_another_file_gets_a_clear_error(verify, text, message):
    with pytest.raises(CommandError, match=message):
        verify(text)


@given(st.data())
def test_no_change_to_an_event_goes_unnoticed(data):
    document = stored("cucumbers")
    entry = data.draw(st.sampled_from(document["log"]))
    event = data.draw(st.sampled_from(entry["events"]))
    key = data.draw(st.sampled_from(sorted(event)))
    values = st.none() | st.integers() | st.text(max_size=3) | st.lists(st.integers(), max_size=2)
    event[key] = data.draw(values.filter(lambda value: value != event[key]))
    with pytest.raises(record.Tampered) as caught:
        record.verify(document)
    assert caught.value.seq == entry["seq"]
