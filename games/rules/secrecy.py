"""Conformance checks that look for secrets in views, events and actions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product
from typing import Any, cast

from games.rules import wire
from games.rules.engine import Match, Progress
from games.rules.interface import Action, IllegalAction
from games.rules.samples import Moment, Nonconforming, Sample, SeededChance, require
from games.rules.wire import Json

RIVALS = 8
DISGUISES = 3
POSITIONS = 40


def hidden_things_stay_hidden(sample: Sample) -> None:
    """Redrawing what a viewer cannot see changes nothing that the viewer is shown."""
    if sample.game.disguise is None:
        require(not _hides_things(sample), "A game that hides things needs a `disguise`.")
        return
    for move, (before, after) in enumerate(pairwise(sample.moments), 1):
        for viewer in sample.viewers:
            other = _disguised(sample, before.match, viewer)
            if other.state == before.match.state:
                continue
            field = _first_difference(_shown(other, viewer), _shown(before.match, viewer))
            require(not field, f"A view shows a secret: {_place(field, move - 1, viewer)}.")
            with suppress(IllegalAction):
                field = _leak_in_events(sample, before.match, other, after, viewer)
                require(not field, f"An event shows a secret: {_place(field, move, viewer)}.")
    field = leak_in_start(sample, _progress(sample.moments[0]))
    require(not field, f"An event shows a secret: {_place(field, 0, None)}.")


def public_actions_tell_no_secret(sample: Sample) -> None:
    """Moves that a viewer's view and events do not tell apart must not differ in the log."""
    for move, made, rival in _rival_moves(sample):
        for viewer in sample.viewers:
            field = _told_by_action(made, rival, viewer)
            require(
                not field,
                f"The action {made.action} tells what the view and the events hide: "
                f"{_place(field, move, viewer)}. Give its Step an `action_audience`.",
            )


def secret_moves_tell_no_draw(sample: Sample) -> None:
    """What a secret move draws is in no earlier state to disguise, so compare different draws."""
    for move, (before, made) in enumerate(pairwise(sample.moments), 1):
        audience = made.match.action_audience
        if audience is None or made.seat is None or made.action is None:
            continue
        rival = before.match.play(made.seat, made.action, SeededChance(("rival", move)))
        drawn = set(changed(rival.match.state, made.match.state))
        for viewer in sample.viewers if drawn and sample.game.disguise else ():
            if viewer not in audience and (field := _told_apart(viewer, rival, _progress(made))):
                hidden = changed(_disguised(sample, made.match, viewer).state, made.match.state)
                place = _place(field, move, viewer)
                require(drawn.isdisjoint(hidden), f"An event shows a secret draw: {place}.")


def undoable_steps_show_nothing_new(sample: Sample) -> None:
    """What a viewer is shown by such a step, it could be shown whatever is hidden from it."""
    if not sample.game.disguise:
        return
    for move, before, made in sample.undoable_steps:
        for viewer in sample.viewers:
            if field := leak_in_undoable_step(sample, before, made, viewer):
                raise Nonconforming(_peek(made, field, move, viewer))


def undoable_steps_show_no_earlier_draw(sample: Sample) -> None:
    """Under other luck, the same moves must not first look different at an undoable step.

    This finds a peek at a deck that nobody sees, in a game whose `disguise` misses it or is absent.
    """
    for attempt in range(RIVALS if sample.undoable_steps else 0):
        chance = SeededChance(("rival", attempt))
        rival = Match.start(sample.game, sample.options, sample.seats, chance)
        unaware = sample.viewers
        for move, made in enumerate(sample.moments):
            if made.seat is not None and made.action is not None:
                try:
                    rival = rival.match.play(made.seat, made.action, chance)
                except IllegalAction:
                    break
            news = {viewer: _difference(viewer, rival, _progress(made)) for viewer in unaware}
            for viewer, field in news.items() if made.match.trail else ():
                require(not field, _peek(made, field, move, viewer))
            if not (unaware := [viewer for viewer in unaware if not news[viewer]]):
                break


