"""A game's board and events in words, for the admin.

A game's `staff` module may give `board(view)`, with a column for each seat, and `SENTENCES` by
event type. A sentence is a format string, or a function, over the event's fields in words.
`in_play(view, events)` may add rows to a live board, from the events so far, newest first.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from games.rules import registry, wire
from games.rules.wire import Json

Grid = Sequence[Sequence[object]]
"""The first row and the first column are headings."""

DEPARTURES = {
    "resigned": "resigned",
    "timed_out": "ran out of time",
    "banned": "was banned",
    "deleted": "deleted their account",
    "removed": "was removed by staff",
}
SENTENCES = {
    "started": "The game began.",
    "withdrew": "{seat} {reason}.",
    "finished": "The game ended: {reason}.",
}


def sentence(kind: str, event: Json, names: Sequence[str], version: int | None = None) -> str:
    fields = {key: words(value) for key, value in event.items()}
    fields |= {
        key: names[event[key]] for key in ("seat", "leader") if isinstance(event.get(key), int)
    }
    if event["type"] == "finished" and event["reason"] in ("resigned", "timed_out"):
        fields["reason"] = "only one player was left"
    if event["type"] == "finished" and event.get("lost"):
        fields["reason"] = "the table lost"
    if event["type"] == "withdrew":
        fields["reason"] = DEPARTURES[event["reason"]]
    if event == {"type": "undone", "seat": event.get("seat")}:
        return f"{fields['seat']} took a step back."
    own = getattr(registry.part_of(kind, "staff", version), "SENTENCES", {})
    if form := own.get(event["type"]) or SENTENCES.get(event["type"]):
        return str(form(**fields) if callable(form) else form.format(**fields))
    return f"{fields.pop('type').capitalize()}: {', '.join(map(' '.join, fields.items()))}."


def board(kind: str, view: Any, names: Sequence[str], version: int | None = None) -> Grid:
    if own := getattr(registry.part_of(kind, "staff", version), "board", None):
        return [["", *names], *own(view)]
    return [["", ""], *((words(key), words(value)) for key, value in wire.dump(view).items())]


def in_play(kind: str, view: Any, events: Iterable[Json], version: int | None = None) -> Grid:
    own = getattr(registry.part_of(kind, "staff", version), "in_play", None)
    return list(own(view, events)) if own else []


def words(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(words, value))
    return "" if value is None else str(value).replace("_", " ")


def private_parts(views: Sequence[Any], public: Any, names: Sequence[str]) -> Grid:
    """What each seat's own view has that a spectator's lacks."""
    open_facts = wire.dump(public)
    secrets = [
        {k: v for k, v in wire.dump(view).items() if v != open_facts.get(k)} for view in views
    ]
    described = ["; ".join(f"{words(k)}: {words(v)}" for k, v in own.items()) for own in secrets]
    return [["Seat", "Sees"], *([name, text] for name, text in zip(names, described, strict=True))]
