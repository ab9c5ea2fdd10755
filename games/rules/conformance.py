"""Checks that hold for every game. They need nothing from a game but its `GAME`."""

import hashlib
import json
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from games.rules import record, wire
from games.rules.chance import Chance, Draw
from games.rules.engine import SHARED_EVENTS, Match, Progress
from games.rules.interface import Action, AnyGame, IllegalAction, Options
from games.rules.wire import Json

LONGEST_GAME = 20_000


class Nonconforming(AssertionError):
    pass


def require(condition: object, problem: str) -> None:
    if not condition:
        raise Nonconforming(problem)


class SeededChance(Chance):
    """Chance from a seed, which remembers the labels that were drawn."""

    def __init__(self, seed: object) -> None:
        super().__init__(hashlib.sha256(repr(seed).encode()).hexdigest(), [])
        self.labels: list[str] = []

    def draw(self, label: str) -> Draw:
        self.labels.append(label)
        return super().draw(label)


class Moment(NamedTuple):
    seat: int | None
    action: Action | None
    match: Match
    events: list[Json]


def play_out(progress: Progress, chance: Chance, seed: object) -> list[Moment]:
    """Plays random legal moves to the end."""
    # Only random() is promised to repeat on every version of Python.
    number = random.Random(repr(seed)).random
    moments = [Moment(None, None, *progress)]
    while not (match := moments[-1].match).over:
        require(len(moments) < LONGEST_GAME, f"Random play goes on past {LONGEST_GAME} moves.")
        seat = match.awaited[int(number() * len(match.awaited))]
        actions = match.legal_actions(seat)
        action = actions[int(number() * len(actions))].canonical()
        try:
            moments.append(Moment(seat, action, *match.play(seat, action, chance)))
        except IllegalAction as refusal:
            raise Nonconforming(f"The listed action {action} was refused: {refusal}") from None
    return moments