def undoing_tells_no_secret_action(sample: Sample) -> None:
    """Everybody sees an undo and the clock, and so learns whether a step was undoable."""
    for move, made, rival in _rival_moves(sample) if sample.undoable_steps else ():
        audience = made.match.action_audience
        if audience is not None and bool(rival.match.trail) != bool(made.match.trail):
            for viewer in sample.viewers:
                require(
                    viewer in (made.seat, *audience)
                    or not _look_alike(viewer, rival, _progress(made)),
                    f"Only some secret actions are undoable, so an undo or the clock tells them "
                    f"apart: {_place(made.action, move, viewer)}. Make all of them so, or none.",
                )


def _told_by_action(made: Moment, rival: Progress, viewer: int | None) -> str:
    """The state's field that only the logged action lets the viewer tell from the rival's."""
    audience = made.match.action_audience
    sees_it = viewer != made.seat and (audience is None or viewer in audience)
    if not (sees_it and _look_alike(viewer, rival, _progress(made))):
        return ""
    return next(iter(changed(rival.match.state, made.match.state)), "")


def _news_in(made: Moment, other: Match, viewer: int | None) -> str:
    """What the step shows the viewer that no step could show it in the disguised game."""
    seat, audience, real = made.seat or 0, made.match.action_audience, _progress(made)
    unseen = audience is not None and viewer not in (seat, *audience)
    fields = []
    for action in [made.action, *(other.legal_actions(seat) if unseen else ())]:
        with suppress(IllegalAction):
            step = other.play(seat, cast(Action, action).canonical(), SeededChance("undoable"))
            if not (field := _difference(viewer, step, real)):
                return ""
            fields.append(field)
    return fields[0] if fields else "action"


def _peek(made: Moment, field: str, move: int, viewer: int | None) -> str:
    return (
        f"The undoable step {made.action} shows a secret, which an undo cannot take back: "
        f"{_place(field, move, viewer)}. Leave out `undoable` there."
    )


def leak_in_view(sample: Sample, match: Match, viewer: int | None) -> str:
    """The field that shows the viewer a secret in this one position, if there is one."""
    others = (_disguised(sample, match, viewer, salt) for salt in range(RIVALS))
    fields = (_first_difference(_shown(o, viewer), _shown(match, viewer)) for o in others)
    return next(filter(None, fields), "")


def leak_in_move(sample: Sample, match: Match, made: Moment, viewer: int | None) -> str:
    """The same for the events of a move from there, which was made with the sample's chance."""
    with suppress(IllegalAction):
        return _leak_in_events(sample, match, _disguised(sample, match, viewer), made, viewer)
    return ""


def leaks_in_action(sample: Sample, match: Match, made: Moment) -> dict[int | None, str]:
    """The field that the move's action gives away, for each viewer to whom it gives any."""
    pairs = product(_rivals_of(sample, match, made), sample.viewers)
    return {v: field for rival, v in pairs if (field := _told_by_action(made, rival, v))}


def leak_in_undoable_step(sample: Sample, match: Match, made: Moment, viewer: int | None) -> str:
    """The field in which the step shows the viewer what an undo cannot make them forget."""
    others = (_disguised(sample, match, viewer, salt) for salt in range(DISGUISES))
    fields = (_news_in(made, other, viewer) for other in others if other.state != match.state)
    return next(filter(None, fields), "")


def leak_in_start(sample: Sample, start: Progress) -> str:
    """A deal is in no earlier state to disguise, so this compares different deals."""
    fields = (_told_apart(None, rival, start) for rival in _rival_starts(sample))
    return next(filter(None, fields), "")


def undisguised(played: Sequence[Sample]) -> set[str]:
    """The state's fields that were seen to hold a secret, but that `disguise` never redraws."""
    hidden: set[str] = set()
    redrawn: set[str] = set()
    for sample in played if played[0].game.disguise else ():
        pairs = [(sample.moments[0], rival) for rival in _rival_starts(sample)]
        for made, rival in pairs + [(made, rival) for _, made, rival in _rival_moves(sample)]:
            if _look_alike(None, rival, _progress(made)):
                hidden.update(changed(rival.match.state, made.match.state))
        for match in (moment.match for moment in sample.moments[:-1]):
            redrawn.update(changed(_disguised(sample, match, None).state, match.state))
    return hidden - redrawn


