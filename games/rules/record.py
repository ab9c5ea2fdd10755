"""Replays a finished game's record from its secret, and finds where the two differ."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from games.rules import fingerprints, registry, wire
from games.rules.chance import NONCE_PATTERN, Chance, commitment_to
from games.rules.engine import PLAIN_GUARD, Match, Progress, Withdrew, is_undo
from games.rules.guard import Guard
from games.rules.interface import AnyGame, IllegalAction, Options
from games.rules.undo import MAX_UNDOS
from games.rules.wire import Json

FORMAT = 1
Hex32 = Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{64}\Z")]


class Unreadable(ValueError):
    """This is no record that can be checked here."""


class OtherRules(Unreadable):
    """The game was played by rules that are not those installed under its kind and version."""


class Tampered(ValueError):
    """The record is not what its secret and its moves give. `seq` is the first bad entry."""

    def __init__(self, problem: str, seq: int | None = None) -> None:
        super().__init__(problem if seq is None else f"Entry {seq} was tampered with: {problem}")
        self.problem, self.seq = problem, seq


class Entry(msgspec.Struct):
    seq: int
    seat: int | None
    action: Json | None
    events: list[Json]


class Seat(msgspec.Struct):
    rank: int | None
    score: int | None


class Fairness(msgspec.Struct):
    commitment: Hex32
    nonces: list[Annotated[str, Meta(pattern=NONCE_PATTERN)]]
    secret: Hex32


class Record(msgspec.Struct):
    format: Literal[1]
    id: str
    kind: str
    rules_version: int
    options: Json
    seats: list[Seat]
    fairness: Fairness
    log: list[Any]
    fingerprint: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")] | None = None


def verify(document: object) -> Match:
    """The finished match, if every entry and the result are what a replay gives."""
    try:
        record = msgspec.convert(document, Record)
        game = registry.get(record.kind, record.rules_version)
        options = wire.parse_options(game, record.options)
    except (msgspec.ValidationError, registry.UnknownGame, wire.Malformed) as error:
        raise Unreadable(f"This is not a game record that can be checked: {error}") from None
    fairness, seats = record.fairness, len(record.seats)
    if commitment_to(fairness.secret) != fairness.commitment.lower():
        raise Tampered("The secret does not match the commitment.")
    _require_same_rules(record, game, options)
    if seats not in game.seats or len(fairness.nonces) != seats:
        raise Tampered(f"{game.name} cannot have {seats} seats with {len(fairness.nonces)} nonces.")

    chance = Chance(fairness.secret, fairness.nonces)
    last = deque(replay(game, options, seats, chance, record.log), maxlen=1)
    if not last or not (match := last[0][1]).over:
        raise Tampered("it is missing, and the game is not over without it.", len(record.log))
    result: list[object] = [(p.rank, p.score) for p in match.placings] or [(None, None)] * seats
    if result != [(seat.rank, seat.score) for seat in record.seats]:
        raise Tampered(f"The seats' ranks and scores should be {json.dumps(result)}.")
    return match


def _require_same_rules(record: Record, game: AnyGame, options: Options) -> None:
    if not record.fingerprint or len(record.seats) != len(record.fairness.nonces):
        return
    seats = len(record.seats)
    ours = fingerprints.fingerprint_of(game, options, seats) if seats in game.seats else ""
    if fingerprints.differ(record.fingerprint, ours):
        raise OtherRules(
            f"Cannot verify this record with these rules. Its rules have the fingerprint "
            f"{record.fingerprint}, and the installed {game.name}, version {game.version}, has "
            f"{ours or 'none'}. Install the rules that it was played by."
        )


def replay(
    game: AnyGame,
    options: Options,
    seats: int,
    chance: Chance,
    log: Iterable[object],
    guard: Guard = PLAIN_GUARD,
) -> Iterator[tuple[Entry, Match]]:
    """Each entry of the log, checked, with the match as it stood after that entry."""
    match = None
    for seq, logged in enumerate(log):
        try:
            entry = msgspec.convert(logged, Entry)
            if entry.seq != seq:
                raise Tampered(f"entry {entry.seq} stands in its place.", seq)
            if match is None:
                _require(entry.seat is None and entry.action is None, "The start has no move.")
                match, events = Match.start(game, options, seats, chance, guard)
            else:
                match, events = _redo(match, entry, chance)
        except (msgspec.ValidationError, wire.Malformed, IllegalAction) as error:
            raise Tampered(str(error), seq) from None
        if _text(events) != _text(entry.events):
            raise Tampered(
                f"it has {_text(entry.events)}, but a replay gives {_text(events)}.", seq
            )
        yield entry, match


def standing(history: Iterable[tuple[Entry, Match]]) -> Iterator[tuple[Entry, Match]]:
    """A replay without its undos, and without the steps that they took back."""
    latest: deque[tuple[Entry, Match]] = deque()
    for entry, match in history:
        if is_undo(entry.action, entry.events):
            latest.pop()
        else:
            latest.append((entry, match))
        if len(latest) > MAX_UNDOS:
            yield latest.popleft()
    yield from latest


def _redo(match: Match, entry: Entry, chance: Chance) -> Progress:
    if entry.action is not None:
        _require(entry.seat is not None, "A move has a seat.")
        return match.play(entry.seat or 0, wire.parse_action(match.game, entry.action), chance)
    if is_undo(entry.action, entry.events):
        _require(entry.seat is not None, "An undo has a seat.")
        return match.undo(entry.seat or 0)
    left = [msgspec.convert(e, Withdrew) for e in entry.events if e.get("type") == "withdrew"]
    seats = [event.seat for event in left]
    _require(entry.seat == sole(seats), "The entry's seat is not the one that withdrew.")
    if left:
        return match.withdraw(seats, left[0].reason, chance)
    voided = any(event.get("reason") == "voided" for event in entry.events)
    return match.halt("voided" if voided else "abandoned")


def sole(seats: Sequence[int]) -> int | None:
    """An entry's `seat`: null unless exactly one seat acted."""
    return seats[0] if len(seats) == 1 else None


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise IllegalAction(problem)


def _text(events: list[Json]) -> str:
    # Compared as text, because in Python true == 1.
    return json.dumps(events, sort_keys=True)
