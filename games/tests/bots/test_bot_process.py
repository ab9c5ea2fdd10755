import json
from contextlib import ExitStack, closing

import pytest

from games.bots.bot_process import BotProcess, Fault
from games.bots.files import BadBot


@pytest.fixture
def bot(tmp_path):
    with ExitStack() as started:

        def start(source, **limits):
            (tmp_path / "bot.py").write_bytes(source.encode())
            process = BotProcess(tmp_path / "bot.py", **{"seconds": 20} | limits)
            return started.enter_context(closing(process))

        yield start


def play(process, *games, seed=0):
    with process.game(seed):
        return [process.choose(json.dumps(game).encode())[0] for game in games]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("{}['card']", "It raised KeyError: 'card' (line 3)"),
        ("sys.exit('Bye')", "It raised SystemExit: Bye (line 3)"),
        ("input()", "It raised EOFError: EOF when reading a line (line 3)"),
        ("os._exit(0)", "It ended its process, with status 0"),
        ("os.kill(os.getpid(), 9)", "It ended its process, with status -9"),
        ("time.sleep(60)", "It took more than 0.5 s for a move (line 3)"),
        ("[n for n in itertools.count() if n < 0]", "It took more than 0.5 s for a move (line 3)"),
        pytest.param("sum(itertools.count())", "It took more than 0.5 s", marks=pytest.mark.slow),
        ("return 'x' * 10**6", "What it returned is too large"),
        (
            "return {1}",
            "It returned something that is not JSON: Object of type set is not JSON serializable",
        ),
    ],
)
def test_a_fault_has_its_reason_and_the_next_game_is_played(bot, line, reason):
    source = (
        f"import itertools, os, sys, time\ndef choose(game):\n    if game: {line}\n    return 7"
    )
    process = bot(source, seconds=0.5)
    with pytest.raises(Fault) as fault:
        play(process, True)
    assert str(fault.value) == reason
    assert play(process, False) == [7]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def choose(game:", "could not be loaded: SyntaxError"),
        ("import no_such_module", r"could not be loaded: ModuleNotFoundError.*\(line 1\)"),
        ("import os; os._exit(1)", "could not be loaded. It ended its process"),
        ("while True: pass", r"more than 0.5 s to load \(line 1\)"),
    ],
)
def test_a_file_that_fails_to_load_fails_in_every_game(bot, source, reason):
    process = bot(source, load_seconds=0.5)
    for _ in range(2):
        with pytest.raises(Fault, match=reason):
            play(process, {})


def test_a_file_with_no_choose_is_no_bot(bot):
    with pytest.raises(BadBot, match=r"has no function choose\(game\)"):
        bot("def chose(game): pass")


def test_globals_last_for_one_game(bot):
    process = bot("seen = []\ndef choose(game):\n    seen.append(game)\n    return seen")
    assert play(process, 1, 2) == [[1], [1, 2]]
    assert play(process, 3) == [[3]]


def test_a_seed_repeats_random_and_numpy_and_the_order_of_a_set(bot):
    source = (
        "import random, numpy\nAT_LOAD = random.random()\ndef choose(game):\n"
        "    return [random.random(), numpy.random.rand(), AT_LOAD, [*set('abcdefghij')]]"
    )
    one, other = bot(source), bot(source)
    [unlike] = play(other, {}, seed=2)
    [drawn] = play(one, {}, seed=1)
    assert play(other, {}, seed=1) == [drawn]
    assert [a == b for a, b in zip(drawn, unlike, strict=True)] == [False, False, True, True]


def test_a_file_from_windows_can_import_its_neighbour(bot, tmp_path):
    (tmp_path / "helper.py").write_text("ANSWER = 'é'", encoding="utf-8")
    process = bot("\ufeffimport helper\r\ndef choose(game):\r\n    return helper.ANSWER\r\n")
    assert play(process, {}) == ["é"]