def _hides_things(sample: Sample) -> bool:
    return any(
        any("visible_to" in event for event in moment.events)
        or moment.match.action_audience is not None
        or any(moment.match.view(seat) != moment.match.view(None) for seat in sample.viewers)
        for moment in sample.moments
    )


def _leak_in_events(
    sample: Sample, real: Match, other: Match, made: Moment, viewer: int | None
) -> str:
    """Raises IllegalAction if the move cannot be made in the disguised game."""
    if made.seat is None or made.action is None:
        return ""
    told = other.play(made.seat, made.action, SeededChance(sample.seed))
    if not _told_apart(viewer, told, _progress(made)):
        return ""
    # What is no secret after the move was revealed on purpose, so try again with that put back.
    guesses = (_disguised(sample, made.match, viewer, salt).state for salt in range(RIVALS))
    still_hidden = {field for guess in guesses for field in changed(guess, made.match.state)}
    lasting = still_hidden.intersection(changed(told.match.state, made.match.state))
    kept = real.state.but(**{field: getattr(other.state, field) for field in lasting})
    told = replace(real, state=kept).play(made.seat, made.action, SeededChance(sample.seed))
    return _told_apart(viewer, told, _progress(made))


def _rival_starts(sample: Sample) -> Iterator[Progress]:
    for attempt in range(RIVALS):
        chance = SeededChance(("rival", attempt))
        yield Match.start(sample.game, sample.options, sample.seats, chance)


def _rival_moves(sample: Sample) -> Iterator[tuple[int, Moment, Progress]]:
    """Some moves that were made, each with what a few others would have led to."""
    moves = list(enumerate(pairwise(sample.moments), 1))
    for move, (before, made) in moves[:POSITIONS] + moves[POSITIONS:][-POSITIONS:]:
        for rival in _rivals_of(sample, before.match, made):
            yield move, made, rival


def _rivals_of(sample: Sample, match: Match, made: Moment) -> Iterator[Progress]:
    listed = match.legal_actions(seat := made.seat or 0)
    for action in listed[:: 1 + len(listed) // RIVALS]:
        if action.canonical() != made.action:
            yield match.play(seat, action.canonical(), SeededChance(sample.seed))


def _disguised(sample: Sample, match: Match, viewer: int | None, salt: int = 0) -> Match:
    disguise: Any = sample.game.disguise
    chance = SeededChance((sample.seed, viewer, salt))
    return replace(match, state=disguise(match.state, viewer, chance))


def _progress(moment: Moment) -> Progress:
    return Progress(moment.match, moment.events)


def _shown(match: Match, viewer: int | None) -> Json:
    actions = [] if viewer is None else match.legal_actions(viewer)
    return wire.dump(match.view(viewer)) | {"awaiting": match.awaited, "legal_actions": actions}


def _difference(viewer: int | None, one: Progress, other: Progress) -> str:
    """The first field that the viewer is shown differently by two steps."""
    shown = _first_difference(_shown(one.match, viewer), _shown(other.match, viewer))
    return shown or _told_apart(viewer, one, other)


def _look_alike(viewer: int | None, one: Progress, other: Progress) -> bool:
    return not _difference(viewer, one, other)


def _told_apart(viewer: int | None, one: Progress, other: Progress) -> str:
    """The field of an event that differs between two steps that leave the viewer the same view."""
    ours, theirs = (wire.visible(step.events, viewer) for step in (one, other))
    if ours == theirs or one.match.view(viewer) != other.match.view(viewer):
        return ""
    pairs = zip([*ours, {}], [*theirs, {}], strict=False)
    first, second = next((a, b) for a, b in pairs if a != b)
    return f"{(first or second)['type']}.{_first_difference(first, second)}"


def changed(one: Any, other: Any) -> list[str]:
    return [name for name in one.__struct_fields__ if getattr(one, name) != getattr(other, name)]


def _first_difference(one: Json, other: Json) -> str:
    return next((key for key in one | other if one.get(key) != other.get(key)), "")


def _place(field: object, move: int, viewer: int | None) -> str:
    who = "a spectator" if viewer is None else f"seat {viewer}"
    return f"`{field}`, to {who}, at move {move}"
