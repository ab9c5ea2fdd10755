"""`check_game` compares a game's own easy bot with the search."""

# Any number may be named, but the search knows only the two that are listed.
HIGHER = """
from games.bots.interface import Bots
from games.rules import Action, Data, Game, Options, Outcome, Step

class State(Data, frozen=True):
    named: tuple[int, ...] = ()

class Name(Action, frozen=True):
    number: int

GAME = Game(
    kind="higher", name="Higher", summary="The higher number wins.", seats=range(2, 3),
    options=Options, state=State, actions=[Name], events=[], playthrough="46de93cc28eb922a",
    start=lambda options, seats, chance: Step(State()),
    legal_actions=lambda state, seat: [Name(1), Name(2)] if seat == len(state.named) else [],
    apply=lambda state, seat, name, chance: Step(State((*state.named, name.number))),
    view=lambda state, seat: state,
    outcome=lambda state: Outcome((*state.named, 0, 0)[:2]),
)
BOTS = Bots(easy=lambda situation, rng: Name({easy}))
"""


def check(site, tmp_path, easy):
    (file := tmp_path / "higher.py").write_text(HIGHER.format(easy=easy))
    checked = site.run("check_game", str(file))
    assert checked.returncode == 0, checked.stderr
    return checked


def test_it_warns_when_easy_beats_the_search(site, tmp_path):
    warning = check(site, tmp_path, easy=3).stderr
    assert "`easy` beats the search that plays as `expert`: they won 100% and 0% of" in warning
    assert "is more than luck. Measure it with `parlour arena higher easy search`" in warning


def test_it_says_when_the_search_holds_its_own(site, tmp_path):
    checked = check(site, tmp_path, easy=1)
    assert checked.stdout.endswith("higher: the search holds its own against `easy`\n")
    assert "beats" not in checked.stderr


def test_it_gives_the_arenas_command_for_a_long_game(site):
    checked = site.run("check_game", "examples/spades")
    assert checked.stdout.endswith(
        "because its games are too long. Run `parlour arena spades easy search easy search`.\n"
    )
