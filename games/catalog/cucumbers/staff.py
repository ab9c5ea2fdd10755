"""Five Cucumbers in the admin."""

from games.rules.telling import Grid

from .rules import View

SENTENCES = {
    "round_started": lambda round, leader, **_: f"Round {int(round) + 1} began, led by {leader}.",
    "dealt": "{seat} was dealt {hand}.",
    "played": "{seat} played {card}.",
    "trick_taken": "{seat} took the trick.",
    "cucumbers_taken": "{seat} took cucumbers: {cucumbers}, for {total} in all.",
    "knocked_out": "{seat} went out.",
}


def board(view: View) -> Grid:
    laid = {played.seat: played.card for played in view.trick}
    jars = zip(view.cucumbers, view.out, strict=True)
    return [
        ["Cucumbers", *(f"{count}, out" if out else count for count, out in jars)],
        ["In this trick", *(laid.get(seat, "") for seat in range(len(view.out)))],
        ["Cards left", *view.hand_sizes],
    ]
