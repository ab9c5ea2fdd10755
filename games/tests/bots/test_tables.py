from concurrent.futures import Future
from functools import partial

import numpy as np
import pytest

from config.tests.api import at_once
from games.bots import processes
from games.bots.tables import NotReady, Recipe, Tables, on_behalf_of

RECIPE = Recipe("test", "ones", lambda name, report: np.ones(50))


def test_a_table_is_built_once_however_many_ask(tmp_path):
    built = at_once(*(partial(Tables(tmp_path).build, RECIPE) for _ in range(5)))
    assert sorted(built) == [False] * 4 + [True]
    assert Tables(tmp_path).get(RECIPE).sum() == 50


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:-1] + b"\x01"])
def test_a_damaged_table_is_built_again(tmp_path, damage):
    Tables(tmp_path).build(RECIPE)
    file = Tables(tmp_path).file_of(RECIPE)
    file.write_bytes(damage(file.read_bytes()))
    assert Tables(tmp_path).build(RECIPE)
    assert Tables(tmp_path).get(RECIPE).sum() == 50


def test_askers_take_turns_at_having_a_table_built(tmp_path, monkeypatch):
    started, builder = [], Future()
    monkeypatch.setattr(processes, "start", lambda *given: started.append(given[3]) or builder)
    tables = Tables(tmp_path, builds_a_minute=3)

    def ask(asker, name):
        with on_behalf_of(asker), pytest.raises(NotReady):
            tables.get(RECIPE._replace(name=name))

    for name in "abc":
        ask("greedy", name)
    ask("modest", "z")
    builder.set_result(None)
    for name in "def":
        ask("greedy", name)
    assert started == ["a", "b", "z", "e"]
    # That was the greedy one's third this minute.
    for asker, name in [("greedy", "g"), ("greedy", "h"), ("modest", "y")]:
        ask(asker, name)
    assert started[4:] == ["y"]