@dataclass
class Sample:
    """One seeded random game."""

    game: AnyGame
    options: Options
    seats: int
    seed: int

    @cached_property
    def moments(self) -> list[Moment]:
        chance = SeededChance(self.seed)
        return play_out(Match.start(self.game, self.options, self.seats, chance), chance, self.seed)

    def some_live(self, how_many: int) -> list[Match]:
        """Positions spread over the game, with the first and the last among them."""
        live = [moment.match for moment in self.moments[:-1]]
        return live[:: max(1, len(live) // how_many)] + live[-1:]

    @property
    def viewers(self) -> list[int | None]:
        return [None, *range(self.seats)]


def option_sets(game: AnyGame) -> Iterator[Options]:
    """The defaults, and then each other value of each yes-or-no or multiple-choice option."""
    yield game.options()
    for name, schema in wire.json_schema(game.options).get("properties", {}).items():
        values = [False, True] if schema.get("type") == "boolean" else schema.get("enum", [])
        for value in values:
            if value != schema.get("default"):
                yield wire.parse_options(game, {name: value})


def samples(game: AnyGame, seeds: int = 2) -> list[Sample]:
    sizes = sorted({game.seats[0], game.seats[len(game.seats) // 2], game.seats[-1]})
    tables = [(options, seats) for options in option_sets(game) for seats in sizes] * seeds
    return [Sample(game, options, seats, seed) for seed, (options, seats) in enumerate(tables)]


def random_play_ends_in_a_result(sample: Sample) -> None:
    outcome = sample.game.outcome(sample.moments[-1].match.state)
    for name, values in [("scores", outcome.scores), ("merits", outcome.merits)]:
        whole = values is None or [isinstance(v, int) for v in values] == [True] * sample.seats
        require(whole, f"The outcome's {name} are not one whole number for each seat: {values}.")
    seats = set(range(sample.seats))
    require(set(outcome.high_scorers) <= seats, "The outcome's high_scorers are not all seats.")


def listed_actions_apply_and_others_are_refused(sample: Sample) -> None:
    chance = SeededChance(sample.seed)
    seen = {
        action.canonical()
        for moment in sample.moments
        for seat in moment.match.awaited
        for action in moment.match.legal_actions(seat)
    }
    for match in sample.some_live(20):
        for seat in match.awaited:
            listed = [
                wire.parse_action(sample.game, wire.dump(a)) for a in match.legal_actions(seat)
            ]
            for action in seen:
                try:
                    match.play(seat, action, chance)
                except IllegalAction as refusal:
                    require(action not in listed, f"The listed action {action} was refused.")
                    require(str(refusal), f"{action} was refused without a reason.")
                else:
                    require(action in listed, f"{action} was applied, but it is not listed.")


def state_survives_json(sample: Sample) -> None:
    for moment in sample.moments:
        stored = json.loads(json.dumps(moment.match.dump(), sort_keys=True))
        require(
            Match.load(sample.game, stored) == moment.match, f"JSON changes {moment.match.state}."
        )


def events_are_declared(sample: Sample) -> None:
    declared = {event.__struct_config__.tag for event in (*SHARED_EVENTS, *sample.game.events)}
    used = {event["type"] for moment in sample.moments for event in moment.events}
    require(used <= declared, f"GAME.events lacks {sorted(used - declared)}.")


def replaying_the_log_gives_the_same_states(sample: Sample) -> None:
    log = [
        {"seq": seq, "seat": m.seat, "action": m.action and wire.dump(m.action), "events": m.events}
        for seq, m in enumerate(sample.moments)
    ]
    chance = SeededChance(sample.seed)
    try:
        replayed = list(record.replay(sample.game, sample.options, sample.seats, chance, log))
    except record.Tampered as difference:
        raise Nonconforming(f"The log does not replay. {difference}") from None
    same = [match for _, match in replayed] == [moment.match for moment in sample.moments]
    require(same, "A replay reaches other states.")


def no_label_is_drawn_twice(sample: Sample) -> None:
    chance = SeededChance(sample.seed)
    play_out(Match.start(sample.game, sample.options, sample.seats, chance), chance, sample.seed)
    _require_fresh_labels(chance.labels)


def hidden_things_stay_hidden(sample: Sample) -> None:
    """Redrawing what a viewer cannot see changes nothing that the viewer is shown."""
    game = sample.game
    if game.disguise is None:
        private = any("visible_to" in e for moment in sample.moments for e in moment.events)
        views = (
            m.match.view(s) != m.match.view(None) for m in sample.moments for s in sample.viewers
        )
        require(not private and not any(views), "A game that hides things needs a `disguise`.")
        return
    chance = SeededChance(sample.seed)
    for before, after in zip(sample.moments, sample.moments[1:], strict=False):
        for viewer in sample.viewers:
            state = game.disguise(before.match.state, viewer, SeededChance((sample.seed, viewer)))
            other = replace(before.match, state=state)
            require(_shown(other, viewer) == _shown(before.match, viewer), "A view shows a secret.")
            if after.seat is not None and after.action is not None:
                with suppress(IllegalAction):
                    told = other.play(after.seat, after.action, chance)
                    _require_same_news(viewer, told, Progress(after.match, after.events))
    # A deal is in no earlier state to disguise, so compare two different deals.
    opening = sample.moments[0]
    for attempt in range(8):
        rival = Match.start(game, sample.options, sample.seats, SeededChance(("rival", attempt)))
        _require_same_news(None, rival, Progress(opening.match, opening.events))


def any_seat_can_withdraw_at_any_point(sample: Sample) -> None:
    for point, match in enumerate(sample.some_live(4)):
        for seat in match.still_in:
            chance = SeededChance(sample.seed)
            moments = play_out(match.withdraw([seat], "resigned", chance), chance, point)
            _require_fresh_labels(chance.labels)
            end, others = moments[-1].match, [s for s in match.still_in if s != seat]
            if not others:
                continue
            below = all(end.placings[seat].rank > end.placings[other].rank for other in others)
            require(below, "A withdrawn seat ranks above one that stayed.")
            if len(end.still_in) > 1 and _takes_turns(sample):
                stalled = list(sample.game.legal_actions(end.state, seat))
                require(not stalled, "The turn goes to a withdrawn seat: GAME needs a `withdraw`.")


def _takes_turns(sample: Sample) -> bool:
    return all(len(moment.match.awaited) <= 1 for moment in sample.moments)


def _require_fresh_labels(labels: Sequence[object]) -> None:
    require(len(set(labels)) == len(labels), "A chance label is drawn twice, so its dice repeat.")


def _shown(match: Match, viewer: int | None) -> object:
    return match.view(viewer), match.awaited, [] if viewer is None else match.legal_actions(viewer)


def _require_same_news(viewer: int | None, one: Progress, other: Progress) -> None:
    """Steps that leave a viewer with the same view must have told that viewer the same."""
    if one.match.view(viewer) == other.match.view(viewer):
        same = wire.visible(one.events, viewer) == wire.visible(other.events, viewer)
        require(same, "An event shows a secret.")


CHECKS: Sequence[Callable[[Sample], None]] = (
    random_play_ends_in_a_result,
    listed_actions_apply_and_others_are_refused,
    state_survives_json,
    events_are_declared,
    replaying_the_log_gives_the_same_states,
    no_label_is_drawn_twice,
    hidden_things_stay_hidden,
    any_seat_can_withdraw_at_any_point,
)


def fingerprint(played: Sequence[Sample]) -> str:
    logs = [[moment.events for moment in sample.moments] for sample in played]
    return hashlib.sha256(json.dumps(logs, sort_keys=True).encode()).hexdigest()[:16]


def check(game: AnyGame) -> None:
    """Raises Nonconforming with the first thing that is wrong."""
    played = samples(game)
    for rule in CHECKS:
        for sample in played:
            try:
                rule(sample)
            except Nonconforming as failure:
                table = f"{sample.seats} seats, {sample.options}, seed {sample.seed}"
                raise Nonconforming(f"{failure} ({table})") from None
    found = fingerprint(played)
    advice = (
        "The recorded playthrough no longer matches, so stored games would not replay. Undo the "
        "change or make it a new version. If no such game is stored yet, set"
        if game.playthrough
        else "No playthrough is recorded yet. In GAME, set"
    )
    require(found == game.playthrough, f'{advice} playthrough="{found}".')
