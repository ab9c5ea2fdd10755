"""Yahtzee in the admin."""

from collections.abc import Iterable

from games.rules.telling import Grid, words
from games.rules.wire import Json

from .rules import BOXES, ROLLS_PER_TURN, View

SENTENCES = {
    "rolled": "{seat} rolled {dice}.",
    "scored": "{seat} put {points} in {box}, for a total of {total}.",
}


def board(view: View) -> Grid:
    rows = [(box, [card.boxes[box] for card in view.cards]) for box in BOXES]
    sums = ("upper_bonus", "yahtzee_bonus", "total", "filled", "dice")
    others = [(name, [getattr(card, name) for card in view.cards]) for name in sums]
    return [[words(name).capitalize(), *map(words, cells)] for name, cells in [*rows, *others]]


def in_play(view: View, events: Iterable[Json]) -> Grid:
    """Only the log knows which dice a player kept for their latest roll."""
    kept: dict[int, list[int]] = {}
    for event in events:
        if event["type"] == "rolled":
            kept.setdefault(event["seat"], [event["dice"][at] for at in event["kept"]])
    cards = view.cards
    return [
        ["Kept", *(words(kept.get(s) or "none") if c.dice else "" for s, c in enumerate(cards))],
        ["Roll", *(f"{card.rolls} of {ROLLS_PER_TURN}" if card.dice else "" for card in cards)],
    ]
