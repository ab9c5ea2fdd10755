"""Pig in the admin."""

from games.rules.telling import Grid

from .rules import View

SENTENCES = {
    "first_turn": "{seat} started.",
    "rolled": "{seat} rolled {dice}, for a round score of {round_score}.",
    "busted": "{seat} bust, and lost {lost}.",
    "held": "{seat} banked {points}, for {score}.",
}


def board(view: View) -> Grid:
    return [
        ["Banked", *view.scores],
        ["This round", *(view.round_score if seat == view.turn else "" for seat in (0, 1))],
    ]
