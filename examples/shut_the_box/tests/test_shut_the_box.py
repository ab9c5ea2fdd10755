import pytest
from parlour_shut_the_box.rules import GAME, EndTurn, Shut

from games.rules import IllegalAction, conformance
from games.rules.testing import Table


def test_the_game_conforms():
    conformance.check(GAME)


def test_a_tile_can_be_opened_again_until_the_turn_ends():
    table = Table(GAME, seats=2, dice=[3, 4])
    table.play(0, Shut(3))
    assert table.legal_actions(0) == [Shut(4)]

    table.undo(0)
    table.play(0, Shut(7))
    table.play(0, EndTurn())
    assert table.state.boxes[0] == (1, 2, 3, 4, 5, 6, 8, 9)
    with pytest.raises(IllegalAction):
        table.undo(0)


def test_a_seat_that_cannot_make_its_roll_is_done():
    table = Table(GAME, seats=1, dice=[1, 1])
    table.play(0, Shut(2))
    table.next_dice(1, 1)
    table.play(0, EndTurn())
    assert (table.over, table.scores) == (True, [2])
