"""Each game's board and events in words, for the admin. A game with none gets a plain listing."""

from collections.abc import Callable, Sequence
from typing import Any

from games.rules import cucumbers, pig, wire, yahtzee
from games.rules.wire import Json

Grid = Sequence[Sequence[object]]
"""The first row and the first column are headings."""

SENTENCES = {
    "started": "The game began.",
    "withdrew": "{seat} left the game: {reason}.",
    "finished": "The game ended: {reason}.",
    "pig/first_turn": "{seat} started.",
    "pig/rolled": "{seat} rolled {dice}, for a round score of {round_score}.",
    "pig/busted": "{seat} bust, and lost {lost}.",
    "pig/held": "{seat} banked {points}, for {score}.",
    "yahtzee/rolled": "{seat} rolled {dice}.",
    "yahtzee/scored": "{seat} put {points} in {box}, for a total of {total}.",
    "cucumbers/round_started": "Round {round} began, led by {leader}.",
    "cucumbers/dealt": "{seat} was dealt {hand}.",
    "cucumbers/played": "{seat} played {card}.",
    "cucumbers/trick_taken": "{seat} took the trick.",
    "cucumbers/cucumbers_taken": "{seat} took cucumbers: {cucumbers}, for {total} in all.",
    "cucumbers/knocked_out": "{seat} went out.",
}


def sentence(kind: str, event: Json, names: Sequence[str]) -> str:
    words = {key: _words(value) for key, value in event.items()}
    words |= {
        key: names[event[key]] for key in ("seat", "leader") if isinstance(event.get(key), int)
    }
    if event["type"] == "finished" and event["reason"] in ("resigned", "timed_out"):
        words["reason"] = "only one player was left"
    if event["type"] == "round_started" and kind == "cucumbers":
        words["round"] = str(event["round"] + 1)
    if form := SENTENCES.get(f"{kind}/{event['type']}") or SENTENCES.get(event["type"]):
        return form.format(**words)
    return f"{words.pop('type').capitalize()}: {', '.join(map(' '.join, words.items()))}."


def board(kind: str, view: Any, names: Sequence[str]) -> Grid:
    if kind in _BOARDS:
        return [["", *names], *_BOARDS[kind](view)]
    return [["", ""], *((_words(key), _words(value)) for key, value in wire.dump(view).items())]


def _pig(view: pig.View) -> Grid:
    return [
        ["Banked", *view.scores],
        ["This round", *(view.round_score if seat == view.turn else "" for seat in (0, 1))],
    ]


def _yahtzee(view: yahtzee.View) -> Grid:
    rows = [(box, [card.boxes[box] for card in view.cards]) for box in yahtzee.BOXES]
    sums = ("upper_bonus", "yahtzee_bonus", "total", "dice")
    others = [(name, [getattr(card, name) for card in view.cards]) for name in sums]
    return [[_words(name).capitalize(), *map(_words, cells)] for name, cells in [*rows, *others]]


def _cucumbers(view: cucumbers.View) -> Grid:
    laid = {played.seat: played.card for played in view.trick}
    return [
        [
            "Cucumbers",
            *(f"{n}, out" if out else n for n, out in zip(view.cucumbers, view.out, strict=True)),
        ],
        ["In this trick", *(laid.get(seat, "") for seat in range(len(view.out)))],
        ["Cards left", *view.hand_sizes],
    ]


def _words(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_words, value))
    return "" if value is None else str(value).replace("_", " ")


def private_parts(views: Sequence[Any], public: Any, names: Sequence[str]) -> Grid:
    """What each seat's own view has that a spectator's lacks."""
    open_facts = wire.dump(public)
    secrets = [
        {k: v for k, v in wire.dump(view).items() if v != open_facts.get(k)} for view in views
    ]
    described = ["; ".join(f"{_words(k)}: {_words(v)}" for k, v in own.items()) for own in secrets]
    return [["Seat", "Sees"], *([name, text] for name, text in zip(names, described, strict=True))]


_BOARDS: dict[str, Callable[[Any], Grid]] = {
    "pig": _pig,
    "yahtzee": _yahtzee,
    "cucumbers": _cucumbers,
}
