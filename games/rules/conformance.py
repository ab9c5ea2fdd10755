"""Checks that hold for every game. They need nothing from a game but its `GAME`."""

import hashlib
import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from games.rules import record, wire
from games.rules.engine import MAX_LISTED, PLAIN_GUARD, SHARED_EVENTS, Match
from games.rules.guard import TICK_SECONDS, RulesFailed, place_of, tick
from games.rules.interface import AnyGame, IllegalAction
from games.rules.samples import Nonconforming, Sample, SeededChance, play_out, require, samples
from games.rules.secrecy import (
    changed,
    hidden_things_stay_hidden,
    public_actions_tell_no_secret,
    secret_moves_tell_no_draw,
    undisguised,
    undoable_steps_show_no_earlier_draw,
    undoable_steps_show_nothing_new,
    undoing_tells_no_secret_action,
)


def every_seat_has_a_side(sample: Sample) -> None:
    sides = sample.game.sides_of(sample.options, sample.seats)
    whole = [isinstance(side, int) for side in sides] == [True] * sample.seats
    require(whole, f"`sides` does not give one whole number for each seat: {sides}.")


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
            require(len(listed) < MAX_LISTED, f"A seat must list fewer than {MAX_LISTED} actions.")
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
        loaded = Match.load(sample.game, stored)
        if loaded != moment.match:
            fields = ", ".join(changed(moment.match.state, loaded.state))
            advice = "Give it the type that is annotated, such as a tuple and not a list."
            raise Nonconforming(f"JSON changes `{fields}` of {moment.match.state}. {advice}")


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
    _require_fresh_labels(sample, chance)


def steps_marked_undoable_can_be_undone(sample: Sample) -> None:
    for move, (before, made) in enumerate(pairwise(sample.moments), 1):
        if made.match.trail or made.seat is None:
            continue
        chance, state = SeededChance(sample.seed), before.match.state
        if PLAIN_GUARD.run(sample.game.apply, state, made.seat, made.action, chance).undoable:
            why = "it draws chance" if chance.labels else "its seat is not awaited after it"
            raise Nonconforming(
                f"The step {made.action} at move {move} is marked `undoable`, but {why}."
            )


def any_seat_can_withdraw_at_any_point(sample: Sample) -> None:
    for point, match in enumerate(sample.some_live(4)):
        for seat in match.still_in:
            chance = SeededChance(sample.seed)
            moments = play_out(match.withdraw([seat], "resigned", chance), chance, point)
            _require_fresh_labels(sample, chance)
            end, others = (
                moments[-1].match,
                [s for s in match.still_in if match.sides[s] != match.sides[seat]],
            )
            if not others:
                continue
            below = all(end.placings[seat].rank > end.placings[other].rank for other in others)
            require(below, "A withdrawn seat ranks above one that stayed.")
            if len({end.sides[s] for s in end.still_in}) > 1 and _takes_turns(sample):
                stalled = list(sample.game.legal_actions(end.state, seat))
                require(not stalled, "The turn goes to a withdrawn seat: GAME needs a `withdraw`.")


def _takes_turns(sample: Sample) -> bool:
    return all(len(moment.match.awaited) <= 1 for moment in sample.moments)


def _require_fresh_labels(sample: Sample, chance: SeededChance) -> None:
    labels: Sequence[object] = chance.labels
    if sample.game.shares_draws(sample.options):
        labels = list(zip(chance.movers, chance.labels, strict=True))
    require(len(set(labels)) == len(labels), "A chance label is drawn twice, so its dice repeat.")


CHECKS: Sequence[Callable[[Sample], None]] = (
    every_seat_has_a_side,
    random_play_ends_in_a_result,
    listed_actions_apply_and_others_are_refused,
    state_survives_json,
    events_are_declared,
    replaying_the_log_gives_the_same_states,
    no_label_is_drawn_twice,
    hidden_things_stay_hidden,
    public_actions_tell_no_secret,
    secret_moves_tell_no_draw,
    steps_marked_undoable_can_be_undone,
    undoable_steps_show_nothing_new,
    undoable_steps_show_no_earlier_draw,
    undoing_tells_no_secret_action,
    any_seat_can_withdraw_at_any_point,
)


def fingerprint(played: Sequence[Sample]) -> str:
    logs = [[moment.events for moment in sample.moments] for sample in played]
    return hashlib.sha256(json.dumps(logs, sort_keys=True).encode()).hexdigest()[:16]


def warnings(game: AnyGame) -> list[str]:
    return [
        f"`disguise` never changes the hidden field `{field}`, so a leak of it would go unseen."
        for field in sorted(undisguised(samples(game, seeds=1)))
    ]


def check(game: AnyGame) -> None:
    """Raises Nonconforming with the first thing that is wrong."""
    done: Future[None] = Future()

    def run() -> None:
        try:
            _check(_guarded(game))
            done.set_result(None)
        except BaseException as error:
            done.set_exception(error)

    # On a thread of its own, so that a rule that cannot be stopped can be left behind.
    thread = threading.Thread(target=run, name="conformance", daemon=True)
    thread.start()
    while not wait([done], TICK_SECONDS).done:
        if call := tick().get(thread.ident or 0):
            raise Nonconforming(f"{call.overrun}.")
    done.result()


def _guarded(game: AnyGame) -> AnyGame:
    """The checks call these functions directly, and not only through a `Match`."""
    names = ("view", "outcome", "sides", "shares_draws", "reveal", "disguise")
    given = {name: function for name in names if (function := getattr(game, name))}
    guarded: dict[str, Any] = {name: partial(PLAIN_GUARD.run, f) for name, f in given.items()}
    return replace(game, **guarded)


def _check(game: AnyGame) -> None:
    played = samples(game)
    for rule in CHECKS:
        for sample in played:
            try:
                rule(sample)
            except (Nonconforming, RulesFailed) as failure:
                raise Nonconforming(f"{failure} {_reference_to(sample)}") from None
            except Exception as error:
                problem = f"{error!r} was raised in {place_of(error)}."
                raise Nonconforming(f"{problem} {_reference_to(sample)}") from error
    found = fingerprint(played)
    advice = (
        "The recorded playthrough no longer matches, so stored games would not replay. Undo the "
        "change, and run `parlour new_version` before you make it again.\nIf you have just run "
        f"that, or no server has a game of version {game.version} yet, set"
        if game.playthrough
        else "No playthrough is recorded yet. In GAME, set"
    )
    require(found == game.playthrough, f'{advice} playthrough="{found}".')


def _reference_to(sample: Sample) -> str:
    """Names the sample, and the command that opens it in the workshop."""
    return (
        f"({sample.seats} seats, {sample.options}, seed {sample.seed})\n"
        f"To open it in the workshop, run: parlour dev {sample.game.kind} --seed {sample.seed}"
    )
