"""Yahtzee in the admin."""

from games.rules.telling import Grid, words

from .rules import BOXES, View

SENTENCES = {
    "rolled": "{seat} rolled {dice}.",
    "scored": "{seat} put {points} in {box}, for a total of {total}.",
}


def board(view: View) -> Grid:
    rows = [(box, [card.boxes[box] for card in view.cards]) for box in BOXES]
    sums = ("upper_bonus", "yahtzee_bonus", "total", "dice")
    others = [(name, [getattr(card, name) for card in view.cards]) for name in sums]
    return [[words(name).capitalize(), *map(words, cells)] for name, cells in [*rows, *others]]
