import asyncio
from contextlib import closing

import pytest

from games.bots.bot_process import Fault
from games.connect import runners

COUNTER = """
calls = []

def choose(game):
    calls.append(game["id"])
    return calls
"""


@pytest.fixture
def counter(tmp_path):
    (tmp_path / "bot.py").write_text(COUNTER)
    with closing(runners.Runners(tmp_path / "bot.py", 30)) as made:
        yield made


def ask(bot, games):
    async def each():
        return ["".join(await bot.choose({"id": game})) for game in games]

    return asyncio.run(each())


def test_each_game_has_its_own_globals(counter):
    assert ask(counter, "abab") == ["a", "b", "aa", "bb"]
    counter.release("a")
    assert ask(counter, "cb") == ["c", "bbb"]


def test_at_the_limit_the_game_that_has_waited_longest_starts_afresh(counter, monkeypatch):
    monkeypatch.setattr(runners, "MAX_PROCESSES", 2)
    assert ask(counter, "abacab") == ["a", "b", "aa", "c", "aaa", "b"]


def test_a_file_that_has_gone_costs_only_new_games(counter):
    assert ask(counter, "a") == ["a"]
    counter.path.unlink()
    with pytest.raises(Fault, match="There is no file"):
        ask(counter, "b")
    assert ask(counter, "a") == ["aa"]
