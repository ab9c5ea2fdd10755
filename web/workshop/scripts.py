"""Makes a script from a server's record, or from one of `check_game`'s random games."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from games.rules import Action, Chance, record, wire
from games.rules.engine import Withdrew, is_undo
from games.rules.interface import AnyGame
from games.rules.samples import Sample, samples
from web.workshop.problems import BadInput
from web.workshop.shapes import MAX_STEPS, End, Play, Resign, Script, Step, Undo, Withdraw


def of_record(text: str, game: AnyGame) -> Script:
    try:
        given = msgspec.json.decode(text.removeprefix("\ufeff"), type=record.Record)
        log = msgspec.convert(given.log, list[record.Entry])
        steps = [_step(entry) for entry in log[1:]]
    except (msgspec.DecodeError, RecursionError) as error:
        advice = "A finished game gives its record at GET /api/v1/games/{id}/record."
        raise BadInput(f"This is not a game's record: {error}. {advice}") from None
    if given.kind != game.kind:
        raise BadInput(f"This is a record of {given.kind}, and the workshop has {game.kind} open.")
    if not 1 <= len(log) <= MAX_STEPS:
        raise BadInput(f"A record has 1 to {MAX_STEPS:,} entries, and this has {len(log):,}.")
    return Script(
        seats=len(given.seats),
        options=given.options,
        secret=given.fairness.secret,
        nonces=given.fairness.nonces,
        # One of today's version follows the edits, even past `parlour new_version`.
        version=None if given.rules_version == game.version else given.rules_version,
        events=log[0].events,
        steps=steps,
    )


def _step(entry: record.Entry) -> Step:
    seat, events = entry.seat or 0, entry.events
    if entry.action is not None:
        return Play(seat, entry.action, events=events)
    if is_undo(entry.action, events):
        return Undo(seat, events=events)
    left = [msgspec.convert(event, Withdrew) for event in events if event.get("type") == "withdrew"]
    if len(left) == 1 and left[0].reason == "resigned":
        return Resign(left[0].seat, events=events)
    if left:
        return Withdraw([event.seat for event in left], left[0].reason, events=events)
    voided = any(event.get("reason") == "voided" for event in events)
    return End("voided" if voided else "abandoned", events=events)


def of_sample(seed: int, game: AnyGame) -> Script:
    """The moves of the sample with this seed, up to and with one that fails."""
    checked = samples(game)
    if not 0 <= seed < len(checked):
        raise BadInput(f"check_game plays the seeds 0 to {len(checked) - 1}, and not {seed}.")
    options, seats = checked[seed].options, checked[seed].seats
    steps: list[Step] = []
    latest = None

    def apply(state: Any, seat: int, action: Action, chance: Chance) -> Any:
        nonlocal latest
        # In a long turn the engine also applies earlier steps again, so that they can be undone.
        if steps and state is not latest:
            return game.apply(state, seat, action, chance)
        steps.append(Play(seat, wire.dump(action)))
        step = game.apply(state, seat, action, chance)
        latest = step.state
        return step

    with suppress(Exception):  # Playing the script meets it again, and shows it.
        Sample(replace(game, apply=apply), options, seats, seed).moments  # noqa: B018
    return Script(seats, wire.dump(options), seed, steps=steps)
