import pytest

from games.catalog.cucumbers import rules as cucumbers
from games.rules.chance import commitment_to
from games.tests.rules.helpers import CHANCE, SECRET


def test_commitment_and_key_match_the_vectors():
    commitment = "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
    assert commitment_to(SECRET) == commitment
    assert CHANCE.key.hex() == "8ed42cc663c0b2044dc9a3e22657785ecc584c6268b5c53027fb02723180bf3a"


def test_who_starts_matches_the_vectors():
    assert [CHANCE.draw("first").below(seats) for seats in (2, 5, 1000, 100_000)] == [
        1,
        3,
        415,
        50286,
    ]


@pytest.mark.parametrize(
    ("label", "dice"),
    [
        ("roll/0/0", (1, 1)),
        ("roll/1/3", (3, 2)),
        ("roll/0/0/0", (4, 2, 6, 6, 2)),
        ("roll/1/12/2", (2, 1, 6, 2, 1)),
    ],
)
def test_dice_match_the_vectors(label, dice):
    assert CHANCE.draw(label).dice(len(dice)) == dice


def test_the_deal_matches_the_vectors():
    events = cucumbers.start(cucumbers.CucumberOptions(), 2, CHANCE).events
    assert [e.hand for e in events[1:]] == [(13, 14, 15, 7, 2, 2, 4), (10, 14, 9, 2, 11, 13, 4)]


def test_bytes_that_would_bias_a_draw_are_skipped():
    raw, draw = CHANCE.draw("x"), CHANCE.draw("x")
    usable = [byte for byte in (raw.below(256) for _ in range(100)) if byte < 129]
    assert [draw.below(129) for _ in usable] == usable


@pytest.mark.parametrize("n", [0, -1, 2**32 + 1])
def test_a_draw_outside_four_bytes_is_an_error(n):
    with pytest.raises(ValueError, match=r"1 to 2\*\*32"):
        CHANCE.draw("x").below(n)
